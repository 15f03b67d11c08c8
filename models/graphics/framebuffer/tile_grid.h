#pragma once

#include <algorithm>

#include "models/graphics/framebuffer/tiling_config.h"
#include "models/graphics/framebuffer/window.h"

namespace rastersim {

/// The tiles of a frame buffer, numbered in rows from its top left.
class tile_grid {
public:
    tile_grid(const tiling_config& config, const planes_config& planes)
        : width(std::min(config.width.get(), planes.width.get())),
          height(std::min(config.height.get(), planes.height.get())),
          columns(divide_up(planes.width.get(), width)),
          rows(divide_up(planes.height.get(), height)) {}

    const int width;
    const int height;
    const int columns;
    const int rows;

    word get_tile_count() const { return columns * rows; }
    /// The frame-buffer column and row of a tile's first pixel.
    int get_x(word tile) const { return static_cast<int>(tile % columns) * width; }
    int get_row(word tile) const { return static_cast<int>(tile / columns) * height; }
    /// The tile in the coordinates of `window`, which need not contain it.
    rectangle get_area(word tile, const window_spec& window) const {
        return get_area(get_x(tile), get_row(tile), window);
    }

    /// Calls `visit(tile, area)` for each tile that `pixels`, a part of `window`, touches.
    template <class Visit>
    void for_each_tile(const rectangle& pixels, const window_spec& window, Visit visit) const {
        const int first_column = (window.x + pixels.left) / width;
        const int end_x = window.x + pixels.right;
        const int last_row = window.get_row(pixels.bottom);
        for (int row = window.get_row(pixels.top - 1) / height; row * height <= last_row; ++row) {
            for (int column = first_column; column * width < end_x; ++column)
                visit(static_cast<word>(row * columns + column),
                      get_area(column * width, row * height, window));
        }
    }

private:
    rectangle get_area(int x, int row, const window_spec& window) const {
        const int top = window.y + window.height - row;
        return {x - window.x, top - height, x - window.x + width, top};
    }
};

}  // namespace rastersim
