#pragma once

#include <string>
#include <string_view>

#include "models/core/diagnostic.h"

namespace rastersim {

/// A line for each diagnostic, such as "INVALID (display_underflow): ...", after `prefix`.
std::string format_diagnostics(const diagnostic_list& diagnostics, std::string_view prefix = "");

/// The distinct codes, separated by spaces.
std::string format_codes(const diagnostic_list& diagnostics);
/// The same for the diagnostics that make the results invalid.
std::string format_invalidating_codes(const diagnostic_list& diagnostics);

}  // namespace rastersim
