#pragma once

#include "models/protocol/command.h"

namespace rastersim {

/// Draws a sphere, cylinder, disk, torus or cube into `out`, and ignores other commands. `at_once` takes the
/// host's time for working out the vertices.
void draw_shape(const command& next, bool textured, command_sink& out, command_sink& at_once);

}  // namespace rastersim
