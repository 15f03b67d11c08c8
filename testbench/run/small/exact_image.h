#pragma once

#include <vector>

#include "models/core/units.h"
#include "models/small/zchip/evaluator.h"

namespace rastersim {

/// The grey levels that the Z-buffer algorithm gives in rational arithmetic, top row first. A pixel on an
/// edge is inside, and of equal depths the first stays.
std::vector<byte> exact_image(const std::vector<shaded_triangle>& triangles, int plane_pixels);

}  // namespace rastersim
