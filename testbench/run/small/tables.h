#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/small/fillrect/fill_registers.h"
#include "models/small/zchip/evaluator.h"

// The CSV workloads of FillRect, the Z-buffer chip and Tiny3D. `name` is the file's, for error messages.
namespace rastersim {

/// A frame ends where the optional `frame` column changes.
template <class Shape>
using shapes_by_frame = std::vector<std::vector<Shape>>;

shapes_by_frame<fill_registers> read_fill_shapes(const std::string& name, std::string_view text,
                                                 fill_circuit circuit);

shapes_by_frame<shaded_triangle> read_triangles(const std::string& name, std::string_view text,
                                                int plane_pixels);

struct input_change {
    std::uint64_t cycle;
    std::array<byte, 2> pins;  ///< ui_in and rst_n
};
/// The cycles rise strictly.
std::vector<input_change> read_buttons(const std::string& name, std::string_view text);

}  // namespace rastersim
