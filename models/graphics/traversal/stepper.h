#pragma once

#include <cstdint>

#include "models/graphics/setup/primitive.h"

namespace rastersim {

constexpr int subpixels_per_pixel = 1 << subpixel_bits;
constexpr int half_pixel = subpixels_per_pixel / 2;

/// The first pixel whose centre is at or after a sub-pixel position.
constexpr int first_centre(int position) {
    return (position + half_pixel - 1) >> subpixel_bits;
}

/// Steps floor(numerator / denominator) exactly while the numerator grows by `step`.
class stepper {
public:
    stepper(std::int64_t numerator, std::int64_t step, std::int64_t denominator) : denominator_(denominator) {
        divide(numerator, value_, remainder_);
        divide(step, value_step_, remainder_step_);
    }

    int value() const { return static_cast<int>(value_); }
    void advance() {
        remainder_ += remainder_step_;
        const bool carry = remainder_ >= denominator_;
        value_ += value_step_ + carry;
        remainder_ -= carry ? denominator_ : 0;
    }

private:
    void divide(std::int64_t dividend, std::int64_t& quotient, std::int64_t& remainder) const {
        const std::int64_t negative = (dividend % denominator_) >> 63;
        quotient = dividend / denominator_ + negative;
        remainder = dividend % denominator_ + (negative & denominator_);
    }

    std::int64_t denominator_;
    std::int64_t value_ = 0;
    std::int64_t remainder_ = 0;
    std::int64_t value_step_ = 0;
    std::int64_t remainder_step_ = 0;
};

}  // namespace rastersim
