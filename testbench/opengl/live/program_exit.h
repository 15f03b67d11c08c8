#pragma once

#include <optional>
#include <string>

#include "models/core/diagnostic.h"

// An exit status is a shell's: 128 plus the signal's number for a program that was killed.
namespace rastersim {

/// Such as "status 1" or "signal 11 (Segmentation fault)".
std::string describe_exit_status(int status);

/// For a program that ended on its own. Nothing if it succeeded.
std::optional<diagnostic> diagnose_exit_status(const std::string& program, int status);

}  // namespace rastersim
