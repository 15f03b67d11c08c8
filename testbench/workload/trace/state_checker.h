#pragma once

#include "testbench/opengl/server_state.h"

namespace rastersim {

/// Throws input_error for a command that is an OpenGL error. It takes what stream_checker accepts, except the
/// vertices and attributes inside begin/end.
class state_checker : command_sink {
public:
    state_checker() { select_context(0); }

    void check(const command& cmd);

private:
    void write(const command&) override {}
    void select_context(word id);

    opengl::texture_namespace textures_;
    std::map<word, opengl::server_state> contexts_;
    opengl::server_state* current_ = nullptr;
};

}  // namespace rastersim
