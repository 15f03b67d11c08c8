#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

/// The driver's allocator for the card's vertex memory. Addresses and sizes count words.
class vertex_heap {
public:
    /// Elements `first` to `first + count - 1` of one buffer.
    struct extent {
        std::uint64_t buffer;
        word version;
        std::span<const word> format;
        word element_words;
        word first;
        std::uint64_t count;
    };
    struct allocation {
        word version;
        std::vector<word> format;
        word element_words;
        word first;
        word address;
        std::uint64_t last_frame = 0;
        std::uint64_t last_reservation = 0;
        /// For each element, the last reservation that used it, or 0 if it has not been uploaded.
        std::vector<std::uint64_t> element_reservations;

        word get_words() const { return static_cast<word>(element_reservations.size()) * element_words; }
        std::uint64_t get_end() const { return first + element_reservations.size(); }
    };

    explicit vertex_heap(word capacity_words);

    /// An allocation that holds `requested`, or null if there is no space. A new one replaces those of the
    /// buffer that it overlaps, and may evict those that neither this frame nor the last has used.
    allocation* reserve(const extent& requested);
    void end_frame();

private:
    using allocation_key = std::pair<std::uint64_t, word>;  ///< buffer and first element
    using allocation_map = std::map<allocation_key, allocation>;

    /// The first and end of the unallocated elements of `buffer` around `element`.
    std::pair<word, std::uint64_t> find_gap(std::uint64_t buffer, word element) const;
    allocation* mark_used(allocation& used);
    std::optional<word> allocate(word word_count);
    allocation_map::iterator release(allocation_map::iterator released);
    bool evict_oldest();

    word capacity_words_;
    allocation_map allocations_;
    std::map<word, word> free_ranges_;  ///< sizes, by address
    std::uint64_t frame_ = 0;
    std::uint64_t reservation_count_ = 0;
    /// By last reservation. Listed when a frame first runs out of space.
    std::optional<std::map<std::uint64_t, allocation_key>> eviction_candidates_;
};

}  // namespace rastersim
