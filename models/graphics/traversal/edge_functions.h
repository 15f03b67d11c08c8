#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/graphics/framebuffer/window.h"
#include "models/graphics/traversal/stepper.h"

namespace rastersim {

/// A linear function of a pixel's coordinates that is not negative on the inner side of a triangle's edge.
struct edge_function {
    std::int64_t per_x;
    std::int64_t per_y;
    std::int64_t at_origin;

    std::int64_t evaluate(int x, int y) const { return per_x * x + per_y * y + at_origin; }
    bool excludes(const rectangle& area) const {
        return evaluate(per_x > 0 ? area.right - 1 : area.left, per_y > 0 ? area.top - 1 : area.bottom) < 0;
    }
};

/// The three edges of a triangle, sampled at pixel centres. A line has two, which face each other.
class edge_functions : public std::array<edge_function, 3> {
public:
    explicit edge_functions(const primitive& triangle) {
        const auto get_edge = [&](int from, int to) {
            const std::int64_t dx = triangle.x[to] - triangle.x[from];
            const std::int64_t dy = triangle.y[to] - triangle.y[from];
            return edge_function{-dy * subpixels_per_pixel, dx * subpixels_per_pixel,
                                 dx * (half_pixel - triangle.y[from]) - dy * (half_pixel - triangle.x[from])};
        };
        const bool is_counterclockwise =
            std::int64_t{triangle.x[1] - triangle.x[0]} * (triangle.y[2] - triangle.y[0]) >
            std::int64_t{triangle.x[2] - triangle.x[0]} * (triangle.y[1] - triangle.y[0]);
        const bool is_line = triangle.kind == primitive_kind::line;
        const int second = is_counterclockwise || is_line ? 1 : 2;
        const int third = is_line ? 1 : 3 - second;
        static_cast<array&>(*this) = {get_edge(0, second), get_edge(second, third), get_edge(third, 0)};
    }

    /// Whether every pixel centre of `area` is outside one and the same edge.
    bool excludes(const rectangle& area) const {
        return std::ranges::any_of(*this, [&](const edge_function& edge) { return edge.excludes(area); });
    }
};

/// The pixels that the bounding box of the first `corner_count` corners touches.
inline rectangle get_bounding_box(const primitive& shape, int corner_count = 3) {
    const int last = corner_count - 1;
    const auto [left, right] = std::minmax({shape.x[0], shape.x[last / 2], shape.x[last]});
    const auto [bottom, top] = std::minmax({shape.y[0], shape.y[last / 2], shape.y[last]});
    return {left >> subpixel_bits, bottom >> subpixel_bits, (right >> subpixel_bits) + 1,
            (top >> subpixel_bits) + 1};
}

}  // namespace rastersim
