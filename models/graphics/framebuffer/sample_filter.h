#pragma once

#include <span>
#include <vector>

#include "models/graphics/framebuffer/layout.h"

namespace rastersim {

/// The box filter that resolves the samples of one colour surface. An index takes its first sample.
class sample_filter {
public:
    /// For all the buffers of `window` that lie in surface `surface_index`.
    sample_filter(const frame_layout& layout, const window_spec& window, int surface_index);

    /// The rows of consecutive samples are `row_bytes` apart.
    void resolve_row(const byte* samples, std::size_t row_bytes, int pixel_count, byte* resolved) const;

private:
    int sample_count_;
    word pixel_bytes_;
    std::vector<bit_field> channels_;
};

}  // namespace rastersim
