#pragma once

#include <glm/vec3.hpp>

#include "models/graphics/geometry/light_state.h"
#include "models/graphics/image/texture_target.h"

namespace rastersim {

/// What the geometry engines know of one texture layer: whether it is on, and how its coordinates are
/// generated.
struct layer_coordinates {
    struct generator {
        word mode = GL_EYE_LINEAR;
        glm::vec4 object_plane{0};
        glm::vec4 eye_plane{0};
    };

    layer_coordinates();
    /// Returns whether the capability is one of a layer's.
    bool set_capability(word capability, bool is_enabled);
    /// Takes tex_gen.
    void set_generator(const command& next, const glm::mat4& inverse_modelview);

    /// Whether a generated coordinate needs the normal.
    bool uses_normal() const;
    /// Replaces the generated coordinates of `supplied`. `normal` is in eye coordinates.
    glm::vec4 generate(glm::vec4 supplied, const glm::vec4& object, const glm::vec4& eye,
                       const glm::vec3& normal) const;

    target_set targets;
    word generated = 0;  ///< bit i: coordinate i
    std::array<generator, 4> generators;
};

}  // namespace rastersim
