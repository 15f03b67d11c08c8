#pragma once

#include <iosfwd>
#include <string>

namespace rastersim {

/// `rastersim compare A B`, where each is an output directory or a results.json. Writes the report.html to
/// `report` and returns the text for the terminal. Throws input_error.
std::string compare_runs(const std::string& first, const std::string& second, std::ostream& report);

}  // namespace rastersim
