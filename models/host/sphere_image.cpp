#include "models/host/sphere_image.h"

#include <algorithm>
#include <cmath>

#include "models/graphics/image/image_operands.h"

namespace rastersim {
namespace {

constexpr int operations_per_sphere_pixel = 30;

word sphere_color(const command& sphere, float x, float y, float z) {
    constexpr float ambient = 0.2F;
    const float diffuse = std::max(-0.48F * x + 0.6F * y + 0.64F * z, 0.0F);
    float highlight = std::max(-0.265F * x + 0.331F * y + 0.906F * z, 0.0F);
    for (int squarings = 0; squarings < 5; ++squarings) highlight *= highlight;
    rgba color{0, 0, 0, 1};
    for (word i = 0; i < 3; ++i)
        color[i] = sphere.f(2 + i) * (ambient + (1 - ambient) * diffuse) + 0.6F * highlight;
    return to_rgba8(color);
}

}  // namespace

std::uint64_t shade_sphere_image(const command& sphere, std::vector<word>& operands) {
    const float radius = sphere.f(0) > 0 && sphere.f(0) <= max_sphere_radius ? sphere.f(0) : 0;
    const float centre = std::ceil(radius);
    const int side = 2 * static_cast<int>(centre);
    operands = {to_word(side), to_word(side), to_word(centre), to_word(centre)};
    std::uint64_t operations = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const float x = (static_cast<float>(column) + 0.5F - centre) / radius;
            const float y = (static_cast<float>(row) + 0.5F - centre) / radius;
            const float z = std::sqrt(std::max(1 - x * x - y * y, 0.0F));
            operands.push_back(z > 0 ? sphere_color(sphere, x, y, z) : 0);
            operands.push_back(to_word(-z * sphere.f(1)));
            if (z > 0) operations += operations_per_sphere_pixel;
        }
    }
    return operations;
}

}  // namespace rastersim
