#include "testbench/workload/trace/state_checker.h"

#include "testbench/opengl/gl_error.h"

namespace rastersim {

void state_checker::check(const command& cmd) try {
    switch (cmd.code) {
        case op::vertex:
        case op::vertex_short:
        case op::vertex_int:
        case op::vertex_double: throw opengl::gl_error(GL_INVALID_OPERATION, "called outside begin/end");
        case op::context: return select_context(cmd.u(0));
        case op::delete_context:
            if (const auto found = contexts_.find(cmd.u(0));
                found != contexts_.end() && &found->second != current_)
                contexts_.erase(found);
            return;
        default: return current_->execute(cmd);
    }
} catch (const opengl::gl_error& error) {
    throw input_error(find_command(cmd.code)->name, error.what());
}

void state_checker::select_context(word id) {
    command_sink& discarded = *this;
    current_ = &contexts_.try_emplace(id, textures_, discarded).first->second;
}

}  // namespace rastersim
