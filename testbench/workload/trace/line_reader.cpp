#include "testbench/workload/trace/line_reader.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <spanstream>

#include "models/core/error.h"

namespace rastersim {
namespace {

/// Two memchr calls beat one loop. The blocks keep a text with no LF from being searched to its end each
/// time.
const char* find_line_end(std::string_view text) {
    constexpr std::size_t block_bytes = 256;
    for (std::size_t offset = 0; offset < text.size(); offset += block_bytes) {
        const std::string_view block = text.substr(offset, block_bytes);
        const std::size_t line_feed = block.find('\n');
        const std::size_t end = std::min(line_feed, block.substr(0, line_feed).find('\r'));
        if (end != std::string_view::npos) return block.data() + end;
    }
    return text.end();
}

}  // namespace

void check_text_encoding(std::string_view start) {
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
        throw input_error("unsupported encoding UTF-16; save the file as UTF-8");
    if (const std::size_t offset = start.substr(0, 512).find('\0'); offset != std::string_view::npos)
        throw input_error(
            std::format("expected UTF-8 text, got UTF-16 or binary data (byte {} is 0)", offset));
}

line_reader::line_reader(std::string_view text) : line_reader(std::make_unique<std::ispanstream>(text)) {}

bool line_reader::read_line() {
    ++line_number_;
    if (unread_.empty()) refill_buffer();
    if (follows_return_ && unread_.starts_with('\n')) unread_.remove_prefix(1);
    if (unread_.empty() && !refill_buffer()) {
        line_number_ = std::max<std::size_t>(line_number_ - 1, 1);
        line_ = empty_line;
        return false;
    }
    const char* end = find_line_end(unread_);
    for (; end == unread_.end(); end = find_line_end(unread_)) {
        if (refill_buffer()) continue;
        buffer_[unread_.size()] = '\n';  // the last line has no line end
        unread_ = {buffer_.data(), unread_.size() + 1};
        ++bytes_buffered_;
    }
    line_ = {unread_.begin(), end};
    follows_return_ = *end == '\r';
    unread_ = {end + 1, unread_.end()};
    return true;
}

/// Moves the unread bytes to the front of the buffer and appends more. False at the end of the input.
bool line_reader::refill_buffer() {
    const std::size_t kept_bytes = unread_.size();
    if (kept_bytes > max_line_bytes)
        throw input_error(std::format("the line is longer than {} MB, the limit", max_line_bytes >> 20));
    if (kept_bytes > 0) std::memmove(buffer_.data(), unread_.data(), kept_bytes);
    buffer_.resize(std::max(buffer_.size(), std::min(2 * kept_bytes, max_line_bytes) + 1));
    input_->read(&buffer_[kept_bytes], static_cast<std::streamsize>(buffer_.size() - kept_bytes));
    if (input_->bad()) throw input_error(std::format("read error after {} bytes", bytes_buffered_));
    const auto new_bytes = static_cast<std::size_t>(input_->gcount());
    unread_ = {buffer_.data(), kept_bytes + new_bytes};
    if (bytes_buffered_ == 0) {
        check_text_encoding(unread_);
        if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
    }
    bytes_buffered_ += new_bytes;
    return unread_.size() > kept_bytes;
}

}  // namespace rastersim
