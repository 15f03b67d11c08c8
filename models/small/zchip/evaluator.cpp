#include "models/small/zchip/evaluator.h"

#include <algorithm>
#include <cmath>

namespace rastersim {

std::uint16_t linear_evaluator::get_depth(std::int64_t result, int shift) {
    shift = std::clamp(shift, -31, 31);
    const std::int64_t positive = std::max<std::int64_t>(result, 0);
    const std::int64_t depth = shift >= 0 ? positive << shift : positive >> -shift;
    return static_cast<std::uint16_t>(std::min<std::int64_t>(depth, cleared_depth - 1));
}

linear_function linear_evaluator::fitted(double per_column, double per_row, double at_centre,
                                         int& halvings) const {
    const std::array<double, 3> exact{per_column * plane_, per_row * plane_, at_centre};
    const auto rounded = [&](double value) { return std::lround(std::ldexp(value, -halvings)); };
    const auto too_wide = [&](double value) { return std::abs(rounded(value)) >= 1L << (bits_ - 1); };
    while (std::any_of(exact.begin(), exact.end(), too_wide)) ++halvings;
    const auto coefficient = [&](int i) { return static_cast<std::int16_t>(rounded(exact[i])); };
    return {coefficient(0), coefficient(1), coefficient(2)};
}

bool linear_evaluator::can_wrap(const linear_function& f) const {
    return std::abs(f.a) + std::abs(f.b) + 2 * std::abs(f.c) >= 1 << bits_;
}

triangle_constants linear_evaluator::constants_for(const shaded_triangle& triangle,
                                                   bool avoid_overflow) const {
    // Edge i faces corner i, so that its value is that corner's weight times twice the area.
    std::array<std::array<double, 3>, 3> edges{};
    std::array<double, 3> depth{};
    double area = 0;
    const int centre = plane_ / 2;
    for (int i = 0; i < 3; ++i) {
        const shaded_triangle::corner from = triangle.corners[(i + 1) % 3];
        const shaded_triangle::corner to = triangle.corners[(i + 2) % 3];
        const int at_centre = (from.x - centre) * (to.y - centre) - (to.x - centre) * (from.y - centre);
        edges[i] = {1.0 * (from.y - to.y), 1.0 * (to.x - from.x), 1.0 * at_centre};
        for (int term = 0; term < 3; ++term) depth[term] += edges[i][term] * triangle.corners[i].z;
        area += at_centre;
    }

    triangle_constants constants;
    constants.grey = static_cast<std::uint16_t>(triangle.grey);
    if (area == 0) {
        constants.functions[0].c = -1;
        return constants;
    }
    const double side = area > 0 ? 1 : -1;
    for (int i = 0; i < 3; ++i) {
        linear_function& edge = constants.functions[i];
        for (int halvings = 0;; ++halvings) {
            edge = fitted(side * edges[i][0], side * edges[i][1], side * edges[i][2], halvings);
            if (!avoid_overflow || !can_wrap(edge)) break;
        }
    }
    int halvings = 9 - bits_;  // the least at which a depth of 255 fits the result
    constants.functions[3] = fitted(depth[0] / area, depth[1] / area, depth[2] / area, halvings);
    constants.depth_shift = static_cast<std::int16_t>(8 + halvings - bits_);
    return constants;
}

}  // namespace rastersim
