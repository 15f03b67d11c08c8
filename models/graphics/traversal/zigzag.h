#pragma once

#include "models/graphics/framebuffer/window.h"
#include "models/protocol/packets.h"

namespace rastersim {

/// The steps of a walker that tests one sample in each, and zigzags up the part of a triangle's bounding box
/// that lies in `bounds`. docs/raster.md gives its rules.
std::uint64_t count_zigzag_steps(const primitive& triangle, const rectangle& bounds);

}  // namespace rastersim
