#pragma once

#include <string>

namespace rastersim {

/// The lines of one frame: random primitives in perspective, under a random combination of OpenGL state. It
/// starts from the default state and returns to it.
std::string random_scene(unsigned seed);

}  // namespace rastersim
