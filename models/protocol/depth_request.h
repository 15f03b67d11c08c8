#pragma once

#include <array>
#include <tlm>

#include "models/core/memory_access.h"

namespace rastersim {

constexpr int segment_pixels = 16;

/// Adjacent pixels of one row of the frame buffer.
struct row_part {
    int x;
    int row;
    int count;

    row_part widen_to_segments() const {
        const int first = x & -segment_pixels;
        return {first, row, ((x + count + segment_pixels - 1) & -segment_pixels) - first};
    }
    bool overlaps(const row_part& other) const {
        return (row == other.row) & (x < other.x + other.count) & (other.x < x + count);
    }
};

/// Extension on a blocking transaction to a zbuffer_memory that has hierarchical Z, fast clear or
/// compression. A read or write covers the whole segments around `pixels`, unpacked. The other operations are
/// ignore commands.
struct depth_request : tlm::tlm_extension<depth_request> {
    enum class operation {
        access,      ///< only `pixels` are needed, or have changed
        clear,       ///< gives whole segments the `value`, with no memory traffic
        get_bounds,  ///< fills in `farthest`
        end_frame
    };

    operation kind = operation::access;
    row_part pixels{};
    word pixel_bytes = 0;
    int depth_shift = 0;  ///< where the depth field starts in a written pixel
    word value = 0;
    access_hint hint = access_hint::plain;
    /// For each segment of up to 64 pixels: no stored pixel is less than this.
    std::array<word, 5> farthest{};

    tlm_extension_base* clone() const override { return new depth_request(*this); }
    void copy_from(const tlm_extension_base& other) override {
        *this = static_cast<const depth_request&>(other);
    }
};

}  // namespace rastersim
