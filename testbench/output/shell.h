#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rastersim {

/// The words as a POSIX shell reads them back, each quoted if it needs to be.
std::string shell_line(const std::vector<std::string>& words);

struct program_result {
    int status;          ///< 128 + the signal, if one ended it
    std::string output;  ///< standard output and standard error
};

/// Runs a program to its end, with no shell. Throws std::system_error if it cannot be started.
/// It does not inherit the environment entries (NAME=VALUE) that start with one of `unset_prefixes`.
program_result run_program(const std::vector<std::string>& words,
                           std::span<const std::string_view> unset_prefixes = {});

/// Whether PATH has a program of this name.
bool has_program(const std::string& name);

}  // namespace rastersim
