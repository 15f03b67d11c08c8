#include "models/graphics/geometry/geometry_state.h"

#include <algorithm>
#include <cmath>

namespace rastersim {

float point_state::get_size(float eye_distance) const {
    const float divisor = attenuation.x + (attenuation.y + attenuation.z * eye_distance) * eye_distance;
    const float derived = is_attenuated() && divisor > 0 ? size / std::sqrt(divisor) : size;
    return std::clamp(std::min(derived > min_size ? derived : min_size, max_size), 1.0F,
                      limits::point_and_line_size);
}

word geometry_state::apply(const command& next) {
    if (matrices.apply(next, matrix_mode == GL_TEXTURE ? GL_TEXTURE + active_layer : matrix_mode))
        return next.code == op::push_matrix ? changed::nothing : changed::matrices;
    const word changes = set(next);
    follow_color();
    return changes;
}

void geometry_state::set_current(const vertex_attributes& attributes) {
    current = attributes;
    follow_color();
}

/// Lighting follows each vertex's own colour, so this changes nothing that has been prepared.
void geometry_state::follow_color() {
    if (enabled[GL_COLOR_MATERIAL]) lighting.follow_color(to_vec4(current.color));
}

word geometry_state::set(const command& next) {
    const word first = next.u(0);
    switch (next.code) {
        case op::enable:
        case op::disable: return set_capability(first, next.code == op::enable);
        case op::active_texture:
            active_layer = (first - GL_TEXTURE0) % limits::texture_layers;
            return changed::nothing;
        case op::tex_env:
            if (next.u(1) != GL_COORD_REPLACE) return changed::nothing;
            point.replaced_layers = (point.replaced_layers & ~(1U << active_layer)) | word{next.f(2) != 0}
                                                                                          << active_layer;
            break;
        case op::fog:
            if (first != GL_FOG_COORD_SRC) return changed::nothing;
            uses_fog_coordinate = next.f(1) == GL_FOG_COORD;
            break;
        case op::point_size:
            if (next.f(0) > 0) point.size = next.f(0);
            return changed::nothing;
        case op::point_parameter: set_point_parameter(next); break;
        case op::matrix_mode:
            if (first >= GL_MODELVIEW && first <= GL_TEXTURE) matrix_mode = first;
            return changed::nothing;
        case op::window: viewport = {true, {0, 0}, {first, next.u(1)}, viewport.near, viewport.far}; break;
        case op::viewport:
            viewport = {true, {next.i(0), next.i(1)}, {next.u(2), next.u(3)}, viewport.near, viewport.far};
            break;
        case op::depth_range:
            viewport.near = std::clamp(next.f(0), 0.0F, 1.0F);
            viewport.far = std::clamp(next.f(1, 1), 0.0F, 1.0F);
            break;
        case op::clip_plane:
            if (first - GL_CLIP_PLANE0 >= user_clip_planes) break;
            clip_planes[first - GL_CLIP_PLANE0] = vector_operand(next, 1) * matrices.inverse_modelview();
            break;
        case op::tex_gen: layers[active_layer].set_generator(next, matrices.inverse_modelview()); break;
        case op::draw_planes: planes = static_cast<plane_set>(first); break;
        case op::cull_face: polygon.cull_face = first; break;
        case op::front_face: polygon.front_face = first; break;
        case op::polygon_mode:
            if (first != GL_BACK) polygon.mode[0] = next.u(1);
            if (first != GL_FRONT) polygon.mode[1] = next.u(1);
            break;
        case op::polygon_offset:
            polygon.offset_factor = next.f(0);
            polygon.offset_units = next.f(1);
            break;
        default: return lighting.apply(next, matrices.modelview());
    }
    return changed::modes;
}

word geometry_state::set_capability(word capability, bool is_enabled) {
    if (enabled.set(capability, is_enabled)) return changed::modes;
    layer_coordinates& layer = layers[active_layer];
    if (!layer.set_capability(capability, is_enabled)) return changed::nothing;
    enabled_layers = (enabled_layers & ~(1U << active_layer)) | word{!layer.targets.empty()} << active_layer;
    return changed::modes;
}

void geometry_state::set_point_parameter(const command& next) {
    if (next.u(0) == GL_POINT_SIZE_MIN && next.f(1) >= 0) point.min_size = next.f(1);
    if (next.u(0) == GL_POINT_SIZE_MAX && next.f(1) >= 0) point.max_size = next.f(1);
    if (next.u(0) == GL_POINT_DISTANCE_ATTENUATION) point.attenuation = vector_operand(next, 1);
}

void geometry_state::restore(const geometry_state& saved, word groups) {
    enabled.restore(saved.enabled, groups);
    if ((groups & GL_CURRENT_BIT) != 0) {
        current = saved.current;
        current_extras = saved.current_extras;
        raster = saved.raster;
        raster_extras = saved.raster_extras;
    }
    if ((groups & GL_TRANSFORM_BIT) != 0) {
        matrix_mode = saved.matrix_mode;
        clip_planes = saved.clip_planes;
    }
    if ((groups & GL_COLOR_BUFFER_BIT) != 0) planes = saved.planes;
    if ((groups & GL_VIEWPORT_BIT) != 0) viewport = saved.viewport;
    if ((groups & GL_LIGHTING_BIT) != 0) lighting = saved.lighting;
    if ((groups & GL_POLYGON_BIT) != 0) polygon = saved.polygon;
    if ((groups & GL_POINT_BIT) != 0) point = saved.point;
    if ((groups & GL_FOG_BIT) != 0) uses_fog_coordinate = saved.uses_fog_coordinate;
    if ((groups & GL_TEXTURE_BIT) != 0) {
        layers = saved.layers;
        active_layer = saved.active_layer;
    }
    if ((groups & (GL_TEXTURE_BIT | GL_ENABLE_BIT)) != 0) {
        enabled_layers = saved.enabled_layers;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            layers[i].targets = saved.layers[i].targets;
            layers[i].generated = saved.layers[i].generated;
        }
    }
    follow_color();
}

}  // namespace rastersim
