#include "models/raster/texture/texture_unit.h"

#include <algorithm>
#include <utility>

namespace rastersim {
namespace {

// After the indices of the targets.
constexpr std::size_t default_palette_slot = texture_targets.size();
constexpr std::size_t named_palette_slot = default_palette_slot + 1;

std::uint64_t get_default_key(word context, std::size_t slot) {
    return (1 + slot) << 32 | context;
}

/// What is no target counts as 2D.
std::size_t get_target_slot(word target) {
    return find_target_index(get_binding_target(target)).value_or(1);
}

}  // namespace

texture_unit::texture_unit(const texture_owner& owner, const texture_config& config,
                           const texture_instance_config& instance)
    : owner_(owner.engine),
      config_(config),
      clock_period_(owner.clock_period),
      store_(owner.engine, owner.port, config, instance),
      reader_(owner, store_, config),
      images_(owner, config, store_),
      units_(config.units) {
    for (unit_buffers& unit : units_) unit.tiles = tile_buffer::create(reader_, config);
}

void texture_unit::apply(const command& next) {
    switch (next.code) {
        case op::enable:
        case op::disable:
            if (next.u(0) == GL_SHARED_TEXTURE_PALETTE_EXT)
                state_->shares_palette = next.code == op::enable;
            else if (!state_->get_active().enabled.set(next.u(0), next.code == op::enable))
                return;
            break;
        case op::active_texture:
            state_->active_layer = (next.u(0) - GL_TEXTURE0) % limits::texture_layers;
            return;
        case op::color_sum: current_.has_color_sum = next.u(0) != 0; break;
        case op::bind_texture:
            if (std::exchange(state_->get_active().bound[get_target_slot(next.u(0))], next.u(1)) == next.u(1))
                return;
            ++current_.bind_count;
            break;
        case op::bind_palette: state_->shared_palette = next.u(0); break;
        case op::delete_textures:
            for (word i = 0; i < next.size; ++i) {
                for (texture_state::layer& layer : state_->layers)
                    std::ranges::replace(layer.bound, next.u(i), word{0});
                erase(next.u(i));
            }
            break;
        case op::tex_parameter: {
            texture_object& texture = get_bound(next.u(0));
            texture_parameters changed = texture.parameters;
            changed.apply(next);
            texture.set_parameters(changed);
            break;
        }
        case op::generate_mipmap:
            finish_image();
            for (word face = 0; face < get_face_count(next.u(0)); ++face)
                images_.generate_mipmaps(get_bound(next.u(0)), face, get_dimension_count(next.u(0)));
            break;
        case op::prioritize_textures: return prioritize(next);
        case op::tex_env: state_->get_active().environment.apply(next); break;
        case op::push_attrib: return push_attributes(next);
        case op::pop_attrib: pop_attributes(next); break;
        case op::context:
            state_.apply(next);
            context_ = next.u(0);
            break;
        case op::delete_context:
            if (next.u(0) == context_) return;
            state_.apply(next);
            for (std::size_t slot = 0; slot <= default_palette_slot; ++slot)
                erase(get_default_key(next.u(0), slot));
            return;
        default: return;
    }
    choose_textures();
}

void texture_unit::push_attributes(const command& next) {
    auto& pushed = state_->pushed_parameters;
    for (std::size_t slot = 0; (next.u(0) & GL_TEXTURE_BIT) != 0 && slot < texture_targets.size(); ++slot) {
        for (const texture_state::layer& layer : state_->layers) {
            const std::uint64_t key = get_key(layer, slot);
            if (pushed.empty() || pushed.back().first != key)
                pushed.emplace_back(key, get_object(key, texture_targets[slot]).parameters);
        }
    }
    state_.apply(next);
    pushed.clear();
}

void texture_unit::pop_attributes(const command& next) {
    state_.apply(next);
    for (const auto& [key, parameters] : state_->pushed_parameters) objects_[key].set_parameters(parameters);
    state_->pushed_parameters.clear();
}

std::uint64_t texture_unit::get_key(const texture_state::layer& layer, std::size_t target_index) const {
    const word name = layer.bound[target_index];
    return name != 0 ? name : get_default_key(context_, target_index);
}

texture_object& texture_unit::get_object(std::uint64_t key, word target) {
    const auto [found, is_new] = objects_.try_emplace(key);
    if (texture_parameters& parameters = found->second.parameters; is_new && target == GL_TEXTURE_RECTANGLE) {
        parameters.min_filter = GL_LINEAR;
        parameters.wrap_s = parameters.wrap_t = parameters.wrap_r = GL_CLAMP_TO_EDGE;
    }
    return found->second;
}

texture_object& texture_unit::get_bound(const texture_state::layer& layer, word target) {
    return get_object(get_key(layer, get_target_slot(target)), target);
}

texture_level& texture_unit::get_shared_palette() {
    const word name = state_->shared_palette;
    return objects_[name != 0 ? get_default_key(name, named_palette_slot)
                              : get_default_key(context_, default_palette_slot)]
        .palette;
}

texture_level* texture_unit::find_level(word target, word level, bool is_palette) {
    if (is_palette)
        return target == GL_SHARED_TEXTURE_PALETTE_EXT ? &get_shared_palette() : &get_bound(target).palette;
    return level < max_texture_levels ? &get_bound(target).get_level(get_face(target), level) : nullptr;
}

void texture_unit::prioritize(const command& next) {
    const word count = next.size / 2;
    for (word i = 1; i <= count; ++i) {
        const auto found = next.f(i) >= 1 && next.f(i) < 0x1p32F ? objects_.find(static_cast<word>(next.f(i)))
                                                                 : objects_.end();
        if (found == objects_.end()) continue;
        texture_parameters changed = found->second.parameters;
        changed.priority = saturated(next.f(count + i));
        found->second.set_parameters(changed);
    }
}

void texture_unit::erase(std::uint64_t key) {
    const auto found = objects_.find(key);
    if (found == objects_.end()) return;
    for (auto& [index, level] : found->second.levels) images_.erase(level);
    images_.erase(found->second.palette);
    objects_.erase(found);
}

void texture_unit::choose_textures() {
    current_.layers.clear();
    for (word number = 0; number < limits::texture_layers; ++number) {
        const texture_state::layer& layer = state_->layers[number];
        if (layer.enabled.empty()) continue;
        const word target = layer.enabled.get_applied();
        texture_object& texture = get_bound(layer, target);
        texture_level& palette = state_->shares_palette ? get_shared_palette() : texture.palette;
        const int level_count = texture.count_complete_levels(target);
        if (level_count == 0 ||
            (texture.find_level(0, texture.parameters.base_level)->format.is_indexed() && !palette.defined()))
            continue;
        current_.layers.emplace_back(number, target, &texture, &palette, level_count, texture.parameters,
                                     layer.environment);
    }
    select(current_);
}

texel_format texture_unit::get_upload_format(const command& next) {
    const texture_operands operands(next);
    if (operands.is_definition) return texel_format(operands.internal_format);
    const texture_level* const level = find_level(operands.target, operands.level, operands.is_palette);
    return level != nullptr ? level->format : texel_format();
}

void texture_unit::start_image(const command& next, const pixel_layout& rows) {
    finish_image();
    const texture_operands operands(next);
    texture_level* const level = find_level(operands.target, operands.level, operands.is_palette);
    if (level == nullptr || !image_operands(next).usable()) return;
    images_.start(*level, operands, rows);
    const texture_parameters& parameters = get_bound(operands.target).parameters;
    if (images_.is_uploading() && parameters.generates_mipmaps && !operands.is_palette &&
        std::cmp_equal(operands.level, parameters.base_level))
        mipmap_target_ = operands.target;
    choose_textures();
}

void texture_unit::store_row(const void* pixels) {
    images_.store_row(pixels);
    end_upload();
}

void texture_unit::store_blocks(const byte* blocks) {
    images_.store_blocks(blocks);
    end_upload();
}

void texture_unit::finish_image() {
    images_.finish();
    end_upload();
}

void texture_unit::end_upload() {
    if (!mipmap_target_ || images_.is_uploading()) return;
    const word target = *mipmap_target_;
    mipmap_target_.reset();
    images_.generate_mipmaps(get_bound(target), get_face(target), get_dimension_count(target));
    choose_textures();
}

std::vector<word> texture_unit::read_image(const command& next) {
    const texture_level* const level = find_level(next.u(0), next.u(1), next.code == op::get_color_table);
    if (level == nullptr) return {};
    return next.code == op::get_compressed_tex_image ? images_.read_blocks(*level)
                                                     : images_.read(*level, image_operands(next).format);
}

texture_slice texture_unit::read_slice(const command& next) {
    const texture_level* const level = find_level(next.u(0), next.u(1), false);
    return level != nullptr ? images_.read_slice(*level, next.u(2)) : texture_slice();
}

}  // namespace rastersim
