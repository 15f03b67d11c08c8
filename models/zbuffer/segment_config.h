#pragma once

namespace rastersim {

/// What a z-buffer keeps on chip for each segment, and the size of the frame buffer.
struct segment_config {
    bool is_enabled = false;  ///< fast clear needs no more than this
    bool keeps_bounds = false;
    bool compresses = false;
    int width = 0;
    int height = 0;
};

}  // namespace rastersim
