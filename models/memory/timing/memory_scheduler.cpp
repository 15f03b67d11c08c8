#include "models/memory/timing/memory_scheduler.h"

namespace rastersim {

void memory_scheduler::refresh_until(ps time) {
    while (next_refresh_ <= time) {
        const ps undelayed_end = next_refresh_ + device_.refresh_cycle;
        refresh();
        if (bus_free_ != undelayed_end || next_refresh_ > time || on_refresh) continue;
        // The memory is idle, so all but the last of the remaining refreshes only need counting.
        const std::uint64_t count = (time - next_refresh_) / device_.refresh_interval;
        refresh_count_ += count;
        refresh_time_ += count * device_.refresh_cycle;
        next_refresh_ += count * device_.refresh_interval;
    }
}

void memory_scheduler::refresh() {
    const ps start = std::max(next_refresh_, bus_free_);
    bus_free_ = std::max(start, execute_refresh(next_refresh_));
    next_refresh_ += device_.refresh_interval;
    ++refresh_count_;
    refresh_time_ += bus_free_ - start;
    if (on_refresh) on_refresh(start, bus_free_);
}

}  // namespace rastersim
