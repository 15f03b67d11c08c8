#include "models/raster/heat_grid.h"

#include <algorithm>

namespace rastersim {

// calloc leaves the pages that no window touches unmapped.
heat_grid::heat_grid(const planes_config& planes)
    : stride_(planes.width + 1),
      steps_(static_cast<std::uint64_t*>(
                 std::calloc(stride_ * divide_up<word>(planes.height, cell_pixels), sizeof(std::uint64_t))),
             std::free) {
    if (!steps_) throw std::bad_alloc();
}

void heat_grid::cover(const window_spec& window) {
    width_ = std::max<word>(width_, window.x + window.width);
    height_ = std::max<word>(height_, window.y + window.height);
}

void heat_grid::clear() {
    std::fill_n(steps_.get(), stride_ * divide_up(height_, cell_pixels), 0);
}

void heat_grid::report(run_record& record) const {
    heat_map& overdraw = record.heat_maps["overdraw"];
    heat_map& traffic = record.heat_maps["memory_traffic"];
    const std::size_t columns = divide_up(width_, cell_pixels);
    const std::size_t rows = divide_up(height_, cell_pixels);
    for (heat_map* map : {&overdraw, &traffic}) {
        map->cell_pixels = cell_pixels;
        map->columns = static_cast<int>(columns);
        map->rows = static_cast<int>(rows);
        map->cells.resize(columns * rows);
    }
    for (std::size_t row = 0; row < rows; ++row) {
        std::uint64_t both = 0;
        for (word x = 0; x < width_; ++x) {
            both += steps_.get()[row * stride_ + x];
            overdraw.cells[row * columns + x / cell_pixels] += static_cast<word>(both);
            traffic.cells[row * columns + x / cell_pixels] += both >> 32;
        }
    }
}

}  // namespace rastersim
