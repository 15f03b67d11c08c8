#pragma once

#include "models/geometry/geometry_config.h"
#include "models/geometry/stage_pipeline.h"
#include "models/graphics/geometry/vertex_stage.h"

namespace rastersim {

/// What each step costs under the current state: instructions, each one multiply and one add, and the words
/// that are loaded and unloaded. docs/geometry.md explains the counts.
class microcode {
public:
    struct cost {
        word instructions = 0;
        word words = 0;
    };

    explicit microcode(const geometry_config& config) : config_(config), divide_(config.divide_clocks) {}

    void prepare(const geometry_state& state, const drawable& target, const vertex_stage& vertices);

    cost vertex(const input_vertex& in) const {
        if (in.is_cached()) return {0, 1};
        return {4U * in.coordinates + vertex_[in.flags].instructions,
                in.coordinates + vertex_[in.flags].words};
    }
    /// Divides the instructions of `vertex` among the stages.
    void add_stage_instructions(const input_vertex& in, stage_instructions& stages) const;
    /// Whether the vertex has to be lit anew.
    bool lights(const input_vertex& in) const { return !in.is_cached() && relit_[in.flags]; }
    cost set_up(primitive_kind kind, bool color_varies) const {
        return set_up_[static_cast<int>(kind)][color_varies ? 1 : 0];
    }
    word clip(int distances, int new_vertices) const {
        return 4 * distances + clipped_vertex_ * new_vertices;
    }
    word split_polygon() const { return config_.polygon_overhead; }
    word offset_polygon() const { return 12 + divide_; }
    /// Two edge vectors, their cross product and its sign.
    static constexpr word facing = 7;

    word state_change(const command& next) const;

private:
    word shading(word steps) const;
    word lighting_steps(const geometry_state& state, const vertex_stage& vertices) const;
    void prepare_set_up(const geometry_state& state, const drawable& target, const vertex_stage& vertices);
    word get_projection() const { return divide_ + 3 + 3; }
    word normalize() const { return 3 + divide_ + 3; }

    const geometry_config& config_;
    word divide_;
    std::array<cost, input_vertex::cached> vertex_;  ///< by the vertex's flags
    std::array<bool, input_vertex::cached> relit_{};
    std::array<std::array<cost, 2>, 3> set_up_;
    std::array<word, input_vertex::cached> shading_{};  ///< the part of `vertex_` for lighting and fog
    word clip_test_ = 0;
    word clipped_vertex_ = 0;
};

}  // namespace rastersim
