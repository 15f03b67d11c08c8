#pragma once

#include "models/graphics/framebuffer/raster_split.h"
#include "models/graphics/framebuffer/tile_grid.h"

namespace rastersim {

/// What a binner and its list readers need to know of their machine.
struct binning_setup {
    const tiling_config& tiling;
    const planes_config& planes;
    ps clock_period;
    std::uint64_t list_base;  ///< the byte address of the first list buffer
    /// Which pixels each list reader's engine owns. One reader serves all engines if `split.engines` is 1.
    raster_split split;
};

}  // namespace rastersim
