#include "models/core/delta_barrier.h"

#include <algorithm>

#include "models/core/spawn.h"

namespace rastersim {

delta_barrier::delta_barrier() {
    spawn_method([this] { release_first(); }, &has_waiters_);
}

void delta_barrier::wait(int rank) {
    if (waiters_.empty() && !sc_core::sc_pending_activity_at_current_time()) return;
    if (spare_events_.empty()) spare_events_.push_back(std::make_unique<sc_core::sc_event>());
    std::unique_ptr<sc_core::sc_event> released = std::move(spare_events_.back());
    spare_events_.pop_back();
    waiters_.push_back({rank, released.get()});
    has_waiters_.notify(sc_core::SC_ZERO_TIME);
    sc_core::wait(*released);
    spare_events_.push_back(std::move(released));
}

void delta_barrier::release_first() {
    if (!waiters_.empty() && !sc_core::sc_pending_activity_at_current_time()) {
        const auto first = std::ranges::min_element(waiters_, {}, &waiter::rank);
        first->released->notify();
        waiters_.erase(first);
    }
    if (!waiters_.empty()) has_waiters_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace rastersim
