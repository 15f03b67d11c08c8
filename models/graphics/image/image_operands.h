#pragma once

#include "models/graphics/image/image_format.h"
#include "models/graphics/image/texture_operands.h"

namespace rastersim {

constexpr word max_image_pixels = 16384;  ///< along one side
constexpr std::uint64_t max_image_bytes = std::uint64_t{1} << 30;
constexpr word max_pixel_map_entries = 256;
constexpr word max_pen_pixels = 256;  ///< the width of a 2D line
constexpr float max_sphere_radius = 1024;

/// The image that a command carries, reads back or copies. Other commands give an empty one. Compressed
/// blocks are an image of bytes, with a row for each row of blocks.
struct image_operands {
    word width = 0;
    word height = 0;
    word depth = 1;
    image_format format;
    word first_data_word = 0;  ///< where the pixels of a `bulk` command start among its operands

    image_operands() = default;
    explicit image_operands(const command& source);

    /// Whether the format is valid and the size within the limits.
    bool usable() const;
    /// Of a usable image.
    std::uint64_t bytes() const { return format.row_bytes(width) * height * depth; }
};

}  // namespace rastersim
