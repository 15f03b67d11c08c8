#pragma once

#include <array>

#include "models/core/units.h"

namespace rastersim {

using rgba = std::array<float, 4>;

/// Limits a value to 0..1. Not-a-number gives 0.
template <class Real>
constexpr Real saturated(Real value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

/// The nearest of the steps from 0 to `most`.
constexpr word quantised(double value, word maximum) {
    return static_cast<word>((static_cast<std::uint64_t>(saturated(value) * maximum * 2) + 1) / 2);
}

constexpr byte to_byte(float value) {
    return static_cast<byte>((static_cast<int>(saturated(value) * 510) + 1) >> 1);
}

/// 8 bits a channel, red in the low byte.
constexpr word to_rgba8(const rgba& color) {
    word packed = 0;
    for (int i = 0; i < 4; ++i) packed |= word{to_byte(color[i])} << (8 * i);
    return packed;
}

constexpr rgba from_rgba8(word packed) {
    rgba color{};
    for (int i = 0; i < 4; ++i) color[i] = static_cast<float>(packed >> (8 * i) & 255) / 255;
    return color;
}

}  // namespace rastersim
