#include "models/raster/raster_config.h"

#include <bit>

#include "models/protocol/depth_request.h"

namespace rastersim {

raster_split raster_config::screen_split() const {
    if (split == splitting::scan_line || engines == 1) return {engines};
    const int side_log2 = std::countr_zero<unsigned>(tile_pixels);
    // With this stride the blocks of any square of about `engines` blocks have different owners.
    const int row_stride = split == splitting::block ? static_cast<int>(std::sqrt(engines.get())) : 1;
    return {engines, side_log2, side_log2, row_stride};
}

void raster_config::check() const {
    tile_pixels.require(tile_pixels >= segment_pixels || !keeps_segments(),
                        "at least 16 with raster.hierarchical_z, fast_clear or depth_compression");
}

void raster_config::find_inactive(inactive_parameters& inactive) const {
    inactive.require(engines > 1, "raster.engines above 1", {&split, &tile_pixels});
    inactive.require(split != splitting::scan_line, "raster.split=tile or block", {&tile_pixels});
    inactive.require(subpixel_correction, "raster.subpixel_correction=true", {&subpixel_clocks});
    inactive.require(traversal == traversal_order::block, "raster.traversal=block",
                     {&block_width, &block_height, &coarse_block});
    inactive.require(pixels_per_clock > 1, "raster.pixels_per_clock above 1",
                     {&max_shaded_pixels_per_clock, &max_blended_pixels_per_clock});
    inactive.require(!is_tiled(), "raster.architecture=immediate",
                     {&hierarchical_z, &fast_clear, &depth_compression});
}

}  // namespace rastersim
