#include "models/graphics/geometry/texture_coordinates.h"

#include <glm/geometric.hpp>

namespace rastersim {

layer_coordinates::layer_coordinates() {
    generators[0].object_plane.x = generators[0].eye_plane.x = 1;
    generators[1].object_plane.y = generators[1].eye_plane.y = 1;
}

bool layer_coordinates::set_capability(word capability, bool is_enabled) {
    const word coordinate = capability - GL_TEXTURE_GEN_S;
    if (coordinate >= generators.size()) return targets.set(capability, is_enabled);
    generated = (generated & ~(1U << coordinate)) | word{is_enabled} << coordinate;
    return true;
}

void layer_coordinates::set_generator(const command& next, const glm::mat4& inverse_modelview) {
    if (next.u(0) - GL_S >= generators.size()) return;
    generator& changed = generators[next.u(0) - GL_S];
    if (next.u(1) == GL_OBJECT_PLANE) changed.object_plane = vector_operand(next, 2);
    if (next.u(1) == GL_EYE_PLANE) changed.eye_plane = vector_operand(next, 2) * inverse_modelview;
    if (next.u(1) != GL_TEXTURE_GEN_MODE) return;
    const float mode = next.f(2);
    if (mode == GL_OBJECT_LINEAR || mode == GL_EYE_LINEAR || (mode == GL_SPHERE_MAP && next.u(0) <= GL_T) ||
        ((mode == GL_NORMAL_MAP || mode == GL_REFLECTION_MAP) && next.u(0) <= GL_R)) {
        changed.mode = static_cast<word>(mode);
    }
}

bool layer_coordinates::uses_normal() const {
    for (word i = 0; generated >> i != 0; ++i) {
        if ((generated >> i & 1) != 0 && generators[i].mode >= GL_SPHERE_MAP) return true;
    }
    return false;
}

glm::vec4 layer_coordinates::generate(glm::vec4 supplied, const glm::vec4& object, const glm::vec4& eye,
                                      const glm::vec3& normal) const {
    std::optional<glm::vec3> reflected;
    for (int i = 0; generated >> i != 0; ++i) {
        if ((generated >> i & 1) == 0) continue;
        const auto& [mode, object_plane, eye_plane] = generators[i];
        if (!reflected && (mode == GL_SPHERE_MAP || mode == GL_REFLECTION_MAP)) {
            const glm::vec3 position = eye;
            reflected = glm::reflect(glm::length(position) > 0 ? glm::normalize(position) : position, normal);
        }
        switch (mode) {
            case GL_OBJECT_LINEAR: supplied[i] = glm::dot(object_plane, object); break;
            case GL_EYE_LINEAR: supplied[i] = glm::dot(eye_plane, eye); break;
            case GL_NORMAL_MAP: supplied[i] = normal[i]; break;
            case GL_REFLECTION_MAP: supplied[i] = (*reflected)[i]; break;
            default:
                const float length = glm::length(*reflected + glm::vec3(0, 0, 1));
                supplied[i] = (*reflected)[i] * (length > 0 ? 0.5F / length : 0) + 0.5F;
        }
    }
    return supplied;
}

}  // namespace rastersim
