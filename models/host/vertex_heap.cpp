#include "models/host/vertex_heap.h"

#include <algorithm>
#include <tuple>

namespace rastersim {

vertex_heap::vertex_heap(word capacity_words)
    : capacity_words_(capacity_words), free_ranges_{{0, capacity_words}} {}

vertex_heap::allocation* vertex_heap::reserve(const extent& requested) {
    if (requested.count * requested.element_words > capacity_words_) return nullptr;
    const std::uint64_t requested_end = requested.first + requested.count;
    auto overlapped = allocations_.upper_bound({requested.buffer, requested.first});
    if (overlapped != allocations_.begin()) {
        const auto& [key, previous] = *std::prev(overlapped);
        if (key.first == requested.buffer && previous.get_end() > requested.first) --overlapped;
    }
    word first = requested.first;
    std::uint64_t end = requested_end;
    while (overlapped != allocations_.end() && overlapped->first.first == requested.buffer &&
           overlapped->second.first < requested_end) {
        allocation& existing = overlapped->second;
        if (existing.version == requested.version && existing.element_words == requested.element_words &&
            std::ranges::equal(existing.format, requested.format)) {
            if (existing.first <= requested.first && existing.get_end() >= requested_end)
                return mark_used(existing);
            first = std::min(first, existing.first);
            end = std::max(end, existing.get_end());
        }
        overlapped = release(overlapped);
    }
    const bool is_merged = end - first > requested.count;
    std::optional<word> address;
    const auto try_range = [&](word range_first, std::uint64_t range_end) {
        const std::uint64_t word_count = (range_end - range_first) * requested.element_words;
        if (word_count <= capacity_words_) address = allocate(static_cast<word>(word_count));
        if (address) std::tie(first, end) = std::pair(range_first, range_end);
    };
    if (is_merged) {
        // A chain of overlapping draws would otherwise move its buffer at each draw.
        const auto [gap_first, gap_end] = find_gap(requested.buffer, first);
        const auto margin = static_cast<word>((end - first) / 2);
        try_range(first == requested.first ? first - std::min(first - gap_first, margin) : first,
                  end == requested_end ? std::min(gap_end, end + margin) : end);
    }
    if (!address) try_range(first, end);
    if (!address) return nullptr;
    return mark_used(allocations_[{requested.buffer, first}] = {
                         .version = requested.version,
                         .format = {std::from_range, requested.format},
                         .element_words = requested.element_words,
                         .first = first,
                         .address = *address,
                         .element_reservations = std::vector<std::uint64_t>(end - first),
                     });
}

std::pair<word, std::uint64_t> vertex_heap::find_gap(std::uint64_t buffer, word element) const {
    const auto above = allocations_.upper_bound({buffer, element});
    const bool has_above = above != allocations_.end() && above->first.first == buffer;
    const bool has_below = above != allocations_.begin() && std::prev(above)->first.first == buffer;
    return {has_below ? static_cast<word>(std::prev(above)->second.get_end()) : 0,
            has_above ? above->second.first : std::uint64_t{1} << 32};
}

vertex_heap::allocation* vertex_heap::mark_used(allocation& used) {
    if (eviction_candidates_) eviction_candidates_->erase(used.last_reservation);
    used.last_frame = frame_;
    used.last_reservation = ++reservation_count_;
    return &used;
}

void vertex_heap::end_frame() {
    ++frame_;
    eviction_candidates_.reset();
}

std::optional<word> vertex_heap::allocate(word word_count) {
    for (;;) {
        const auto found =
            std::ranges::find_if(free_ranges_, [&](const auto& range) { return range.second >= word_count; });
        if (found != free_ranges_.end()) {
            const auto [address, free_words] = *found;
            free_ranges_.erase(found);
            if (free_words > word_count) free_ranges_[address + word_count] = free_words - word_count;
            return address;
        }
        if (!evict_oldest()) return std::nullopt;
    }
}

vertex_heap::allocation_map::iterator vertex_heap::release(allocation_map::iterator released) {
    const allocation& freed = released->second;
    if (eviction_candidates_) eviction_candidates_->erase(freed.last_reservation);
    const auto range = free_ranges_.emplace(freed.address, freed.get_words()).first;
    const auto merge_next = [this](auto lower) {
        const auto upper = std::next(lower);
        if (upper == free_ranges_.end() || lower->first + lower->second != upper->first) return;
        lower->second += upper->second;
        free_ranges_.erase(upper);
    };
    merge_next(range);
    if (range != free_ranges_.begin()) merge_next(std::prev(range));
    return allocations_.erase(released);
}

/// Sparing the last frame's buffers keeps a scene that is too large from uploading all of itself each frame.
bool vertex_heap::evict_oldest() {
    if (!eviction_candidates_) {
        eviction_candidates_.emplace();
        for (const auto& [key, existing] : allocations_) {
            if (existing.last_frame + 1 < frame_)
                eviction_candidates_->emplace(existing.last_reservation, key);
        }
    }
    if (eviction_candidates_->empty()) return false;
    release(allocations_.find(eviction_candidates_->begin()->second));
    return true;
}

}  // namespace rastersim
