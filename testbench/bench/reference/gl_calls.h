#pragma once

#include "models/protocol/command.h"

namespace rastersim {

/// Makes the command's OpenGL call in the current context.
void call_gl(const command& next);

}  // namespace rastersim
