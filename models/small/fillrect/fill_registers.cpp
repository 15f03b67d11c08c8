#include "models/small/fillrect/fill_registers.h"

#include <algorithm>
#include <tuple>

namespace rastersim {
namespace {

/// Slopes are rounded outwards. Edges that crossed would send the equality comparator round the whole row.
void put_slope(fill_registers& registers, word address, fill_point from, fill_point to, bool is_right) {
    const int rows = std::max(to.y - from.y, 1);
    const int run = (to.x - from.x) * 65536;
    int slope = run / rows;
    if (is_right && run % rows > 0) ++slope;
    if (!is_right && run % rows < 0) --slope;
    for (word i = 0; i < 3; ++i) registers[address + i] = static_cast<byte>(slope >> 8 * i);
}

}  // namespace

fill_registers rectangle_registers(fill_circuit circuit, fill_point top_left, fill_point bottom_right,
                                   byte color) {
    const fill_point origin = circuit == fill_circuit::size ? top_left : fill_point{0, 0};
    fill_registers registers{};
    registers[fill_register::left] = static_cast<byte>(top_left.x);
    registers[fill_register::top] = static_cast<byte>(top_left.y);
    registers[fill_register::right] = static_cast<byte>(bottom_right.x - origin.x);
    registers[fill_register::bottom] = static_cast<byte>(bottom_right.y - origin.y);
    registers[fill_register::color] = color;
    return registers;
}

fill_registers triangle_registers(std::array<fill_point, 3> corners, byte color) {
    std::sort(corners.begin(), corners.end(),
              [](fill_point a, fill_point b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); });
    const auto [top, knee, bottom] = corners;
    const int top_row_end = top.y == bottom.y ? bottom.x : top.y == knee.y ? knee.x : top.x;
    fill_registers registers =
        rectangle_registers(fill_circuit::triangle, top, {top_row_end, bottom.y}, color);
    const bool knee_is_right = (knee.x - top.x) * (bottom.y - top.y) > (bottom.x - top.x) * (knee.y - top.y);
    registers[fill_register::knee] = static_cast<byte>(knee.y);
    registers[fill_register::knee_is_right] = knee_is_right ? 1 : 0;
    put_slope(registers, fill_register::left_slope, top, knee_is_right ? bottom : knee, false);
    put_slope(registers, fill_register::right_slope, top, knee_is_right ? knee : bottom, true);
    put_slope(registers, fill_register::knee_slope, knee, bottom, knee_is_right);
    return registers;
}

}  // namespace rastersim
