#pragma once

#include <functional>
#include <utility>

#include "models/protocol/command.h"

namespace rastersim {

/// Cuts the bytes that the driver sends into commands.
class wire_reader {
public:
    /// Waits for bytes, stores up to `capacity` of them and returns how many: 0 if no more will come.
    using receiver = std::function<std::size_t(byte* to, std::size_t capacity)>;
    explicit wire_reader(receiver receive) : receive_(std::move(receive)) {}

    /// False if no whole command follows. Throws input_error for one that is too long.
    bool next(command& out) {
        if (!has(2) || !has(2 + std::size_t{words_[position_ + 1]})) return false;
        out = {static_cast<op>(words_[position_]), words_[position_ + 1], words_.data() + position_ + 2};
        position_ += 2 + out.size;
        return true;
    }
    /// After the end of the stream: whether bytes are left over.
    bool has_partial_command() const { return bytes_ > position_ * sizeof(word); }

private:
    bool has(std::size_t words) { return (position_ + words) * sizeof(word) <= bytes_ || fill(words); }
    bool fill(std::size_t words);

    static constexpr std::size_t usual_words = std::size_t{64} * 1024;

    receiver receive_;
    std::vector<word> words_ = std::vector<word>(usual_words);
    std::size_t bytes_ = 0;
    std::size_t position_ = 0;  ///< in words
};

}  // namespace rastersim
