#pragma once

#include <string>
#include <vector>

#include "models/core/units.h"

#include "models/graphics/image/image_operands.h"

namespace rastersim {

/// 8-bit pixels, bottom row first: luminance, luminance and alpha, RGB or RGBA.
struct byte_image {
    static constexpr int longest_side = max_image_pixels;

    int width = 0;
    int height = 0;
    int components = 0;
    std::vector<byte> pixels;

    /// Reads PNG, JPEG, BMP, TGA, GIF or PNM, or throws input_error. With 0 components, the file's own.
    static byte_image load(const std::string& path, int components = 0);
    static byte_image decode(const byte* file, std::size_t size, int components = 0);

    /// A smaller image averages the pixels that it covers.
    byte_image resized(int columns, int rows) const;
};

/// The power of two nearest to `image_side`, and at most `max_side`.
int texture_side(int image_side, int max_side);

}  // namespace rastersim
