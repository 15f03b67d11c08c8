#pragma once

#include "testbench/workload/trace/line_reader.h"

namespace rastersim {

/// Splits the lines of a text trace into tokens. Drops comments and joins continued lines.
class token_reader {
public:
    explicit token_reader(std::unique_ptr<std::istream> input) : lines_(std::move(input)) {}

    /// Moves to the next line, which may have no tokens. False at the end of the text.
    bool next_line();
    /// The line's next token, or an empty one at its end. Valid until the next call.
    std::string_view next();
    /// Makes next() return its last token once more.
    void put_back() { cursor_ = token_start_; }

    std::size_t line() const { return lines_.get_line_number(); }
    std::size_t bytes_read() const { return lines_.get_bytes_read(); }

private:
    std::string_view read_quoted_token();

    line_reader lines_;
    const char* cursor_ = lines_.get_line().data();
    const char* token_start_ = cursor_;
};

}  // namespace rastersim
