// The part of the texture unit that applies the selected layers to spans.
#include <algorithm>

#include "models/raster/texture/texture_unit.h"

namespace rastersim {
namespace {

texture_coordinates get_layer_coordinates(const extended_primitive& shape, word layer) {
    texture_coordinates coordinates{shape.texture, {}, shape.origin_x, shape.origin_y};
    if (!feature(shape.extra_count != 0)) return coordinates;
    if (const std::array<plane, 4>* const planes = shape.find_extra_planes(layer)) {
        if (layer != 0) coordinates.stq = {(*planes)[0], (*planes)[1], (*planes)[3]};
        coordinates.r = (*planes)[2];
    }
    return coordinates;
}

/// A depth texture as the luminance, intensity or alpha that `mode` makes of it.
texel_format apply_depth_mode(texel_format format, word mode) {
    if (mode != GL_LUMINANCE) format.channels[3] = format.channels[0];
    if (mode == GL_ALPHA) std::fill_n(format.channels.begin(), 3, bit_field());
    return format;
}

}  // namespace

void texture_unit::select(const snapshot& selected) {
    is_attached_ = false;
    for (unit_buffers& unit : units_) {
        if (selected.bind_count != selected_.bind_count) unit.tiles->rebind();
    }
    selected_ = selected;
}

void texture_unit::prepare_sampler(const snapshot::layer& layer, attached_layer& attached,
                                   const texel_format& stored) {
    sampler& filter = attached.filter;
    filter.parameters = layer.parameters;
    filter.layer_lod_bias = layer.environment.lod_bias;
    filter.target = layer.target;
    filter.levels = layer.level_count;
    filter.format = stored.is_indexed() ? layer.palette->format : stored;
    filter.border_texel = to_rgba8(layer.parameters.border_color);
    if (stored.is_depth()) {
        filter.border_texel = quantised(layer.parameters.border_color[0], stored.channels[0].maximum())
                              << stored.channels[0].shift;
        filter.format = apply_depth_mode(stored, layer.parameters.depth_mode);
    } else if (filter.border_texel != 0) {
        filter.border_texel = pixel_converter(rgba8_layout, filter.format)(filter.border_texel);
    }
    filter.palette = {};
    if (stored.is_indexed()) {
        filter.palette = {attached.unit->palette.get_entries(), stored.bits,
                          std::min<word>(1U << stored.bits, layer.palette->grid.width) - 1};
    }
    filter.prepare();
}

void texture_unit::load_palette(const snapshot::layer& layer, attached_layer& attached) {
    palette_loads_ += attached.unit->palette.load(*layer.palette, attached.filter.palette.index_mask + 1,
                                                  reader_, config_.palette_entry_clocks);
}

void texture_unit::attach() {
    const std::size_t layer_count = selected_.layers.size();
    std::vector<texture_level*> levels;
    std::vector<texture_combiner::layer> combined;
    for (std::size_t i = 0; i < layer_count; ++i) {
        const snapshot::layer& layer = selected_.layers[i];
        attached_layer& attached = attached_[i];
        attached.unit = &units_[i % units_.size()];
        attached.loop = i / units_.size();
        const std::size_t first = levels.size();
        for (word face = 0; face < get_face_count(layer.target); ++face) {
            for (int level = 0; level < layer.level_count; ++level)
                levels.push_back(&layer.texture->get_level(face, layer.parameters.base_level + level));
        }
        for (int level = 0; level < layer.level_count; ++level)
            attached.filter.grids[level] = levels[first + level]->grid;
        const texel_format& stored = levels[first]->format;
        prepare_sampler(layer, attached, stored);

        for (std::size_t image = first; image < levels.size(); ++image)
            attached.staged[image - first].attach(*levels[image], attached.filter.border_texel);
        if (stored.is_indexed()) levels.push_back(layer.palette);
        combined.emplace_back(layer.number, &layer.environment, attached.filter.format);
        if (stored.is_depth()) combined.back().format.base = layer.parameters.depth_mode;
    }
    // Two layers may have one texture.
    for (auto level = levels.begin(); layer_count > 1 && level != levels.end();)
        level = std::find(levels.begin(), level, *level) != level ? levels.erase(level) : level + 1;
    store_.require(levels);

    for (std::size_t unit = 0; unit < std::min(units_.size(), layer_count); ++unit) {
        if (attached_[unit].filter.palette.entries != nullptr)
            load_palette(selected_.layers[unit], attached_[unit]);
        std::vector<staged_level*> staged;
        for (std::size_t i = unit; i < layer_count; i += units_.size()) {
            const snapshot::layer& layer = selected_.layers[i];
            for (word image = 0; image < get_face_count(layer.target) * layer.level_count; ++image)
                staged.push_back(&attached_[i].staged[image]);
        }
        units_[unit].tiles->select(staged);
    }
    combiner_.compile(combined, selected_.has_color_sum);
    loop_texels_.resize(divide_up(layer_count, units_.size()));
    is_attached_ = true;
}

ps texture_unit::shade(const extended_primitive& shape, const span& where, pixel_mask mask,
                       pixel_mask colored_pixels, span_colors& colors) {
    if (!is_attached_) [[unlikely]]
        attach();
    std::size_t index = 0;
    for (const snapshot::layer& layer : selected_.layers) {
        attached_layer& attached = *(sampled_ = &attached_[index]);
        // Layers that share a unit take turns in its palette buffer.
        if (feature(attached.filter.palette.entries != nullptr)) load_palette(layer, attached);
        const std::uint64_t earlier_texels = texels_.value();
        attached.filter.filtered_pixels = colored_pixels;
        attached.filter.filter(*this, get_layer_coordinates(shape, layer.number), where, mask,
                               combiner_.get_texels(index++));
        const auto texel_count = static_cast<word>(texels_.value() - earlier_texels);
        word& loop_texels = loop_texels_[attached.loop];
        loop_texels = attached.unit == units_.data() ? texel_count : std::max(loop_texels, texel_count);
    }
    if (colored_pixels != 0) combiner_.combine(shape, where, colors);
    const std::uint64_t count = index > 0 ? count_set_bits(mask & first_pixels(where.count)) : 0;
    fragments_ += count;
    layer_fragments_ += count * index;
    loop_fragments_ += count * loop_texels_.size();
    return reader_.get_arrival_time();
}

const byte* texture_unit::fetch(const texel_request& request) {
    texels_ += request.texels;
    staged_level& level = sampled_->staged[request.face * sampled_->filter.levels + request.level];
    sampled_->unit->tiles->fetch(level, request);
    return level.get_texels();
}

}  // namespace rastersim
