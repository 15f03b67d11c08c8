#pragma once

#include "models/core/units.h"

namespace rastersim {

/// A segment of 16 depth pixels as its first two values, and a 4-bit change of step for each of the
/// rest. Nothing is lost, and a plane always fits.
constexpr word compressed_bytes(word pixel_bytes) {
    return 2 * pixel_bytes + 7;
}

/// Both work in place. `compress` leaves the pixels as they are, and returns false, if they do not fit.
bool compress_segment(byte* pixels, word pixel_bytes, int depth_shift);
void expand_segment(byte* pixels, word pixel_bytes, int depth_shift);

}  // namespace rastersim
