#pragma once

#include <map>

#include "testbench/opengl/client_state.h"

namespace rastersim {

/// The client-state commands of a text trace. An array that holds its values inline is stored as floats.
class array_commands {
public:
    array_commands();

    /// Ignores other commands. Throws gl_error for invalid operands.
    void execute(const command& cmd, command_sink& out);

private:
    void define_array(GLenum name, word size, GLenum type, const command& cmd, word stride_index);
    void define_interleaved_arrays(const command& cmd);
    void require_vertex_array() const;
    void draw_elements(const command& cmd, command_sink& out) const;

    std::shared_ptr<opengl::buffer_object>& get_binding(GLenum target);
    void bind_buffer(GLenum target, word name);
    void write_buffer(const command& cmd);
    void delete_buffers(const command& cmd);
    /// The bound array buffer, at the offset that follows the stride.
    opengl::array_source get_buffer_source(const command& cmd, word stride_index) const;

    opengl::client_state state_;
    std::map<word, std::shared_ptr<opengl::buffer_object>> buffers_;
    word buffer_count_ = 0;  ///< ever made
};

}  // namespace rastersim
