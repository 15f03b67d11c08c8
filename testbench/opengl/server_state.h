#pragma once

#include "models/graphics/geometry/matrix_stacks.h"
#include "testbench/opengl/state_variables.h"
#include "testbench/opengl/texture_bindings.h"

namespace rastersim::opengl {

/// The server state of one OpenGL context, and the rules that depend on it. The driver and text traces both
/// validate their commands here.
class server_state {
public:
    using stipple_pattern = std::array<word, 32>;

    /// `out` receives the commands that the model needs.
    server_state(texture_namespace& shared_textures, command_sink& out);

    /// Validates a command of the command table, stores its effect and writes it to `out`. Throws gl_error,
    /// and then has no effect. Vertices and their attributes are the caller's.
    void execute(const command& cmd);
    /// Copies the current colour to the material that tracks it. This is deferred until the material is read.
    void update_color_material();

    /// The `mode` of matrix_stacks for a matrix mode and the active layer.
    word get_matrix_stack(GLenum mode) const {
        return mode + (mode == GL_TEXTURE ? values.get_active_layer() : 0);
    }
    bool is_in_primitive() const { return in_primitive_; }
    std::size_t get_attribute_depth() const { return attribute_stack_.size(); }

    state_values values;
    current_attributes attributes;
    matrix_stacks matrices;
    texture_bindings textures;
    stipple_pattern stipple{};
    std::array<std::vector<float>, 10> pixel_maps;

private:
    struct saved_attributes {
        GLbitfield groups;
        state_values values;
        current_attributes attributes;
        stipple_pattern stipple;
        texture_bindings::snapshot textures;
    };

    void execute_other(const command& cmd);
    void set_capability(const command& cmd);
    void set_property(const command& cmd);
    void set_pixel_map(const command& cmd);
    void apply_matrix_command(const command& cmd);
    void set_result_buffer(const command& cmd);
    void set_render_mode(GLenum mode);
    void update_name_stack(const command& cmd);
    void push_attributes(GLbitfield groups);
    void pop_attributes();

    command_sink& out_;
    bool in_primitive_ = false;
    bool is_in_query_ = false;
    bool has_selection_buffer_ = false;
    bool has_feedback_buffer_ = false;
    std::vector<saved_attributes> attribute_stack_;
};

}  // namespace rastersim::opengl
