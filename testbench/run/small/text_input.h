#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "models/core/text.h"
#include "testbench/workload/trace/line_reader.h"

namespace rastersim {

/// The whole of an input file. Throws input_error if it cannot be read or is over 64 MiB.
std::string read_small_file(const std::string& path);

std::string_view trim_blanks(std::string_view text);
/// A signed integer in `base`, or in hexadecimal after 0x or $.
std::optional<std::int64_t> try_parse_integer(std::string_view text, int base = 10);

/// A line_reader whose errors start with the file name and line number.
class source_lines : private line_reader {
public:
    /// `text` must outlive this object.
    source_lines(std::string name, std::string_view text) : line_reader(text), name_(std::move(name)) {}

    bool read_line();
    using line_reader::get_line;
    /// "file:line"
    std::string get_location() const;
    [[noreturn]] void throw_error(const std::string& cause) const;

private:
    std::string name_;
};

}  // namespace rastersim
