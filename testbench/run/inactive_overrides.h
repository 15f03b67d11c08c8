#pragma once

#include "testbench/run/machine.h"
#include "testbench/run/run.h"

namespace rastersim {

/// A --set or --vary value that cannot affect a run.
struct inactive_override {
    std::string text;  ///< KEY=VALUE, as in the request
    std::string key;
    std::string condition;  ///< what would enable it

    /// An error message.
    std::string describe(const std::string& machine_name) const;
};

/// `board` is the request's machine, with its overrides applied.
std::vector<inactive_override> find_inactive_overrides(const run_request& request, const machine& board);
/// Throws input_error for the first of them.
void check_overrides(const run_request& request, const machine& board);

}  // namespace rastersim
