#pragma once

#include <algorithm>
#include <bit>

#include "models/core/units.h"

namespace rastersim {

/// A view of `size` bits that lie in 64-bit words. Any bits past the end must be clear.
class bit_row {
public:
    bit_row(std::uint64_t* words, word size) : words_(words), size_(size) {}

    static constexpr word words_for(word size) { return divide_up<word>(size, 64); }

    bool test(word bit) const { return (words_[bit / 64] >> bit % 64 & 1) != 0; }
    void set(word first, word count) {
        for (word part = 0; count > 0; first += part, count -= part) {
            part = std::min(count, 64 - first % 64);
            words_[first / 64] |= ~std::uint64_t{0} >> (64 - part) << first % 64;
        }
    }
    /// The first bit from `from` on that has this value, or the size.
    word find(word from, bool value) const {
        for (; from < size_; from = (from | 63) + 1) {
            const std::uint64_t matches = (value ? words_[from / 64] : ~words_[from / 64]) >> from % 64;
            if (matches != 0) return from + std::countr_zero(matches);
        }
        return size_;
    }
    void clear() {
        words_[0] = 0;
        if (size_ > 64) std::fill_n(words_, words_for(size_), 0);
    }

private:
    std::uint64_t* words_;
    word size_;
};

}  // namespace rastersim
