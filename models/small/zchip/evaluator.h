#pragma once

#include <array>
#include <cstdint>

namespace rastersim {

struct linear_function {
    std::int16_t a = 0;
    std::int16_t b = 0;
    std::int16_t c = 0;
};

/// What the host loads for a triangle.
struct triangle_constants {
    std::array<linear_function, 4> functions;  ///< three edges, none negative inside, and the depth
    std::int16_t depth_shift = 0;              ///< a left shift that brings the depth to 8.8 bits
    std::uint16_t grey = 0;
};

struct shaded_triangle {
    struct corner {
        int x;
        int y;
        int z;  ///< from 0, nearest, to 255
    };
    std::array<corner, 3> corners;
    int grey;
};

/// f = a * x + b * y + c * 2^n, with signed n-bit operands and a result of 2n bits.
class linear_evaluator {
public:
    static constexpr std::uint16_t cleared_depth = 0xFFFF;
    static constexpr double xc4010_clbs = 400;

    linear_evaluator(int operand_bits, int plane_pixels) : bits_(operand_bits), plane_(plane_pixels) {}

    /// The plane spans the whole range of x and y, with 0 at its centre.
    int operand(int pixel) const { return pixel * (1 << bits_) / plane_ - (1 << (bits_ - 1)); }
    /// The sum before it is cut to the result's width.
    std::int64_t sum(const linear_function& f, int x, int y) const {
        return std::int64_t{f.a} * x + std::int64_t{f.b} * y + f.c * (std::int64_t{1} << bits_);
    }
    std::int64_t wrapped(std::int64_t value) const {
        const std::int64_t sign = std::int64_t{1} << (2 * bits_ - 1);
        return ((value + sign) & (2 * sign - 1)) - sign;
    }
    /// What goes to the depth buffer: always nearer than `cleared_depth`.
    static std::uint16_t get_depth(std::int64_t result, int shift);

    /// The host's part: each function is halved until its coefficients fit, and then rounded.
    triangle_constants constants_for(const shaded_triangle& triangle, bool avoid_overflow = false) const;

    /// Scaled from the 590 CLBs that the designers measured at 16 bits, by the product of the widths.
    double clbs() const { return 590.0 * bits_ * bits_ / (16 * 16); }

private:
    linear_function fitted(double per_column, double per_row, double at_centre, int& halvings) const;
    bool can_wrap(const linear_function& f) const;

    int bits_;
    int plane_;
};

}  // namespace rastersim
