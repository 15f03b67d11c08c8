#pragma once

#include <array>

#include "models/small/fillrect/fillrect_config.h"

namespace rastersim {

/// The addresses of the byte-wide registers. A slope is three bytes, low byte first: 8.16 columns a row.
struct fill_register {
    enum : word {
        left_slope = 0,
        right_slope = 3,
        knee_slope = 6,  ///< replaces one edge's slope from the knee's row on
        knee = 9,
        knee_is_right = 10,
        left = 11,
        top = 12,     ///< the size circuit has none, and loads Y itself
        right = 13,   ///< in the size circuit, the width less one
        bottom = 14,  ///< in the size circuit, the height less one
        color = 15,
        start = 16,  ///< any write starts the fill, and is answered when it ends
        count = 17
    };
};
using fill_registers = std::array<byte, fill_register::count>;

/// The first register that a circuit has.
inline word first_register(fill_circuit circuit) {
    return circuit == fill_circuit::triangle ? fill_register::left_slope : fill_register::left;
}

struct fill_point {
    int x;
    int y;
};

/// What the host writes for a rectangle with inclusive bounds.
fill_registers rectangle_registers(fill_circuit circuit, fill_point top_left, fill_point bottom_right,
                                   byte color);
/// What the host writes to the triangle circuit.
fill_registers triangle_registers(std::array<fill_point, 3> corners, byte color);

}  // namespace rastersim
