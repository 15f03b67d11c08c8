#include "models/graphics/geometry/vertex_stage.h"

#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace rastersim {

void vertex_stage::prepare(const geometry_state& state, const drawable& target, bool everything,
                           word changes) {
    state_ = &state;
    if ((changes & changed::modes) != 0) prepare_modes(target, everything);
    if ((changes & changed::matrices) != 0) {
        to_clip_ = state.matrices.projection() * state.matrices.modelview();
        inverse_transpose_.reset();
    }
    if (needs_normal_ && changes != changed::materials) prepare_normal_matrix();
    if (lit() && changes != changed::matrices) lighting_.prepare_materials(state.lighting);
    for (shaded_vertex& last : last_shaded_) last.normal = float4{NAN};
}

void vertex_stage::prepare_modes(const drawable& target, bool everything) {
    const capability_set& enabled = state_->enabled;
    const viewport_state& viewport = state_->viewport;
    viewport_scale_ =
        as_four(glm::vec4(viewport.set ? viewport.size : target.size, viewport.far - viewport.near, 0)) *
        0.5F;
    viewport_centre_ = as_four(glm::vec4(viewport.corner, viewport.near, 0)) + viewport_scale_;

    indexed_ = target.indexed;
    lit_sides_ = !enabled[GL_LIGHTING] ? 0 : state_->lighting.two_sided ? 0b11 : 0b01;
    if (lit()) lighting_.prepare_lights(*state_, indexed_);
    user_planes_ = enabled.range(GL_CLIP_PLANE0, user_clip_planes);
    prepare_layers(everything);
    needs_eye_ = everything || enabled[GL_FOG] || user_planes_ != 0 || workload_.generated_count != 0 ||
                 (lit() && lighting_.depends_on_position()) || state_->point.is_attenuated();
    needs_more_ = needs_eye_ || has_first_layer_ || stored_slots_ != 0;
    needs_normal_ = lit() || workload_.reflected_count != 0;
    normalize_ = enabled[GL_NORMALIZE];
}

void vertex_stage::prepare_layers(bool everything) {
    const word layers = state_->enabled_layers | word{everything};
    workload_ = {};
    for (word left = layers; left != 0; left &= left - 1) {
        const layer_coordinates& layer = state_->layers[std::countr_zero(left)];
        const word target = layer.targets.empty() ? 0 : layer.targets.get_applied();
        const word uses_r = target == GL_TEXTURE_3D || target == GL_TEXTURE_CUBE_MAP;
        ++workload_.layer_count;
        workload_.coordinate_count += 3 + uses_r;
        workload_.generated_count += std::popcount(layer.generated);
        workload_.reflected_count += layer.uses_normal();
        workload_.input_words += layer.generated != 0 ? 0 : 2 + uses_r;
    }
    const bool has_secondary = state_->has_color_sum() && !indexed_;
    separates_specular_ = has_secondary && lit();
    workload_.secondary_count = has_secondary ? 3 : 0;
    workload_.input_words +=
        (has_secondary && !lit() ? 3 : 0) + (state_->uses_fog_coordinate && state_->enabled[GL_FOG]);

    has_first_layer_ = (layers & 1) != 0;
    extra_slots_ = (layers & ~1U) | word{has_secondary} << secondary_color_slot;
    stored_slots_ = extra_slots_ | word{separates_specular_ && two_sided()} << (secondary_color_slot + 1);
    // The raster position keeps the coordinates of layers that are enabled later.
    if (everything) stored_slots_ |= (1U << limits::texture_layers) - 2;
}

void vertex_stage::prepare_normal_matrix() {
    if (!inverse_transpose_)
        inverse_transpose_ = glm::transpose(glm::mat3(state_->matrices.inverse_modelview()));
    glm::mat3 matrix = *inverse_transpose_;
    const float stretch = state_->enabled[GL_RESCALE_NORMAL] ? glm::length(matrix[2]) : 0;
    if (stretch > 0) matrix /= stretch;
    for (int i = 0; i < 3; ++i) to_eye_normal_[i] = as_four(glm::vec4(matrix[i], 0));
}

