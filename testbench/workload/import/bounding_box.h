#pragma once

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace rastersim {

inline double get_max_component(const glm::dvec3& vector) {
    return std::fmax(vector.x, std::fmax(vector.y, vector.z));
}

struct bounding_box {
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};

    /// Ignores a position that is not finite.
    void add(const glm::dvec3& position) {
        if (!std::isfinite(position.x + position.y + position.z)) return;
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    bool is_empty() const { return low.x > high.x; }
    glm::dvec3 get_center() const { return is_empty() ? glm::dvec3(0) : (low + high) / 2.0; }
    double get_extent() const { return is_empty() ? 0 : get_max_component(high - low); }
    /// Whether float coordinates would spend more than 6 of their 24 bits on the offset.
    bool is_far_from_origin() const { return get_max_component(glm::abs(get_center())) > 64 * get_extent(); }
};

}  // namespace rastersim
