#pragma once

#include <array>

#include "models/graphics/image/color.h"
#include "models/protocol/command.h"

namespace rastersim {

template <std::size_t Size>
using color_table = std::array<std::array<byte, 3>, Size>;
using color_map = color_table<4096>;

inline byte dac_level(double value) {
    return static_cast<byte>(quantised(value, 255));
}

/// The operands are the first entry's index, then red, green and blue for each entry.
template <std::size_t Size>
void load_table(color_table<Size>& table, const command& entries) {
    for (word entry = entries.u(0), operand = 1; entry < Size && operand + 3 <= entries.size; ++entry) {
        for (byte& level : table[entry]) level = dac_level(entries.f(operand++));
    }
}

/// Black, red, green, yellow, blue, magenta, cyan and white come first; the rest is grey ramps.
inline color_map first_color_map() {
    color_map map{};
    for (std::size_t index = 0; index < map.size(); ++index) {
        for (int channel = 0; channel < 3; ++channel) {
            map[index][channel] = static_cast<byte>(index < 8 ? 255 * ((index >> channel) & 1) : index);
        }
    }
    return map;
}

}  // namespace rastersim
