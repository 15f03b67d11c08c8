#pragma once

#include <set>

#include "models/protocol/attribute_stack.h"
#include "testbench/opengl/evaluator.h"
#include "testbench/workload/trace/host_commands.h"

namespace rastersim {

/// The evaluator commands of a text trace.
class bezier_maps {
public:
    explicit bezier_maps(command_sink& out) : evaluator_(state_->current, out), out_(out) {}

    static bool knows(const command& cmd) {
        return get_host_op(cmd) >= host_op::map1 && get_host_op(cmd) <= host_op::eval_mesh2;
    }
    /// Sees each plain command on its way out. If this returns true, run() must take the command instead.
    bool observe(const command& cmd) {
        return cmd.code != op::vertex && !state_->current.apply(cmd) && observe_other(cmd);
    }
    void run(const command& cmd);

private:
    struct saved_state {
        opengl::current_attributes current;
        std::set<GLenum> enabled;  ///< maps and auto_normal
        std::array<opengl::evaluator::grid, 2> grids;

        void restore(const saved_state& saved, word groups);
    };

    bool observe_other(const command& cmd);
    void configure_evaluator();
    void define(const command& cmd, bool surface);
    void set_grid(const command& cmd, bool surface);
    void draw_mesh(const command& cmd, bool surface);

    attribute_stack<saved_state> state_;
    opengl::evaluator evaluator_;
    command_sink& out_;
    bool uncharged_ = false;  ///< the host's time for single vertices is due after `end`
};

}  // namespace rastersim
