#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <string>

namespace rastersim {

/// Throws input_error with the reason if the file cannot be read.
std::unique_ptr<std::istream> open_input(const std::string& path);

/// The whole content. Throws input_error if it cannot be read or exceeds `max_bytes`.
std::string read_input(const std::string& path, std::size_t max_bytes = SIZE_MAX);

/// 0 for a pipe, or anything else without a size.
std::uint64_t size_of_file(const std::string& path);

/// In lower case, with the dot.
std::string get_extension(const std::string& path);

}  // namespace rastersim
