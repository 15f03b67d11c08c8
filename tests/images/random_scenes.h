#pragma once

#include "models/protocol/command.h"

namespace rastersim::image_scenes {

constexpr int side = 64;

// Each opens a window of `side` pixels with stencil, and draws `frames` frames under seeded random state.
command_list textures(unsigned seed, int frames, float lod_bias = 0);
command_list pixel_operations(unsigned seed, int frames);
command_list accumulation(unsigned seed, int frames);

/// One frame of image commands whose operands are cut short, out of range or of the wrong kind.
command_list nonsense(unsigned seed, int commands);

}  // namespace rastersim::image_scenes
