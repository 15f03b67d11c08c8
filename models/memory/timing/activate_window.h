#pragma once

#include "models/memory/timing/memory_device.h"

namespace rastersim {

/// The latest activate commands, in time order. It enforces tRRD and tFAW.
class activate_window {
public:
    explicit activate_window(const jedec_timing& timing)
        : trrd_{timing.trrd, timing.trrd_l}, tfaw_(timing.tfaw) {}

    /// All activates so far.
    std::uint64_t get_count() const { return end_; }
    ps get_last_time() const { return get_entry(end_ - 1).time; }

    /// The earliest time for an activate after all the others.
    [[gnu::always_inline]] ps get_next_time(word group) const { return get_time_after(end_, group); }
    /// The earliest time from `time` on that the activates before it allow.
    ps find_time(ps time, word group) const {
        for (std::uint64_t index = find_index(time);; ++index) {
            time = std::max(time, get_time_after(index, group));
            if (index == end_ || get_entry(index).time > time) return time;
        }
    }
    /// Whether an activate at `time` would break the constraints of a later one.
    bool would_delay_others(ps time, word group) const {
        const std::uint64_t index = find_index(time);
        if (index == end_) return false;
        if (time + get_trrd(get_entry(index), group) > get_entry(index).time) return true;
        // Each run of five activates that would include the new one must span tFAW.
        for (std::uint64_t later = 1; later <= window_length && index + later <= end_; ++later) {
            if (index + later < window_length) continue;
            const ps first = later == window_length ? time : get_entry(index + later - window_length).time;
            if (get_entry(index + later - 1).time < first + tfaw_) return true;
        }
        return false;
    }

    void insert(ps time, word group) {
        const std::uint64_t index = find_index(time);
        for (std::uint64_t i = end_++; i > index; --i) entries_[i % capacity] = get_entry(i - 1);
        entries_[index % capacity] = {time, group};
    }
    /// `time` is not before `get_last_time()`.
    void append(ps time, word group) { entries_[end_++ % capacity] = {time, group}; }
    void remove_after(ps time) { end_ = find_index(time); }

private:
    struct entry {
        ps time;
        word group;
    };
    static constexpr std::uint64_t window_length = 4;
    /// A new activate can precede only those of the requests within the lookahead.
    static constexpr std::uint64_t capacity = 2 * max_lookahead_bursts;

    const entry& get_entry(std::uint64_t index) const { return entries_[index % capacity]; }
    ps get_trrd(const entry& other, word group) const { return trrd_[other.group == group]; }

    /// The index of the first activate after `time`.
    std::uint64_t find_index(ps time) const {
        std::uint64_t index = end_;
        while (get_entry(index - 1).time > time) --index;
        return index;
    }
    [[gnu::always_inline]] ps get_time_after(std::uint64_t index, word group) const {
        if (index < window_length) [[unlikely]] {
            if (index == 0) return 0;
            return get_entry(index - 1).time + get_trrd(get_entry(index - 1), group);
        }
        const entry& previous = get_entry(index - 1);
        return std::max(previous.time + get_trrd(previous, group),
                        get_entry(index - window_length).time + tfaw_);
    }

    std::array<ps, 2> trrd_;
    ps tfaw_;
    std::uint64_t end_ = 0;
    std::array<entry, capacity> entries_{};
};

}  // namespace rastersim
