#pragma once

#include <GL/gl.h>

#include <array>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "models/core/float4.h"
#include "models/graphics/geometry/capability_set.h"
#include "models/protocol/command.h"

namespace rastersim {

/// Four operands from `first` on; a missing fourth is 1.
inline glm::vec4 vector_operand(const command& next, word first) {
    return {next.f(first), next.f(first + 1), next.f(first + 2), next.f(first + 3, 1)};
}
template <class Four>
glm::vec4 to_vec4(const Four& values) {
    return as_four<glm::vec4>(values);
}

/// What a command changed, and so what has to be prepared anew before the next vertex.
namespace changed {
constexpr word nothing = 0;
constexpr word matrices = 1;
constexpr word materials = 2;
constexpr word modes = 4;  ///< anything else
constexpr word all = matrices | materials | modes;
}  // namespace changed

struct light_source {
    glm::vec4 ambient{0, 0, 0, 1};
    glm::vec4 diffuse{0, 0, 0, 1};
    glm::vec4 specular{0, 0, 0, 1};
    glm::vec4 position{0, 0, 1, 0};  ///< in eye coordinates, as is the direction
    glm::vec3 spot_direction{0, 0, -1};
    float spot_exponent = 0;
    float spot_cutoff = 180;
    glm::vec3 attenuation{1, 0, 0};  ///< constant, linear, quadratic
};

struct material_colors {
    glm::vec4 ambient{0.2F, 0.2F, 0.2F, 1};
    glm::vec4 diffuse{0.8F, 0.8F, 0.8F, 1};
    glm::vec4 specular{0, 0, 0, 1};
    glm::vec4 emission{0, 0, 0, 1};
    float shininess = 0;
    glm::vec3 indexes{0, 1, 1};  ///< ambient, diffuse, specular

    void set(word name, const glm::vec4& values);
};

/// OpenGL's lighting attribute group.
struct light_state {
    light_state() { lights[0].diffuse = lights[0].specular = glm::vec4(1); }
    word apply(const command& next, const glm::mat4& modelview);
    /// Copies the current colour into the properties that `color_material` named.
    void follow_color(const glm::vec4& color) { set_material(color_face, color_property, color); }

    std::array<light_source, max_lights> lights;
    std::array<material_colors, 2> materials;  ///< front, back
    glm::vec4 ambient{0.2F, 0.2F, 0.2F, 1};
    bool local_viewer = false;
    bool two_sided = false;
    bool separates_specular = false;
    bool smooth = true;
    word color_face = GL_FRONT_AND_BACK;
    word color_property = GL_AMBIENT_AND_DIFFUSE;

private:
    void set_material(word face, word name, const glm::vec4& values);
};

}  // namespace rastersim
