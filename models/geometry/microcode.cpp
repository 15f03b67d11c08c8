#include "models/geometry/microcode.h"

#include <bit>
#include <cmath>

namespace rastersim {
namespace {

constexpr word dot_of_3 = 3;
constexpr word dot_of_4 = 4;
constexpr word rgb = 3;
constexpr word matrix_product = 64;

word color_values(const geometry_state& state, const drawable& target) {
    if (target.indexed) return 1;
    return state.enabled[GL_BLEND] || state.enabled[GL_ALPHA_TEST] ? rgb + 1 : rgb;
}

}  // namespace

void microcode::prepare(const geometry_state& state, const drawable& target, const vertex_stage& vertices) {
    const word user_planes = std::popcount(vertices.user_planes());
    const vertex_stage::attribute_workload& attributes = vertices.get_workload();
    const word generated = attributes.generated_count;
    const bool positional = vertices.lit() && vertices.lights().depends_on_position();
    const word project = get_projection();
    clip_test_ = frustum_planes + user_planes * (dot_of_4 + 1);

    cost always{clip_test_ + project, 0};
    if (positional || user_planes > 0 || generated > 0) always.instructions += 3 * dot_of_3;
    // Distance, factor, clamp, and a mix for each channel.
    const word fog = state.enabled[GL_FOG] ? shading(dot_of_4 + 2 + 2 + 2 * rgb) : 0;
    always.instructions += (attributes.coordinate_count + generated) * dot_of_4 +
                           attributes.reflected_count * (2 * normalize() + 2 * dot_of_3);
    always.words += attributes.input_words;
    // The eye distance along z, the divisor, its inverse square root and the limits.
    if (state.point.is_attenuated()) always.instructions += dot_of_4 + 2 + divide_ + 3;

    const word turn_normal = shading(3 * dot_of_3 + (state.enabled[GL_NORMALIZE] ? normalize() : 0));
    const word light = vertices.lit() ? shading(lighting_steps(state, vertices)) : 0;
    const bool uses_color = !vertices.lit() || state.enabled[GL_COLOR_MATERIAL];
    for (word flags = 0; flags < vertex_.size(); ++flags) {
        const bool color = (flags & input_vertex::new_color) != 0 && uses_color;
        const bool normal = (flags & input_vertex::new_normal) != 0 && vertices.needs_normal();
        relit_[flags] = vertices.lit() && (color || normal || positional);
        shading_[flags] = fog + (normal ? turn_normal : 0) + (relit_[flags] ? light : 0);
        if (relit_[flags] || state.enabled[GL_FOG]) shading_[flags] += config_.shading_overhead;
        vertex_[flags] = {always.instructions + shading_[flags],
                          always.words + (normal ? 3 : 0) + (color ? color_values(state, target) : 0)};
        if (relit_[flags]) vertex_[flags].words += config_.lighting_words;
    }
    const word values = 4 + color_values(state, target) * (vertices.two_sided() ? 2 : 1) +
                        attributes.coordinate_count + attributes.secondary_count +
                        (vertices.needs_eye() ? 3 : 0);
    clipped_vertex_ = 2 + divide_ + 2 * values + project;
    prepare_set_up(state, target, vertices);
}

void microcode::add_stage_instructions(const input_vertex& in, stage_instructions& stages) const {
    if (in.is_cached()) return;
    stages[geometry_stage::transform] +=
        vertex(in).instructions - shading_[in.flags] - clip_test_ - get_projection();
    stages[geometry_stage::light] += shading_[in.flags];
    stages[geometry_stage::clip] += clip_test_;
    stages[geometry_stage::project] += get_projection();
}

word microcode::lighting_steps(const geometry_state& state, const vertex_stage& vertices) const {
    const bool local_viewer = vertices.lights().local_viewer();
    word shared = local_viewer ? normalize() : 0;
    word side = rgb + 2 * rgb + (state.enabled[GL_COLOR_MATERIAL] ? 2 * rgb : 0);  // start, clamp, follow
    for (const lighting::prepared_light& light : vertices.lights().lights()) {
        side += (dot_of_3 + 1 + rgb) + (dot_of_3 + 1 + divide_ + rgb);        // diffuse, specular
        if (light.local) shared += 3 + normalize() + 3 + divide_;             // direction, attenuation
        if (light.local || local_viewer) shared += 3 + normalize();           // halfway vector
        if (light.local && light.spot) shared += dot_of_3 + 1 + divide_ + 1;  // cone
        if (light.local) side += 2 + rgb;                                     // attenuated terms
    }
    return shared + side * (vertices.two_sided() ? 2 : 1);
}

void microcode::prepare_set_up(const geometry_state& state, const drawable& target,
                               const vertex_stage& vertices) {
    // Differences, sorting, area, a reciprocal for the area and each edge, slopes, edge starts, pixel centre.
    const word triangle = 6 + 3 + 2 + 4 * divide_ + 3 + 6 + 4 + config_.triangle_overhead;
    // Two slopes and the step to the pixel centre; the differences share these instructions' adds.
    constexpr word triangle_value = 4 + 2;
    // Differences, a reciprocal and the slope. Smoothing adds the slope correction and two end-point weights.
    const bool smooth_line = state.enabled[GL_LINE_SMOOTH];
    const word line = 2 + divide_ + 1 + (smooth_line ? 2 + divide_ + 2 * 2 : 0);
    const word line_words = config_.line_words + (smooth_line ? 3 : 0);
    // The slope and the step to the pixel centre.
    constexpr word line_value = 1 + 1;

    const word extras = word{state.enabled[GL_FOG]} + vertices.get_workload().coordinate_count +
                        vertices.get_workload().secondary_count;
    const word depth = state.enabled[GL_DEPTH_TEST] ? 1 : 0;
    const word colors = color_values(state, target);
    for (const bool is_supplied : {false, true}) {
        const bool varies = is_supplied || vertices.lit();
        const bool iterated = varies && state.lighting.smooth;
        const word values = extras + depth + (iterated ? colors : 0);
        const word sent = config_.full_packets ? extras + 1 + colors : values;
        const word flat_color = varies && !iterated && !config_.full_packets ? 1 : 0;
        set_up_[0][is_supplied] = {2, 2 + sent + flat_color};
        set_up_[1][is_supplied] = {line + line_value * values, line_words + 2 * sent + flat_color};
        set_up_[2][is_supplied] = {triangle + triangle_value * values,
                                   config_.triangle_words + 3 * sent + flat_color};
    }
}

word microcode::shading(word steps) const {
    return static_cast<word>(std::lround(steps * config_.shading_clocks));
}

word microcode::state_change(const command& next) const {
    // A change to a matrix also renews the combined matrix and the normal matrix.
    const word derived = matrix_product + 27 + divide_;
    switch (next.code) {
        case op::load_identity:
        case op::load_matrix:
        case op::pop_matrix: return 16 + derived;
        case op::push_matrix: return 16;
        case op::translate:
        case op::scale: return 12 + derived;
        case op::rotate: return normalize() + 2 * divide_ + 18 + 36 + derived;
        case op::frustum:
        case op::ortho: return 3 * divide_ + 12 + matrix_product + derived;
        case op::mult_matrix: return matrix_product + derived;
        case op::light: return 4 * dot_of_4 + 2 * normalize();
        case op::material: return 3 * rgb;
        case op::clip_plane:
        case op::tex_gen: return 4 * dot_of_4;
        default: return 1;
    }
}

}  // namespace rastersim
