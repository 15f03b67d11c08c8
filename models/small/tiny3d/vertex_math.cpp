#include "models/small/tiny3d/vertex_math.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace rastersim {
namespace {

constexpr int centre_x = 320;
constexpr int centre_y = 240;
constexpr double radians_per_step = M_PI / 128;

/// The coordinates (u, v) that a rotation about each axis mixes.
constexpr std::array<std::array<int, 2>, 3> mixed_coordinates{{{2, 1}, {0, 2}, {1, 0}}};

/// The chip's table, which no rounding rule gives. It mirrors about step 63.5.
int chip_sine(int angle) {
    constexpr std::array first_step_of_level{2, 4, 7, 9, 12, 14, 17, 20, 23, 26, 29, 33, 37, 41, 46, 53};
    const int step = (angle & 64) != 0 ? 63 - angle % 64 : angle % 64;
    const auto level = std::count_if(first_step_of_level.begin(), first_step_of_level.end(),
                                     [&](int first) { return first <= step; });
    return static_cast<int>(angle < 128 ? level : -level);
}

int round_off(std::int64_t value, int bits) {
    return static_cast<int>((value + ((std::int64_t{1} << bits) >> 1)) >> bits);
}

}  // namespace

vertex_math::vertex_math(int sine_fraction_bits, int coordinate_fraction_bits, int eye_distance)
    : sine_bits_(sine_fraction_bits),
      coordinate_bits_(coordinate_fraction_bits),
      eye_distance_(eye_distance) {
    for (int angle = 0; angle < 256; ++angle) {
        const double exact = std::ldexp(std::sin(angle * radians_per_step), sine_bits_);
        sines_[angle] = sine_bits_ == 4 ? chip_sine(angle) : static_cast<int>(std::lround(exact));
    }
}

cube_vertex vertex_math::home(int index) const {
    const int half_side = 64 << coordinate_bits_;
    const auto side = [&](int bit) { return (index & bit) != 0 ? -half_side : half_side; };
    return {side(1), side(2), side(4)};
}

void vertex_math::rotate(cube_vertex& vertex, int axis, byte angle) const {
    const auto [first, second] = mixed_coordinates[axis];
    const std::int64_t u = vertex[first];
    const std::int64_t v = vertex[second];
    vertex[first] = round_off(u * cosine(angle) - v * sine(angle), sine_bits_);
    vertex[second] = round_off(v * cosine(angle) + u * sine(angle), sine_bits_);
}

dot_position vertex_math::project(const cube_vertex& vertex) const {
    constexpr int quotient_bits = 14;
    std::int64_t magnification = 1 << quotient_bits;
    if (eye_distance_ != 0) {
        const int eye = eye_distance_ << coordinate_bits_;
        magnification = magnification * eye / (eye + vertex[2]);
    }
    return {centre_x + round_off(vertex[0] * magnification, quotient_bits + coordinate_bits_),
            centre_y + round_off(vertex[1] * magnification, quotient_bits + coordinate_bits_)};
}

dot_position vertex_math::project_vertex(int index, const cube_angles& angles) const {
    cube_vertex vertex = home(index);
    for (int axis : axis_order) rotate(vertex, axis, angles[axis]);
    return project(vertex);
}

double vertex_math::error(dot_position dot, int index, const cube_angles& angles) const {
    std::array<double, 3> exact{};
    for (int axis : axis_order) exact[axis] = std::ldexp(home(index)[axis], -coordinate_bits_);
    for (int axis : axis_order) {
        const auto [first, second] = mixed_coordinates[axis];
        const double sin = std::sin(angles[axis] * radians_per_step);
        const double cos = std::cos(angles[axis] * radians_per_step);
        const double u = exact[first];
        exact[first] = u * cos - exact[second] * sin;
        exact[second] = exact[second] * cos + u * sin;
    }
    const double magnification = eye_distance_ != 0 ? eye_distance_ / (eye_distance_ + exact[2]) : 1;
    return std::hypot(centre_x + exact[0] * magnification - dot.x,
                      centre_y + exact[1] * magnification - dot.y);
}

}  // namespace rastersim
