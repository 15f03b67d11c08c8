#pragma once

#include <string>
#include <vector>

namespace rastersim {

/// A few small frames that use the features of the board in random combinations.
std::string random_scene(unsigned seed, int sample_count = 1);

/// Settings that change only timing. With `separate_memories`, no two engines or roles share a memory.
std::vector<std::string> random_timing(unsigned seed, bool separate_memories = false);

}  // namespace rastersim
