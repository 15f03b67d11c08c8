#pragma once

#include <vector>

#include "models/protocol/command.h"

namespace rastersim {

/// Makes the operands of draw_depth_image from a sphere_image command, and returns the floating-point
/// operations that this took. A white light stands above the viewer's left shoulder.
std::uint64_t shade_sphere_image(const command& sphere, std::vector<word>& operands);

}  // namespace rastersim
