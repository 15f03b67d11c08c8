#pragma once

#include <bit>

#include "models/graphics/setup/primitive.h"

namespace rastersim {

constexpr int max_span_pixels = 64;

/// Bit i stands for pixel i of a span.
using pixel_mask = std::uint64_t;

constexpr pixel_mask first_pixels(int count) {
    return ~pixel_mask{0} >> (max_span_pixels - count);
}

/// How many pixels a mask holds. Most masks are empty or one run, and not every CPU counts bits.
inline int count_set_bits(pixel_mask mask) {
    return (mask & (mask + 1)) == 0 ? std::bit_width(mask) : std::popcount(mask);
}

/// The colours of a span, by channel. Kernels work on whole vectors, so values past `count` are undefined.
struct alignas(64) span_colors {
    float channel[4][max_span_pixels];
};

}  // namespace rastersim
