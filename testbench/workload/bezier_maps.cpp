#include "testbench/workload/bezier_maps.h"

#include <cmath>

#include "testbench/opengl/gl_error.h"

namespace rastersim {

void bezier_maps::saved_state::restore(const saved_state& saved, word groups) {
    if ((groups & GL_CURRENT_BIT) != 0) current = saved.current;
    if ((groups & (GL_ENABLE_BIT | GL_EVAL_BIT)) != 0) enabled = saved.enabled;
    if ((groups & GL_EVAL_BIT) != 0) grids = saved.grids;
}

bool bezier_maps::observe_other(const command& cmd) {
    if (state_.apply(cmd)) configure_evaluator();
    return uncharged_ && cmd.code == op::end;
}

void bezier_maps::configure_evaluator() {
    for (const GLenum first : {GL_MAP1_COLOR_4, GL_MAP2_COLOR_4}) {
        for (GLenum map = first; map < first + opengl::evaluator_map::kinds; ++map)
            evaluator_.enable(map, state_->enabled.count(map) != 0);
    }
    evaluator_.auto_normal = state_->enabled.count(GL_AUTO_NORMAL) != 0;
    evaluator_.grids = state_->grids;
}

void bezier_maps::run(const command& cmd) {
    const host_op code = get_host_op(cmd);
    switch (code) {
        case host_op::map1:
        case host_op::map2: return define(cmd, code == host_op::map2);
        case host_op::enable_map: state_->enabled.insert(cmd.u(0)); return configure_evaluator();
        case host_op::disable_map: state_->enabled.erase(cmd.u(0)); return configure_evaluator();
        case host_op::map_grid1:
        case host_op::map_grid2: return set_grid(cmd, code == host_op::map_grid2);
        case host_op::eval_coord1:
        case host_op::eval_coord2:
            uncharged_ = true;
            return evaluator_.send_vertex(code == host_op::eval_coord2, cmd.f(0), cmd.f(1));
        case host_op::eval_point1:
        case host_op::eval_point2:
            uncharged_ = true;
            return evaluator_.send_grid_point(code == host_op::eval_point2, cmd.i(0), cmd.i(1));
        case host_op::eval_mesh1:
        case host_op::eval_mesh2: draw_mesh(cmd, code == host_op::eval_mesh2); break;
        default: out_.write(cmd);
    }
    uncharged_ = false;
    evaluator_.charge_host();
}

void bezier_maps::define(const command& cmd, bool surface) {
    const word first = surface ? 9 : 5;
    evaluator_.get_map(cmd.u(0)) = opengl::evaluator_map::create(
        cmd.u(0), surface, {cmd.f(1), cmd.f(2), cmd.u(3), cmd.u(4)}, {cmd.f(5), cmd.f(6), cmd.u(7), cmd.u(8)},
        {cmd.words + first, GL_FLOAT, static_cast<int>(cmd.size - first)});
}

void bezier_maps::set_grid(const command& cmd, bool surface) {
    opengl::evaluator::validate_grid(cmd.u(0), cmd.u(3, 1));
    state_->grids[surface ? 1 : 0] = {{1.0 * cmd.u(0), 1.0 * cmd.u(3, 1)},
                                      {cmd.f(1), cmd.f(2), cmd.f(4), cmd.f(5, 1)}};
    configure_evaluator();
}

void bezier_maps::draw_mesh(const command& cmd, bool surface) {
    const auto points = [&](word at) { return std::abs(1.0 * cmd.i(at + 1) - cmd.i(at)) + 1; };
    constexpr int max_points = 1 << 20;
    opengl::require(points(1) * points(3) <= max_points, GL_INVALID_VALUE,
                    "the mesh must have at most {} points, got {:.0f}x{:.0f}", max_points, points(1),
                    points(3));
    evaluator_.send_mesh(surface, cmd.u(0), cmd.i(1), cmd.i(2), cmd.i(3), cmd.i(4));
}

}  // namespace rastersim
