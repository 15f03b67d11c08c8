#pragma once

namespace rastersim {

/// In the order of the operand of `draw_planes`.
enum class plane_set { color, depth, overlay, clip_id };

}  // namespace rastersim
