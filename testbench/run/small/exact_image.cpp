#include "testbench/run/small/exact_image.h"

#include <algorithm>

namespace rastersim {

std::vector<byte> exact_image(const std::vector<shaded_triangle>& triangles, int plane_pixels) {
    struct fraction {
        std::int64_t numerator = 256;
        std::int64_t denominator = 1;
    };
    std::vector<byte> greys(std::size_t{1} * plane_pixels * plane_pixels);
    std::vector<fraction> depths(greys.size());
    const auto cross = [](shaded_triangle::corner from, shaded_triangle::corner to, int x, int y) {
        return std::int64_t{to.x - from.x} * (y - from.y) - std::int64_t{to.y - from.y} * (x - from.x);
    };
    for (const shaded_triangle& triangle : triangles) {
        auto [a, b, c] = triangle.corners;
        if (cross(a, b, c.x, c.y) < 0) std::swap(b, c);
        const std::int64_t area = cross(a, b, c.x, c.y);
        const int right = std::min(std::max({a.x, b.x, c.x}), plane_pixels - 1);
        const int bottom = std::min(std::max({a.y, b.y, c.y}), plane_pixels - 1);
        for (int y = std::min({a.y, b.y, c.y}); area != 0 && y <= bottom; ++y) {
            for (int x = std::min({a.x, b.x, c.x}); x <= right; ++x) {
                const std::array weights{cross(b, c, x, y), cross(c, a, x, y), cross(a, b, x, y)};
                if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0) continue;
                const fraction depth{weights[0] * a.z + weights[1] * b.z + weights[2] * c.z, area};
                fraction& stored = depths[y * plane_pixels + x];
                if (depth.numerator * stored.denominator >= stored.numerator * depth.denominator) continue;
                stored = depth;
                greys[y * plane_pixels + x] = static_cast<byte>(triangle.grey);
            }
        }
    }
    return greys;
}

}  // namespace rastersim
