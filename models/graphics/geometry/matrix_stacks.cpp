#include "models/graphics/geometry/matrix_stacks.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "models/core/text.h"
#include "models/protocol/gl_limits.h"

namespace rastersim {
namespace {

glm::vec3 read_vec3(const command& cmd, word first) {
    return {cmd.f(first), cmd.f(first + 1), cmd.f(first + 2)};
}

glm::mat4 read_matrix(const command& cmd) {
    glm::mat4 matrix(1);
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = cmd.f(i, matrix[i / 4][i % 4]);
    return matrix;
}

glm::mat4 make_rotation(float degrees, const glm::dvec3& axis) {
    const glm::dmat4 identity(1);
    return glm::length(axis) > 0 ? glm::rotate(identity, glm::radians(double{degrees}), axis) : identity;
}

glm::mat4 make_projection(const command& cmd) {
    if (find_projection_error(cmd)) return glm::mat4(1);
    const double left = cmd.f(0), right = cmd.f(1), bottom = cmd.f(2), top = cmd.f(3);
    const double near = cmd.f(4), far = cmd.f(5);
    return cmd.code == op::ortho ? glm::ortho(left, right, bottom, top, near, far)
                                 : glm::frustum(left, right, bottom, top, near, far);
}

}  // namespace

std::optional<std::string> find_projection_error(const command& cmd) {
    constexpr std::array names{"left", "right", "bottom", "top", "near", "far"};
    for (const word i : {4, 5}) {
        if (cmd.code == op::frustum && !(cmd.f(i) > 0))
            return std::format("{} must be greater than 0, got {}", names[i], format_number(cmd.f(i)));
    }
    for (const word i : {0, 2, 4}) {
        if (cmd.f(i) == cmd.f(i + 1)) {
            return std::format("{} and {} must differ, got {} for both", names[i], names[i + 1],
                               format_number(cmd.f(i)));
        }
    }
    return std::nullopt;
}

bool matrix_stacks::apply(const command& cmd, word mode) {
    auto& [top, saved] = stacks_[mode - GL_MODELVIEW];
    switch (cmd.code) {
        case op::load_identity: top = glm::mat4(1); break;
        case op::load_matrix: top = read_matrix(cmd); break;
        case op::mult_matrix: top *= read_matrix(cmd); break;
        case op::translate: top = glm::translate(top, read_vec3(cmd, 0)); break;
        case op::scale: top = glm::scale(top, read_vec3(cmd, 0)); break;
        case op::rotate: top *= make_rotation(cmd.f(0), read_vec3(cmd, 1)); break;
        case op::frustum:
        case op::ortho: top *= make_projection(cmd); break;
        case op::push_matrix:
            if (saved.size() + 1 < limits::matrix_stack) saved.push_back(top);
            break;
        case op::pop_matrix:
            if (saved.empty()) break;
            top = saved.back();
            saved.pop_back();
            break;
        default: return false;
    }
    return true;
}

glm::mat4 matrix_stacks::inverse_modelview() const {
    const glm::dmat4 matrix = modelview();
    return glm::determinant(matrix) != 0 ? glm::inverse(matrix) : glm::dmat4(1);
}

}  // namespace rastersim
