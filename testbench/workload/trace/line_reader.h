#pragma once

#include <istream>
#include <memory>
#include <string_view>
#include <vector>

namespace rastersim {

/// Streams the lines of a UTF-8 text. Lines end in LF, CR LF or CR, and a byte-order mark is dropped.
class line_reader {
public:
    static constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

    explicit line_reader(std::unique_ptr<std::istream> input) : input_(std::move(input)) {}
    /// `text` must outlive the reader.
    explicit line_reader(std::string_view text);

    /// False at the end. Throws input_error, with no location, for UTF-16, binary data or an overlong line.
    bool read_line();
    /// Valid until the next read_line. A CR or LF follows it in memory, so a scan needs no bounds check.
    std::string_view get_line() const { return line_; }
    /// From 1. At the end of the text it stays at the last line.
    std::size_t get_line_number() const { return line_number_; }
    std::size_t get_bytes_read() const { return bytes_buffered_ - unread_.size(); }

private:
    static constexpr std::string_view empty_line = std::string_view("\n").substr(0, 0);

    bool refill_buffer();

    std::unique_ptr<std::istream> input_;
    std::vector<char> buffer_ = std::vector<char>(1 << 16);
    std::string_view unread_;
    std::string_view line_ = empty_line;
    bool follows_return_ = false;
    std::size_t line_number_ = 0;
    std::size_t bytes_buffered_ = 0;
};

/// Throws input_error if the start of a file shows that it is not UTF-8 text.
void check_text_encoding(std::string_view start);

}  // namespace rastersim
