#pragma once

#include "models/protocol/command.h"

namespace rastersim::opengl {

/// Commands that a display list can hold and that the OpenGL library executes itself. The model never
/// receives them.
enum class library_op : word {
    // Allowed between glBegin and glEnd.
    raise_error = tag_of(op::first_testbench) + 1,  ///< an error that is due when the list executes
    call_list,
    call_lists,
    eval_coord1,
    eval_coord2,
    eval_point1,
    eval_point2,
    // Not allowed there.
    sequence,  ///< holds further commands, which leave the current attributes unchanged
    list_base,
    hint,
    define_map,
    map_grid1,
    map_grid2,
    eval_mesh1,
    eval_mesh2,
    start_query,
    stop_query,
    prioritize_texture,
};

constexpr op to_op(library_op code) {
    return static_cast<op>(code);
}
constexpr op to_op(op code) {
    return code;
}

template <class... Operands>
std::vector<word> to_words(Operands... operands) {
    return {to_word(operands)...};
}

/// The result refers to `operands`.
template <class Code>
command make_command(Code code, const std::vector<word>& operands) {
    return {to_op(code), static_cast<word>(operands.size()), operands.data()};
}

}  // namespace rastersim::opengl
