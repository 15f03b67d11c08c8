#pragma once

#include <utility>

#include "models/memory/timing/memory_scheduler.h"

namespace rastersim {

/// What a page-mode device needs of its scheduler. Each level includes those before it, and costs more.
enum class page_mode_level {
    one_bank,
    banked,  ///< several open pages or none, and turnaround
    packet   ///< overheads, gaps, dirty misses and a maximum burst length
};

inline page_mode_level get_page_mode_level(const memory_device& device) {
    if (device.burst_overhead + device.dirty_miss + device.max_burst_bytes + device.latency[0] +
            device.latency[1] + device.gap[0] + device.gap[1] >
        0)
        return page_mode_level::packet;
    return device.has_pages && device.bank_count == 1 && device.turnaround == 0 ? page_mode_level::one_bank
                                                                                : page_mode_level::banked;
}

/// Serves one request at a time, in order: asynchronous DRAM, VRAM, SRAM and RDRAM.
template <page_mode_level Level>
class page_mode_scheduler final : public memory_scheduler {
public:
    explicit page_mode_scheduler(const memory_device& device)
        : memory_scheduler(device),
          costs_{get_cost(memory_cycle::read), get_cost(memory_cycle::write),
                 get_cost(memory_cycle::write_back), get_cost(memory_cycle::block_write),
                 get_cost(memory_cycle::transfer)},
          miss_time_(device.row_cycle - device.page_cycle) {}

    bool is_one_segment(const page_segment& access) const {
        return has_packets ? map_.is_one_segment(access) : map_.is_in_one_page(access);
    }

    /// The refreshes up to `accepted` must have been done. Calls `observe(bus_usage)`.
    template <class Observe>
    [[gnu::always_inline]] slot serve(ps accepted, memory_cycle cycle, const page_segment& segment,
                                      Observe observe) {
        bank& target = banks_[has_banks ? map_.get_bank(segment.page) : 0];
        const bool writes = is_write(cycle);
        const ps ready = std::max(accepted, bus_free_);
        ps start = ready;
        bool is_hit = true;
        if (cycle == memory_cycle::transfer) {
            is_hit = false;
            target = {};
        } else if (cycle != memory_cycle::write_back) {
            is_hit = std::exchange(target.open_page, segment.page) == segment.page ||
                     (has_banks && !device_.has_pages);
            start += miss_time_ * !is_hit;
            if (has_packets && !is_hit && std::exchange(target.is_dirty, false)) start += device_.dirty_miss;
            if (has_banks && std::exchange(is_writing_, writes) != writes)
                start = std::max(start, bus_free_ + device_.turnaround);
        }
        if (has_packets) target.is_dirty |= writes;
        const bool is_packet = has_packets && cycle != memory_cycle::transfer;
        const ps lead = is_packet ? device_.burst_overhead + device_.latency[writes] : 0;
        const ps gap = is_packet ? device_.gap[writes] : 0;
        const ps data_end = start + lead + get_duration(cycle, segment);
        const ps end = free_ = bus_free_ = data_end + gap;
        observe(bus_usage{ready, start, end, lead + gap, is_hit});
        return {end, data_end + device_.extra_latency};
    }

private:
    static constexpr bool has_banks = Level >= page_mode_level::banked;
    static constexpr bool has_packets = Level >= page_mode_level::packet;

    struct bank {
        std::uint64_t open_page = never;
        bool is_dirty = false;
    };
    /// Rounds a count of bursts up to cycles with one multiplication. Exact while the words of the access
    /// times those of a cycle are below 2^40.
    struct cycle_cost {
        std::uint64_t cycles_per_burst;  ///< with `fraction_bits`
        std::uint64_t rounding;
        ps time;
    };
    static constexpr int fraction_bits = 40;

    cycle_cost get_cost(word words_per_cycle, ps time) const {
        constexpr std::uint64_t one = std::uint64_t{1} << fraction_bits;
        const std::uint64_t reciprocal = divide_up<std::uint64_t>(one, words_per_cycle);
        return {device_.burst_words * reciprocal, one - reciprocal, time};
    }
    cycle_cost get_cost(memory_cycle cycle) const {
        const word words = device_.lane_count * device_.words_per_cycle;
        switch (cycle) {
            case memory_cycle::write_back: return get_cost(words, device_.modify_cycle - device_.page_cycle);
            case memory_cycle::block_write:
                return get_cost(words * device_.block_columns, device_.page_cycle);
            case memory_cycle::transfer: return get_cost(~word{0}, device_.row_cycle);  // a whole page
            default: return get_cost(words, device_.page_cycle);
        }
    }

    [[gnu::always_inline]] ps get_duration(memory_cycle cycle, const page_segment& segment) const {
        const cycle_cost& cost = costs_[std::to_underlying(cycle)];
        return ((map_.count_bursts(segment) * cost.cycles_per_burst + cost.rounding) >> fraction_bits) *
               cost.time;
    }

    ps execute_refresh(ps time) override {
        if (device_.refresh_closes_pages)
            std::fill_n(banks_.begin(), has_banks ? device_.bank_count : 1, bank{});
        return std::max(time, bus_free_) + device_.refresh_cycle;
    }

    std::array<cycle_cost, 5> costs_;
    ps miss_time_;
    bool is_writing_ = false;
    std::array<bank, max_bank_count> banks_;
};

}  // namespace rastersim
