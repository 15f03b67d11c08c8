#pragma once

#include <optional>

#include "models/protocol/command_table.h"

// The rules that need no OpenGL state. Each `validate` function throws gl_error.
namespace rastersim::opengl {

/// The number of operands, the enumerants and any image: what the model needs to execute a command.
void validate_structure(const command& cmd);
/// The enumerants alone, against the command table.
void validate_enumerants(const command& cmd);
/// Whether the command is allowed inside or outside begin/end.
void validate_placement(op code, bool in_primitive);
void require_outside_primitive(bool in_primitive);

/// The enumerants that a property such as `fog_mode` can take; null if it takes numbers. `prefix` needs to
/// hold only the operands before the values.
const operand_spec* find_value_choices(const command& prefix);
/// The number of values in the last operand, if the operands before it determine that.
std::optional<word> get_value_count(const command& prefix);

}  // namespace rastersim::opengl
