#include "models/graphics/geometry/light_state.h"

namespace rastersim {
namespace {

void set_light(light_source& light, word name, const glm::vec4& values, const glm::mat4& modelview) {
    switch (name) {
        case GL_AMBIENT: light.ambient = values; break;
        case GL_DIFFUSE: light.diffuse = values; break;
        case GL_SPECULAR: light.specular = values; break;
        case GL_POSITION: light.position = modelview * values; break;
        case GL_SPOT_DIRECTION: light.spot_direction = modelview * glm::vec4(glm::vec3(values), 0); break;
        case GL_SPOT_EXPONENT: light.spot_exponent = values.x; break;
        case GL_SPOT_CUTOFF: light.spot_cutoff = values.x; break;
        case GL_CONSTANT_ATTENUATION: light.attenuation.x = values.x; break;
        case GL_LINEAR_ATTENUATION: light.attenuation.y = values.x; break;
        case GL_QUADRATIC_ATTENUATION: light.attenuation.z = values.x; break;
        default: break;
    }
}

}  // namespace

void material_colors::set(word name, const glm::vec4& values) {
    switch (name) {
        case GL_AMBIENT: ambient = values; break;
        case GL_DIFFUSE: diffuse = values; break;
        case GL_AMBIENT_AND_DIFFUSE: ambient = diffuse = values; break;
        case GL_SPECULAR: specular = values; break;
        case GL_EMISSION: emission = values; break;
        case GL_SHININESS: shininess = values.x; break;
        case GL_COLOR_INDEXES: indexes = values; break;
        default: break;
    }
}

void light_state::set_material(word face, word name, const glm::vec4& values) {
    if (face != GL_BACK) materials[0].set(name, values);
    if (face != GL_FRONT) materials[1].set(name, values);
}

word light_state::apply(const command& next, const glm::mat4& modelview) {
    const word first = next.u(0);
    switch (next.code) {
        case op::light:
            if (first - GL_LIGHT0 >= lights.size()) break;
            set_light(lights[first - GL_LIGHT0], next.u(1), vector_operand(next, 2), modelview);
            break;
        case op::light_model:
            if (first == GL_LIGHT_MODEL_AMBIENT) ambient = vector_operand(next, 1);
            if (first == GL_LIGHT_MODEL_LOCAL_VIEWER) local_viewer = next.f(1) != 0;
            if (first == GL_LIGHT_MODEL_TWO_SIDE) two_sided = next.f(1) != 0;
            if (first == GL_LIGHT_MODEL_COLOR_CONTROL)
                separates_specular = next.f(1) == GL_SEPARATE_SPECULAR_COLOR;
            break;
        case op::material: set_material(first, next.u(1), vector_operand(next, 2)); return changed::materials;
        case op::color_material:
            color_face = first;
            color_property = next.u(1);
            break;
        case op::shade_model: smooth = first != GL_FLAT; break;
        default: return changed::nothing;
    }
    return changed::modes;
}

}  // namespace rastersim
