#pragma once

#include <cstring>

#include "models/core/units.h"

namespace rastersim {

/// Zeroed bytes that take host memory only once they are written.
class storage {
public:
    /// Spans are short and of any length, so a library's copy would mispredict its branches. Whole blocks
    /// are moved instead, which needs this much room after the caller's last byte.
    static constexpr word block_bytes = 32;

    explicit storage(std::uint64_t bytes);
    storage(const storage&) = delete;
    storage& operator=(const storage&) = delete;
    ~storage();

    byte* data() { return bytes_; }
    const byte* data() const { return bytes_; }
    std::uint64_t size() const { return size_; }
    bool holds(std::uint64_t address, std::uint64_t bytes) const {
        return address <= size_ && bytes <= size_ - address;
    }
    /// Lets the host use large pages for the first bytes, which is faster but takes memory sooner.
    void prefer_large_pages(std::uint64_t bytes);

    void read_block(std::uint64_t address, byte* to) const { std::memcpy(to, bytes_ + address, block_bytes); }
    /// The first `bytes` of a block. The block after them is saved and restored, which needs no mask.
    [[gnu::always_inline]] void write_block(std::uint64_t address, const byte* from, word bytes) {
        byte* const cells = bytes_ + address;
        const half_block low = load(cells + bytes);
        const half_block high = load(cells + bytes + sizeof low);
        std::memcpy(cells, from, block_bytes);
        std::memcpy(cells + bytes, &low, sizeof low);
        std::memcpy(cells + bytes + sizeof low, &high, sizeof high);
    }
    /// Any length, but for the bits that are set in `kept`.
    void write_blocks(std::uint64_t address, const byte* from, word bytes, const byte* kept) {
        byte* const cells = bytes_ + address;
        std::size_t done = 0;
        for (; done + block_bytes < bytes; done += block_bytes)
            merge_block(cells + done, from + done, kept + done, no_bits());
        merge_block(cells + done, from + done, kept + done, bits_after(bytes - done));
    }

private:
    using half_block [[gnu::vector_size(block_bytes / 2)]] = std::uint64_t;
    [[gnu::always_inline]] static half_block load(const byte* source) {
        half_block value;
        std::memcpy(&value, source, sizeof value);
        return value;
    }
    static constexpr std::uint64_t ones = ~std::uint64_t{0};
    alignas(64) static constexpr std::uint64_t edge_[] = {0, 0, 0, 0, ones, ones, ones, ones};
    static const byte* bits_after(word bytes) { return reinterpret_cast<const byte*>(&edge_[4]) - bytes; }
    static const byte* no_bits() { return bits_after(block_bytes); }

    [[gnu::always_inline]] static void merge_block(byte* cells, const byte* from, const byte* kept,
                                                   const byte* also_kept) {
#pragma GCC unroll 2
        for (word i = 0; i < block_bytes; i += sizeof(half_block)) {
            const auto source = load(from + i);
            const auto merged =
                source ^ ((source ^ load(cells + i)) & (load(kept + i) | load(also_kept + i)));
            std::memcpy(cells + i, &merged, sizeof merged);
        }
    }

    std::uint64_t size_;
    byte* bytes_;
};

}  // namespace rastersim
