#pragma once

#include <GL/gl.h>

#include <bitset>
#include <utility>

#include "testbench/opengl/current_attributes.h"
#include "testbench/opengl/typed_array.h"

namespace rastersim::opengl {

/// A Bezier surface; a curve has one control point along v.
struct evaluator_map {
    static constexpr int max_order = 30;
    static constexpr unsigned kinds = 9;  ///< from GL_MAP1_COLOR_4 on, and again from GL_MAP2_COLOR_4

    std::array<int, 2> orders{1, 1};
    std::array<float, 4> domain{0, 1, 0, 1};  ///< u1, u2, v1, v2
    std::vector<float> points;                ///< v runs fastest

    /// The arguments of glMap2 for one direction.
    struct axis {
        float start;
        float end;
        std::int64_t stride;
        std::int64_t order;
    };
    /// Throws gl_error for invalid arguments. A curve ignores `v`.
    static evaluator_map create(GLenum target, bool for_surface, axis u, axis v, typed_array points);

    /// The values in each point; 0 for a target that is no map.
    static int get_component_count(GLenum target);
    static bool is_surface(GLenum target) { return target >= GL_MAP2_COLOR_4; }
};

/// OpenGL's evaluators, which run on the host and write vertices. Callers validate targets and modes.
class evaluator {
public:
    struct grid {
        std::array<double, 2> segments{1, 1};
        std::array<double, 4> domain{0, 1, 0, 1};
    };

    /// Throws gl_error for invalid arguments of glMapGrid.
    static void validate_grid(std::int64_t u_segments, std::int64_t v_segments);

    /// The attributes in `current` are sent again after each vertex that changed them.
    evaluator(const current_attributes& current, command_sink& out);

    evaluator_map& get_map(GLenum target) { return maps_[get_map_index(target)]; }
    void enable(GLenum target, bool on) { enabled_[get_map_index(target)] = on; }

    /// glEvalCoord, glEvalPoint and glEvalMesh, for a surface or a curve.
    void send_vertex(bool surface, double u, double v);
    void send_grid_point(bool surface, std::int64_t i, std::int64_t j);
    void send_mesh(bool surface, GLenum mode, int i1, int i2, int j1, int j2);
    /// Writes a host_work command for what has been evaluated. It cannot stand between begin and end.
    void charge_host();

    bool auto_normal = false;
    std::array<grid, 2> grids;  ///< for curves and for surfaces

private:
    struct sample {
        four_values value{0, 0, 0, 1};
        four_values along_u{};
        four_values along_v{};
    };

    static std::size_t get_map_index(GLenum target);
    /// The first of the targets that is enabled, or 0.
    GLenum find_enabled_target(bool surface, std::initializer_list<GLenum> curve_targets) const;
    sample evaluate(GLenum target, double u, double v);

    const current_attributes& current_;
    command_sink& out_;
    std::array<evaluator_map, std::size_t{2} * evaluator_map::kinds> maps_;
    std::bitset<std::size_t{2} * evaluator_map::kinds> enabled_;
    word work_ = 0;
};

}  // namespace rastersim::opengl
