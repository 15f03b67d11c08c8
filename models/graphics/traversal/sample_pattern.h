#pragma once

#include <array>

#include "models/graphics/framebuffer/planes_config.h"
#include "models/graphics/setup/span.h"

namespace rastersim {

/// For each sample, the pixels of a span that have it.
using sample_masks = std::array<pixel_mask, max_samples>;

inline pixel_mask get_covered_pixels(const sample_masks& masks) {
    return masks[0] | masks[1] | masks[2] | masks[3];
}

/// From a pixel's centre to a sample, right and up, with `subpixel_bits` of fraction.
struct sample_offset {
    int x;
    int y;
};

/// The standard patterns of Direct3D and Vulkan: a diagonal, and a rotated grid.
constexpr sample_offset get_sample_offset(int sample_count, int sample) {
    constexpr int eighth = (1 << subpixel_bits) / 8;
    constexpr std::array<sample_offset, 2> two{{{2, -2}, {-2, 2}}};
    constexpr std::array<sample_offset, 4> four{{{-1, 3}, {3, 1}, {-3, -1}, {1, -3}}};
    const sample_offset eighths = sample_count == 2 ? two[sample] : four[sample];
    return {eighths.x * eighth, eighths.y * eighth};
}

/// The plane whose value at a pixel is that of `values` at one of its samples.
constexpr plane get_sample_plane(const plane& values, int sample_count, int sample) {
    const auto [x, y] = get_sample_offset(sample_count, sample);
    const float change = values.per_x * static_cast<float>(x) + values.per_y * static_cast<float>(y);
    return {values.at_origin + change / (1 << subpixel_bits), values.per_x, values.per_y};
}

/// Whether a coverage of `share`, from 0 to 1, includes a sample of the pixel at (`x`, `y`). The threshold is
/// dithered over 2x2 pixels.
constexpr bool includes_sample(float share, int sample_count, int sample, int x, int y) {
    constexpr std::array thresholds{0.125F, 0.625F, 0.875F, 0.375F};
    return share * static_cast<float>(sample_count) >
           static_cast<float>(sample) + thresholds[2 * (y & 1) + (x & 1)];
}

}  // namespace rastersim
