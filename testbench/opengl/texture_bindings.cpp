#include "testbench/opengl/texture_bindings.h"

#include <bit>
#include <ranges>

#include "models/graphics/image/texel_format.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/opengl/image_validation.h"
#include "testbench/opengl/state_variables.h"
#include "testbench/opengl/typed_array.h"

namespace rastersim::opengl {
namespace {

std::size_t get_target_index(GLenum target) {
    const auto index = find_target_index(target);
    if (!index) throw_enumerant_error("target", target);
    return *index;
}

void validate_rectangle_parameter(GLenum name, GLenum value) {
    require_enumerant(!is_one_of(name, {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) ||
                          !is_one_of(value, {GL_REPEAT, GL_MIRRORED_REPEAT}),
                      "wrap mode of a rectangle texture", value);
    require_enumerant(name != GL_TEXTURE_MIN_FILTER || value <= GL_LINEAR, "filter of a rectangle texture",
                      value);
    require(name != GL_TEXTURE_BASE_LEVEL || value == 0, GL_INVALID_OPERATION,
            "{} must be 0 for a rectangle texture, got {}", named{name}, value);
}

}  // namespace

GLenum find_proxied_target(GLenum target) {
    constexpr std::array<GLenum, texture_targets.size()> proxies{
        GL_PROXY_TEXTURE_1D, GL_PROXY_TEXTURE_2D, GL_PROXY_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_3D,
        GL_PROXY_TEXTURE_CUBE_MAP};
    const auto* const found = std::ranges::find(proxies, target);
    return found != proxies.end() ? texture_targets[found - proxies.begin()] : 0;
}

texture_bindings::texture_bindings(texture_namespace& textures, const state_values& values, command_sink& out)
    : textures_(textures), values_(values), out_(out) {
    for (std::size_t i = 0; i < texture_targets.size(); ++i) {
        defaults_[i] = std::make_shared<texture_object>(texture_targets[i]);
        proxies_[i] = std::make_shared<texture_object>(texture_targets[i]);
    }
    bound_.fill(defaults_);
}

void texture_bindings::allocate_default_ids() {
    for (const auto& object : defaults_) object->id = textures_.allocate_id();
    for (word layer = limits::texture_layers; layer-- > 0;) {
        out_.put(op::active_texture, GL_TEXTURE0 + layer);
        for (const auto& object : defaults_) out_.put(op::bind_texture, object->target, object->id);
    }
}

void texture_bindings::write_deletions(bool is_last_context, command_sink& sink) const {
    for (const auto& object : defaults_) {
        if (object->id != 0) sink.put(op::delete_textures, object->id);
    }
    if (!is_last_context) return;
    for (const auto& [name, object] : textures_.objects) {
        if (object) sink.put(op::delete_textures, object->id);
    }
}

texture_object& texture_bindings::get_bound(GLenum target) const {
    return *bound_[values_.get_active_layer()][get_target_index(target)];
}

texture_object::level& texture_bindings::get_level(GLenum target, int level) {
    require_enumerant(target != GL_TEXTURE_CUBE_MAP, "target", target);
    const GLenum proxied = find_proxied_target(target);
    texture_object& object =
        proxied != 0 ? *proxies_[get_target_index(proxied)] : get_bound(get_binding_target(target));
    validate_texture_level(level);
    return object.faces[get_face(target)][level];
}

texture_object::level& texture_bindings::get_palette(GLenum target) {
    if (target == GL_SHARED_TEXTURE_PALETTE_EXT) return shared_palette_;
    const GLenum proxied = find_proxied_target(target);
    return (proxied != 0 ? *proxies_[get_target_index(proxied)] : get_bound(target)).palette;
}

void texture_bindings::bind(const std::shared_ptr<texture_object>& object) {
    bind_to_layer(values_.get_active_layer(), object);
}

void texture_bindings::bind_to_layer(word layer, const std::shared_ptr<texture_object>& object) {
    const word active = values_.get_active_layer();
    bound_[layer][get_target_index(object->target)] = object;
    if (layer != active) out_.put(op::active_texture, GL_TEXTURE0 + layer);
    out_.put(op::bind_texture, object->target, object->id);
    if (layer != active) out_.put(op::active_texture, GL_TEXTURE0 + active);
}

void texture_bindings::bind(GLenum target, GLuint name) {
    // Unbinding a target of a later version loses nothing, so the error is not `is_unsupported`.
    require(name != 0 || find_target_index(target), GL_INVALID_ENUM, "unsupported target {}", named{target});
    const std::size_t index = get_target_index(target);
    if (name == 0) return bind(defaults_[index]);
    const std::lock_guard lock(textures_.mutex);
    auto& object = textures_.objects[name];
    if (!object) object = std::make_shared<texture_object>(target, name, textures_.allocate_id());
    require(object->target == target, GL_INVALID_OPERATION, "target must be {} for texture {}, got {}",
            named{object->target}, name, named{target});
    bind(object);
}

void texture_bindings::remove(GLuint name) {
    const std::lock_guard lock(textures_.mutex);
    const auto node = textures_.objects.extract(name);
    if (!node || !node.mapped()) return;
    texture_object& object = *node.mapped();
    object.is_deleted = true;
    const std::size_t index = get_target_index(object.target);
    for (word layer = 0; layer < limits::texture_layers; ++layer) {
        if (bound_[layer][index].get() == &object) bind_to_layer(layer, defaults_[index]);
    }
    out_.put(op::delete_textures, object.id);
}

void texture_bindings::set_parameter(const command& cmd) {
    texture_object& object = get_bound(cmd.u(0));
    const four_values values = get_variable(op::tex_parameter, GL_TEXTURE, cmd.u(1)).read_values(cmd, 2);
    if (object.target == GL_TEXTURE_RECTANGLE)
        validate_rectangle_parameter(cmd.u(1), round_to<GLenum>(values[0]));
    object.parameters[cmd.u(1)] = values;
    out_.write(cmd);
}

void texture_bindings::set_priority(GLuint name, float priority) {
    const std::shared_ptr<texture_object> object = textures_.find(name);
    if (!object) return;
    const std::shared_ptr<texture_object> previous =
        bound_[values_.get_active_layer()][get_target_index(object->target)];
    bind(object);
    set_parameter(make_command(op::tex_parameter, to_words(object->target, GL_TEXTURE_PRIORITY, priority)));
    bind(previous);
}

texture_bindings::snapshot texture_bindings::save() const {
    snapshot saved{bound_, {}};
    for (const auto& object : bound_ | std::views::join)
        saved.parameters.try_emplace(object.get(), object->parameters);
    return saved;
}

void texture_bindings::restore(const snapshot& saved) {
    bound_ = saved.bound;
    for (const auto& [object, parameters] : saved.parameters) object->parameters = parameters;
    for (word layer = 0; layer < limits::texture_layers; ++layer) {
        for (std::size_t i = 0; i < texture_targets.size(); ++i) {
            if (bound_[layer][i]->is_deleted) bind_to_layer(layer, defaults_[i]);
        }
    }
}

}  // namespace rastersim::opengl
