#pragma once

#include <optional>
#include <vector>

#include "models/graphics/image/texel_format.h"
#include "models/graphics/texture/s3tc.h"

namespace rastersim {

/// Where the texels of a level lie: in tiles, row by row from the bottom. Sizes and coordinates include the
/// border.
struct texel_grid {
    int width = 0;
    int height = 0;
    int border_x = 0;
    int border_y = 0;
    int tile_width_log2 = 0;
    int tile_height_log2 = 0;
    int depth = 1;  ///< each slice starts a row of tiles, and continues the rows of the one before
    int border_z = 0;

    int inner_width() const { return width - 2 * border_x; }
    int inner_height() const { return height - 2 * border_y; }
    int tile_log2() const { return tile_width_log2 + tile_height_log2; }
    /// The texels from one row of tiles to the next.
    int tile_row_texels() const { return (((width - 1) >> tile_width_log2) + 1) << tile_log2(); }
    int get_slice_rows() const { return (((height - 1) >> tile_height_log2) + 1) << tile_height_log2; }
    int get_slice_texels() const { return (get_slice_rows() >> tile_height_log2) * tile_row_texels(); }
    int stored_texels() const { return depth * get_slice_texels(); }
    std::array<int, 3> get_inner_size() const {
        return {inner_width(), inner_height(), depth - 2 * border_z};
    }
    int index(int x, int y) const {
        const int in_row = x & ((1 << tile_width_log2) - 1);
        const int in_column = y & ((1 << tile_height_log2) - 1);
        return (y >> tile_height_log2) * tile_row_texels() + ((x - in_row) << tile_height_log2) +
               (in_column << tile_width_log2) + in_row;
    }
};

/// One image of a texture.
struct texture_level {
    texel_grid grid;
    texel_format format;
    /// What the host keeps, in stored form, to send again after an eviction. Empty if the level is not
    /// defined.
    std::vector<byte> host_copy;
    /// Its address in texture memory, while it has one.
    std::optional<std::uint64_t> address;
    std::uint64_t last_use = 0;
    float priority = 1;
    /// Differs from that of any other contents that a level of this unit has had.
    std::uint64_t version = 0;

    bool defined() const { return !host_copy.empty(); }
    word get_tile_bytes() const { return (format.bits << grid.tile_log2()) / 8; }
    /// A colour, depth or index in the layout of `format`. `texels` are stored like `host_copy`.
    word load_texel(const byte* texels, int x, int y, int z) const {
        const word index = grid.index(x, z * grid.get_slice_rows() + y);
        if (format.is_indexed())
            return bit_field{static_cast<int>(index * format.bits % 8), static_cast<int>(format.bits)}.of(
                texels[index * format.bits / 8]);
        return format.is_compressed()
                   ? s3tc::decode_texel(format.compression, texels, grid.tile_width_log2, index)
                   : load_pixel(texels + std::size_t{index} * format.bytes, format.bytes);
    }
};

}  // namespace rastersim