inline float4 vertex_stage::eye_normal(float4 supplied) const {
    const float4 normal =
        to_eye_normal_[0] * supplied[0] + to_eye_normal_[1] * supplied[1] + to_eye_normal_[2] * supplied[2];
    return feature(normalize_) ? unit_or_zero(normal) : normal;
}

template <int Side>
void vertex_stage::shade(clip_vertex& vertex) {
    shaded_vertex& last = last_shaded_[Side];
    const float4 color = Side == 0 ? vertex.window.get(part::color) : vertex.back_color;
    if (lanes_where((vertex.given_normal != last.normal) | (color != last.color)) != 0 ||
        feature(lighting_.depends_on_position())) {
        last.normal = vertex.given_normal;
        last.color = color;
        const float4 normal = eye_normal(last.normal);
        last.result = lighting_.shade(Side, vertex.eye, Side == 0 ? normal : -normal, last.color);
        if (feature(separates_specular_)) last.specular = lighting_.get_specular();
    }
    if (feature(separates_specular_)) vertex.extras[secondary_color_slot + Side] = last.specular;
    Side == 0 ? vertex.window.set(part::color, last.result) : void(vertex.back_color = last.result);
    vertex.unlit_sides &= ~(1U << Side);
}

template void vertex_stage::shade<0>(clip_vertex&);
template void vertex_stage::shade<1>(clip_vertex&);

inline float4 vertex_stage::get_coordinates(word layer, float4 supplied, const input_vertex& in,
                                            float4 eye) const {
    if (const layer_coordinates& coordinates = state_->layers[layer]; coordinates.generated != 0) {
        const float4 normal = needs_normal_ ? eye_normal(as_four(in.attributes.normal)) : float4{};
        supplied = as_four(
            coordinates.generate(to_vec4(supplied), to_vec4(in.position), to_vec4(eye), to_vec4(normal)));
    }
    return transformed(state_->matrices.texture(layer), supplied);
}

void vertex_stage::add_eye_and_texture(const input_vertex& in, clip_vertex& out) {
    if (needs_eye_) out.eye = transformed(state_->matrices.modelview(), as_four(in.position));
    const float4 texture =
        has_first_layer_ ? get_coordinates(0, as_four(in.attributes.texture), in, out.eye) : float4{};
    const float distance =
        feature(state_->uses_fog_coordinate) ? state_->current_extras.get(0)[3] : std::abs(out.eye[2]);
    out.window.set(part::texture_and_distance, float4{texture[0], texture[1], texture[3], distance});
    out.texture_r = texture[2];
    // Only the raster engines know whether the bound texture compares r, so it is sent once it is not 0.
    extra_slots_ |= word{texture[2] != 0};
    if (feature(stored_slots_ != 0)) add_extras(in, out);
}

void vertex_stage::add_extras(const input_vertex& in, clip_vertex& out) const {
    const extra_attributes& current = state_->current_extras;
    out.extras[secondary_color_slot] = saturated(current.get(0));
    for (word left = stored_slots_ & ((1U << limits::texture_layers) - 1); left != 0; left &= left - 1) {
        const word layer = std::countr_zero(left);
        out.extras[layer] = get_coordinates(layer, current.get(layer), in, out.eye);
    }
}

word vertex_stage::outcode(const clip_vertex& vertex) const {
    const float4 at = vertex.clip;
    if (!std::isfinite(at[0] + at[1] + at[2] + at[3])) return clip_vertex::unusable;
    const int4 bits = ((at[3] + at < 0) & int4{1, 4, 16}) | ((at[3] - at < 0) & int4{2, 8, 32});
    word code = bits[0] | bits[1] | bits[2];
    for (word planes = user_planes_ << frustum_planes; planes != 0; planes &= planes - 1) {
        const int plane = std::countr_zero<unsigned>(planes);
        code |= word{distance(vertex, plane) < 0} << plane;
    }
    return code;
}

}  // namespace rastersim
