#include "models/core/link.h"
#include "models/core/simulation.h"

namespace rastersim {

link_in::link_in(block* owner, const char* name, const queue_spec& spec)
    : message_queue(owner, owner->basename(), name, spec), owner_(*owner) {
    set_receiver(owner);
    owner_.cached_bounds_.push_back(&silent_until_);
}

message link_in::receive(stage_state cause) {
    while (empty()) [[unlikely]]
        await_message(cause, never, never);
    owner_.stall_until(get_front_time(), cause);
    const message received = pop(owner_.now());
    ++received_count_ % max_unmerged_stamps == 0 ? owner_.synchronize() : owner_.synchronize_if_due();
    return received;
}

void link_in::await_message_before(ps deadline, stage_state cause) {
    const bool has_bound = get_sender() != nullptr && !simulation::current().lockstep;
    // A block that an arbiter has woken early will probably be woken so again, within this delta cycle.
    for (ps timeout = is_woken_early_ ? kernel_time() : deadline;; timeout = deadline) {
        if (has_bound) silent_until_ = get_sender()->get_earliest_action(owner_);
        const ps kernel = kernel_time();
        if (!empty() || std::max(silent_until_, kernel) >= deadline) {
            is_woken_early_ = has_bound && empty() && kernel < deadline;
            return;
        }
        await_message(cause, deadline, timeout);
    }
}

void link_in::await_message(stage_state cause, ps deadline, ps timeout) {
    await_push();
    owner_.depend_on(get_sender(), deadline);
    owner_.deadline_event_ = &pushed_event_;
    if (get_sender() != nullptr)
        owner_.suspend(pushed_event_, cause, *get_sender(), timeout);
    else
        owner_.suspend_for_user(pushed_event_, cause, socket, timeout);
    owner_.depend_on(nullptr);
    cancel_await();
}

void link_in::on_push() {
    owner_.depend_on(nullptr);
    pushed_event_.notify();
}

}  // namespace rastersim
