#include "models/memory/memory_probes.h"

#include <utility>

namespace rastersim {
namespace {

// The values of the activity probe: idle, each memory_cycle, then these.
constexpr int refresh_activity = std::to_underlying(memory_cycle::transfer) + 2;
constexpr int open_page_activity = refresh_activity + 1;

}  // namespace

memory_probes::memory_probes(component* owner, const memory_device& device)
    : word_bytes_(device.word_bytes),
      lane_count_(device.lane_count),
      activity_(owner, "activity", 3, "idle read write modify block_write transfer refresh open_page"),
      client_(owner, "client", 9),
      address_(owner, "address", 36),
      page_(owner, "page", 32),
      lanes_(owner, "banks", static_cast<int>(device.lane_count)) {}

void memory_probes::show_activity(ps from, ps until, int activity) {
    activity_.set(from, activity);
    activity_.set(until, 0);
}

void memory_probes::show_refresh(ps from, ps until) {
    show_activity(from, until, refresh_activity);
}

void memory_probes::show_transfer(memory_cycle cycle, const page_segment& segment, const bus_usage& usage) {
    const std::uint64_t first = segment.address / word_bytes_;
    const std::uint64_t last = (segment.address + segment.bytes - 1) / word_bytes_;
    std::uint64_t lanes = 0;
    for (std::uint64_t i = first; i <= last && i < first + lane_count_; ++i)
        lanes |= std::uint64_t{1} << (i % lane_count_);
    if (usage.start > usage.ready) show_activity(usage.ready, usage.start, open_page_activity);
    show_activity(usage.start, usage.end, std::to_underlying(cycle) + 1);
    address_.set(usage.start, segment.address);
    page_.set(usage.start, segment.page);
    lanes_.set(usage.start, lanes);
    lanes_.set(usage.end, 0);
}

}  // namespace rastersim
