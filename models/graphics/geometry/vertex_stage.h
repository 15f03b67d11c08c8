#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <optional>

#include "models/graphics/geometry/lighting.h"
#include "models/graphics/setup/primitive.h"

namespace rastersim {

constexpr int frustum_planes = 6;
constexpr int clip_plane_count = frustum_planes + user_clip_planes;

/// A transformed vertex. It is lit only when a primitive needs its colour, so never if all of them are
/// culled.
struct clip_vertex {
    /// An outcode bit beside those of the planes: the position is not a finite number.
    static constexpr word unusable = 1 << clip_plane_count;

    window_vertex window;  ///< its position is valid only if the outcode is 0
    float4 back_color{};
    float4 clip{};
    float4 eye{};
    float4 given_normal{};
    float texture_r = 0;
    word outcode = 0;       ///< bit i: outside plane i
    word unlit_sides = 0;   ///< bit 0: the front's colour is still the given one; bit 1: the back's
    extra_values extras{};  ///< but for slot 0, which is in `window` and `texture_r`

    float4 get_texture_coordinates(word layer) const {
        return layer != 0 ? extras[layer]
                          : float4{window.texture[0], window.texture[1], texture_r, window.texture[2]};
    }
    /// Those in which the equation of a plane is given.
    glm::vec4 coordinates_for(int plane) const { return to_vec4(plane < frustum_planes ? clip : eye); }
};

/// What the engines know of the window that is drawn to.
struct drawable {
    glm::vec2 size{0};
    bool indexed = false;
    int depth_bits = 0;
};

/// Transformation, lighting, texture coordinates and outcodes.
class vertex_stage {
public:
    /// `state` must stay as it is until the next call, which is told what has `changed` since. `everything`
    /// asks for values that drawing would not need.
    void prepare(const geometry_state& state, const drawable& target, bool everything, word changes);

    void process(const input_vertex& in, clip_vertex& out) {
        const float4 clip = out.clip = transformed(to_clip_, as_four(in.position));
        out.unlit_sides = lit_sides_;
        if (lit()) {
            out.given_normal = as_four(in.attributes.normal);
            out.back_color = as_four(in.attributes.color);
            out.window.set(part::color, out.back_color);
        } else {
            out.window.set(part::color, feature(indexed_) ? float4{in.attributes.index, 0, 0, 1}
                                                          : saturated(as_four(in.attributes.color)));
        }
        project(out);
        if (feature(needs_more_)) add_eye_and_texture(in, out);
        out.outcode = feature(user_planes_ != 0) || lanes_where(magnitudes(clip) <= clip[3]) != all_lanes
                          ? outcode(out)
                          : 0;
    }
    /// Makes sure of the colour of one side, 0 for the front. It must come before the next `prepare`.
    void light(clip_vertex& vertex, int side) {
        if ((vertex.unlit_sides >> side & 1) != 0) side == 0 ? shade<0>(vertex) : shade<1>(vertex);
    }
    void light_both_sides(clip_vertex& vertex) {
        light(vertex, 0);
        light(vertex, 1);
    }
    /// The divide by w and the viewport.
    void project(clip_vertex& vertex) const {
        const float inverse_w = 1 / vertex.clip[3];
        float4 position = vertex.clip * inverse_w * viewport_scale_ + viewport_centre_;
        position[3] = inverse_w;
        vertex.window.set(part::position, position);
    }
    const glm::vec4& equation(int plane) const {
        static constexpr glm::vec4 view[frustum_planes] = {{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                                                           {0, -1, 0, 1}, {0, 0, 1, 1},  {0, 0, -1, 1}};
        return plane < frustum_planes ? view[plane] : state_->clip_planes[plane - frustum_planes];
    }
    /// Negative outside the plane.
    float distance(const clip_vertex& vertex, int plane) const {
        return glm::dot(equation(plane), vertex.coordinates_for(plane));
    }

    const lighting& lights() const { return lighting_; }
    bool lit() const { return lit_sides_ != 0; }
    bool two_sided() const { return lit_sides_ > 1; }
    bool textured() const { return workload_.layer_count != 0; }
    bool needs_eye() const { return needs_eye_; }
    bool needs_normal() const { return needs_normal_; }
    /// Bit i: user plane i.
    word user_planes() const { return user_planes_; }

    /// The slots of `extra_planes` that primitives need.
    word get_extra_slots() const { return extra_slots_; }
    /// Those of `clip_vertex::extras` that hold values.
    word get_stored_slots() const { return stored_slots_; }

    /// What the state adds to the work on each vertex, over all texture layers.
    struct attribute_workload {
        word layer_count = 0;
        word coordinate_count = 0;  ///< 3 for each layer, or 4 if it uses r
        word generated_count = 0;
        word reflected_count = 0;  ///< layers whose coordinates need the normal
        word secondary_count = 0;  ///< 3 with a secondary colour
        word input_words = 0;
    };
    const attribute_workload& get_workload() const { return workload_; }

private:
    using part = window_vertex::part;
    /// The last colour worked out for a side. Faceted models give several vertices the same normal.
    struct shaded_vertex {
        float4 normal{NAN};
        float4 color{};
        float4 result{};
        float4 specular{};
    };

    static float4 transformed(const glm::mat4& matrix, float4 by) {
        return (as_four(matrix[0]) * by[0] + as_four(matrix[1]) * by[1]) +
               (as_four(matrix[2]) * by[2] + as_four(matrix[3]) * by[3]);
    }
    void prepare_modes(const drawable& target, bool everything);
    void prepare_normal_matrix();
    void prepare_layers(bool everything);
    void add_eye_and_texture(const input_vertex& in, clip_vertex& out);
    void add_extras(const input_vertex& in, clip_vertex& out) const;
    float4 get_coordinates(word layer, float4 supplied, const input_vertex& in, float4 eye) const;
    float4 eye_normal(float4 supplied) const;
    template <int Side>
    void shade(clip_vertex& vertex);
    word outcode(const clip_vertex& vertex) const;

    alignas(float4) glm::mat4 to_clip_{1};
    std::array<float4, 3> to_eye_normal_{};
    float4 viewport_scale_{};
    float4 viewport_centre_{};
    std::array<shaded_vertex, 2> last_shaded_;
    const geometry_state* state_ = nullptr;
    std::optional<glm::mat3> inverse_transpose_;
    lighting lighting_;
    word lit_sides_ = 0;
    word user_planes_ = 0;
    word extra_slots_ = 0;
    word stored_slots_ = 0;
    attribute_workload workload_;
    bool indexed_ = false;
    bool has_first_layer_ = false;
    bool separates_specular_ = false;
    bool needs_eye_ = false;
    bool needs_more_ = false;  ///< the eye position, texture coordinates or extra attributes
    bool needs_normal_ = false;
    bool normalize_ = false;
};

}  // namespace rastersim
