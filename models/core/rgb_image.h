#pragma once

#include <vector>

#include "models/core/units.h"

namespace rastersim {

/// 8-bit RGB pixels, top row first.
struct rgb_image {
    int width = 0;
    int height = 0;
    std::vector<byte> rgb;

    rgb_image() = default;
    rgb_image(int columns, int rows) : width(columns), height(rows), rgb(std::size_t{3} * columns * rows) {}

    byte* at(int x, int y) { return &rgb[3 * (std::size_t{1} * y * width + x)]; }
    const byte* at(int x, int y) const { return &rgb[3 * (std::size_t{1} * y * width + x)]; }
};

/// Continues a CRC-32, as zlib defines it, which starts at 0.
word extend_crc32(word crc, const void* data, std::size_t bytes);

}  // namespace rastersim
