#pragma once

#include <cstdint>

namespace rastersim {

/// Which raster engine, and so which channel of each separate memory, owns a pixel of the frame buffer.
struct raster_split {
    int engines = 1;
    /// A split by scan line has tiles as wide as any frame buffer, and one row high.
    int tile_width_log2 = 13;
    int tile_height_log2 = 0;
    int row_stride = 1;  ///< added to the owner from one row of tiles to the next

    int owner(int x, int row) const {
        return engines == 1 ? 0 : ((x >> tile_width_log2) + (row >> tile_height_log2) * row_stride) % engines;
    }
    /// The first column from `x` on that `engine` owns in `row`.
    int find_owned_pixel(int engine, int x, int row) const {
        const int distance = engine - owner(x, row);
        if (distance == 0) return x;
        return ((x >> tile_width_log2) + (distance > 0 ? distance : distance + engines)) << tile_width_log2;
    }
    /// A bit for each engine that owns a pixel from (`x`, `row`) to (`last_x`, `last_row`).
    std::uint64_t get_owners(int x, int row, int last_x, int last_row) const {
        const int column_count = (last_x >> tile_width_log2) - (x >> tile_width_log2) + 1;
        const std::uint64_t all = ~std::uint64_t{0} >> (64 - engines);
        if (column_count >= engines) return all;
        const std::uint64_t columns = (std::uint64_t{1} << column_count) - 1;
        std::uint64_t owners = 0;
        for (row &= -(1 << tile_height_log2); row <= last_row && owners != all;
             row += 1 << tile_height_log2) {
            const int first = owner(x, row);
            owners |= (columns << first | columns >> (engines - first - 1) >> 1) & all;
        }
        return owners;
    }
    /// How many pixels from `x` on have the same owner.
    int run_from(int x) const { return (1 << tile_width_log2) - (x & ((1 << tile_width_log2) - 1)); }
};

}  // namespace rastersim
