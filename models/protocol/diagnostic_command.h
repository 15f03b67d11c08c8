#pragma once

#include "models/core/diagnostic.h"
#include "models/protocol/command.h"

namespace rastersim {

/// Sends an op::diagnostic, which recordings keep and no block sees.
void put_diagnostic(command_sink& out, const diagnostic& reported);
diagnostic decode_diagnostic(const command& encoded);

}  // namespace rastersim
