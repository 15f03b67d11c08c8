#pragma once

#include <vector>

#include "models/graphics/framebuffer/sample_filter.h"
#include "models/raster/datapath.h"

namespace rastersim {

/// Averages the samples of the current window into the pixels that the display and read-back see.
class resolve_unit {
public:
    explicit resolve_unit(raster_datapath& path) : path_(path) {}

    // These read the unresolved samples from memory, and write the pixels there.
    void resolve_all();
    void resolve_displayed();
    /// The pixels of `area` in a surface, if that is one of the window's colour buffers.
    void resolve_area(const surface& resolved, const rectangle& area);

    /// Resolves `area` of a tile on chip. Both buffers start at its top left pixel.
    void resolve_tile(int surface_index, const rectangle& area, const byte* samples, std::size_t row_bytes,
                      byte* resolved);

private:
    void resolve(int surface_index, const rectangle& area);
    void spend_clocks(int pixel_count);

    raster_datapath& path_;
    std::vector<byte> samples_;
    std::vector<byte> resolved_;

    counter pixel_count_{&path_.owner, "resolved_pixels", "Pixels made by averaging their samples"};
    counter byte_count_{&path_.owner, "resolve_bytes",
                        "Bytes of samples read and pixels written by resolves that were not on chip"};
    counter time_{&path_.owner, "resolve_ps", "Busy time spent averaging samples"};
    counter stall_time_{&path_.owner, "resolve_stall_ps",
                        "The part of the memory stalls that came while resolving"};
    probe active_probe_{&path_.owner, "resolving", 1};
};

}  // namespace rastersim
