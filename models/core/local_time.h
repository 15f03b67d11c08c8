#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "models/core/kernel_time.h"
#include "models/core/run_record.h"

namespace rastersim {

/// The order in which an arbiter serves the clients that wait. A display has its own priority only under the
/// policy `display_first`, and `normal` otherwise.
enum class request_priority { highest, display, high, normal, low };

/// The time of one process, which may run ahead of the kernel's. Links and arbiters derive from it a lower
/// bound on the process's next action. Bounds spare others a wait for the kernel, and change no result.
class local_time {
public:
    virtual ~local_time() = default;

    ps now() const { return now_; }

    /// Waits for `event`, or until kernel time `deadline`. The watchdog reports `peer` as what is awaited.
    virtual void suspend(const sc_core::sc_event& event, stage_state cause, const sc_core::sc_object& peer,
                         ps deadline = never);
    /// Whether it has events of its own for ever, as a display does. It then proves no progress.
    virtual bool is_free_running() const { return false; }
    /// Whether it does nothing else while it waits for a link.
    virtual bool is_sequential() const { return false; }
    virtual request_priority get_priority() const {
        return is_free_running() ? request_priority::display : request_priority::normal;
    }

protected:
    ps now_ = 0;
    /// If not null, the thread that runs the process is sensitive to this event alone. A wait for static
    /// sensitivity costs least.
    sc_core::sc_event* thread_event_ = nullptr;

private:
    friend class arbiter;
    friend class link_in;
    friend class link_out;
    friend class memory_port;
    friend class message_queue;
    friend class message_reader;

    /// Processes in a deadlock wait for each other in a cycle.
    static constexpr int max_chain_length = 12;

    /// The bounds hold until `observer` sends a message, or receives one whose sender is blocked.
    ps get_earliest_action(const local_time& observer, int chain_length = max_chain_length) const {
        if (this == &observer) {
            has_provisional_bounds_ = true;
            return never;
        }
        if (peer_ == nullptr || chain_length == 0) return now_;
        return std::max(now_, std::min(deadline_, peer_->get_earliest_action(observer, chain_length - 1)));
    }
    ps get_earliest_request(const local_time& observer) const {
        return std::max(no_request_before_,
                        deadline_ <= no_request_before_ ? now_ : get_earliest_action(observer));
    }
    /// Ends a wait for a message whose deadline is not after `time`, if no message can come before that.
    bool wake_if_due(ps time) {
        if (deadline_ > time || peer_ == nullptr || peer_->get_earliest_action(*this) < deadline_)
            return false;
        deadline_event_->notify();
        return true;
    }
    void invalidate_bounds() {
        if (!std::exchange(has_provisional_bounds_, false)) return;
        for (ps* bound : cached_bounds_) *bound = 0;
    }
    /// Until this is called with null, the process does nothing before `peer` acts or `deadline` comes.
    void depend_on(const local_time* peer, ps deadline = never) {
        peer_ = peer;
        deadline_ = deadline;
    }

    const local_time* peer_ = nullptr;
    ps deadline_ = never;
    sc_core::sc_event* deadline_event_ = nullptr;  ///< that a wait with a deadline is for
    ps no_request_before_ = 0;
    mutable bool has_provisional_bounds_ = false;  ///< some assume that this process wakes no other
    std::vector<ps*> cached_bounds_;               ///< on other processes, kept by this one's ports
};

inline void local_time::suspend(const sc_core::sc_event& event, stage_state, const sc_core::sc_object&,
                                ps deadline) {
    deadline == never ? sc_core::wait(event) : sc_core::wait(delay_until(deadline), event);
}

}  // namespace rastersim
