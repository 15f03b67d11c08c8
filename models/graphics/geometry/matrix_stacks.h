#pragma once

#include <GL/gl.h>

#include <array>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "models/protocol/command.h"
#include "models/protocol/gl_limits.h"

namespace rastersim {

/// OpenGL's matrix stacks. A `mode` is GL_MODELVIEW, GL_PROJECTION, or GL_TEXTURE plus the index of a layer.
class matrix_stacks {
public:
    /// Returns false if `cmd` is not a matrix command. One that is an OpenGL error has no effect.
    bool apply(const command& cmd, word mode);

    std::size_t get_depth(word mode) const { return stacks_[mode - GL_MODELVIEW].saved.size() + 1; }
    const glm::mat4& get_top(word mode) const { return stacks_[mode - GL_MODELVIEW].top; }
    const glm::mat4& modelview() const { return get_top(GL_MODELVIEW); }
    const glm::mat4& projection() const { return get_top(GL_PROJECTION); }
    const glm::mat4& texture(word layer) const { return get_top(GL_TEXTURE + layer); }
    /// The identity if the modelview matrix is singular.
    glm::mat4 inverse_modelview() const;

private:
    struct matrix_stack {
        glm::mat4 top{1};
        std::vector<glm::mat4> saved;
    };

    std::array<matrix_stack, 2 + limits::texture_layers> stacks_;
};

/// The error message for a `frustum` or `ortho` command whose view volume is invalid.
std::optional<std::string> find_projection_error(const command& cmd);

}  // namespace rastersim
