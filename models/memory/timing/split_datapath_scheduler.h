#pragma once

#include "models/memory/timing/page_mode_scheduler.h"

namespace rastersim {

enum class datapath_half { first, second, both };

/// A page-mode memory whose data lines form two halves, each with its own address lines and open pages. It
/// accepts a request once the one before it has started, so the halves work at the same time.
class split_datapath_scheduler final : public memory_scheduler {
public:
    /// `device.lane_count` is even.
    explicit split_datapath_scheduler(const memory_device& device)
        : memory_scheduler(device),
          halves_{half_scheduler(get_half(device)), half_scheduler(get_half(device))} {}

    /// For the accesses that follow.
    void select_half(datapath_half half) { half_ = half; }
    bool is_one_segment(const page_segment& access) const { return map_.is_one_segment(access); }

    /// Reports only the time by which the access extends the memory's use, so that overlap counts once.
    template <class Observe>
    [[gnu::always_inline]] slot serve(ps accepted, memory_cycle cycle, const page_segment& segment,
                                      Observe observe) {
        auto [last, done] = half_ != datapath_half::both
                                ? serve_half(halves_[std::to_underlying(half_)], accepted, cycle, segment)
                                : serve_both(accepted, cycle, segment);
        free_ = last.ready;
        last.ready = std::max(last.ready, bus_free_);
        last.start = std::max(last.start, bus_free_);
        last.end = std::max(last.end, bus_free_);
        last.overhead = std::min(last.overhead, last.end - last.start);
        bus_free_ = last.end;
        observe(last);
        return {free_, done};
    }

private:
    using half_scheduler = page_mode_scheduler<page_mode_level::packet>;

    struct half_result {
        bus_usage usage;
        ps done;
    };

    [[gnu::always_inline]] static half_result serve_half(half_scheduler& half, ps accepted,
                                                         memory_cycle cycle, const page_segment& segment) {
        half_result result{};
        const auto keep_usage = [&](const bus_usage& usage) { result.usage = usage; };
        result.done = half.serve(accepted, cycle, segment, keep_usage).done;
        return result;
    }
    [[gnu::noinline]] half_result serve_both(ps accepted, memory_cycle cycle, page_segment segment) {
        segment.bytes = static_cast<word>((segment.offset + segment.bytes + 1) / 2 - segment.offset / 2);
        segment.offset /= 2;
        accepted = std::max({accepted, halves_[0].drain(), halves_[1].drain()});
        const half_result first = serve_half(halves_[0], accepted, cycle, segment);
        const half_result second = serve_half(halves_[1], accepted, cycle, segment);
        return {second.usage.end >= first.usage.end ? second.usage : first.usage,
                std::max(first.done, second.done)};
    }

    static memory_device get_half(memory_device device) {
        device.lane_count /= 2;
        device.page_words *= 2;
        return device;
    }

    ps execute_refresh(ps time) override {
        for (half_scheduler& half : halves_) half.advance_to(time);
        return std::max(halves_[0].drain(), halves_[1].drain());
    }

    std::array<half_scheduler, 2> halves_;
    datapath_half half_ = datapath_half::both;
};

}  // namespace rastersim
