#include "testbench/opengl/live/wire_reader.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/protocol/command_table.h"

namespace rastersim {

/// Waits until that many words lie at the position. False if they never will.
bool wire_reader::fill(std::size_t words) {
    if (words > 2 + command_spec::longest) {
        throw input_error(std::format("a command must have at most {} operand words (256 MB), byte_count {}",
                                      command_spec::longest, words - 2));
    }
    bytes_ -= position_ * sizeof(word);
    std::memmove(words_.data(), words_.data() + position_, bytes_);
    position_ = 0;
    while (bytes_ < words * sizeof(word)) {
        // Grown only as data arrives, so that a false length costs no memory.
        if (bytes_ == words_.size() * sizeof(word)) words_.resize(std::min(words, 2 * words_.size()));
        const std::size_t byte_count =
            receive_(reinterpret_cast<byte*>(words_.data()) + bytes_, words_.size() * sizeof(word) - bytes_);
        if (byte_count == 0) return false;
        bytes_ += byte_count;
    }
    return true;
}

}  // namespace rastersim
