#pragma once

#include <array>
#include <cstdint>

#include "models/small/vector/instruction_set.h"

namespace rastersim {

/// A straight, lit move of the beam. The screen runs from 0 to 1023, with y upwards. Positions count on past
/// its edges, and mean the same modulo `wrap`.
struct beam_stroke {
    std::array<int, 2> from;
    std::array<int, 2> to;
    int wrap;
    int brightness;  ///< 0 to 255
    int rgb;         ///< red in bit 2
};

/// The output pins after an edge: of the master clock in the AVG, of a tick in the DVG.
struct beam_pins {
    std::uint64_t edge;
    int x;
    int y;
    int z;
    int rgb;
};

/// The registers as an instruction ends. Ticks count from the one that saw go.
struct executed_instruction {
    std::uint64_t step = 0;
    word pc = 0;
    vector_instruction instruction;
    std::uint64_t ticks = 0;
    std::uint64_t end_tick = 0;
    std::array<int, 2> from{};
    std::array<int, 2> to{};
    std::array<int, 2> accumulators{};
    int z = 0;
    int rgb = 0;
    int scale = 0;
};

}  // namespace rastersim
