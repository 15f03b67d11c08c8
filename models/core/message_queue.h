#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/core/local_time.h"
#include "models/core/message.h"
#include "models/core/occupancy.h"
#include "models/core/ready_set.h"

namespace rastersim {

struct queue_spec {
    word capacity = 1;
    message_rules rules = {};
    const char* unit = "entries";
};

/// A queue behind a target socket, which stamps each push and pop. A message enters at the later of its offer
/// and the pop that freed its space. One that outweighs the whole queue enters when the queue is empty.
class message_queue : public tlm::tlm_fw_transport_if<> {
public:
    /// It is reported as "<stage>.<name>".
    message_queue(component* owner, const std::string& stage, const char* name, const queue_spec& spec);

    tlm::tlm_target_socket<> socket;
    /// Serves debug transport, which otherwise transfers nothing.
    std::function<unsigned(tlm::tlm_generic_payload&)> on_debug_transport;

    /// Once the level passes `high`, nothing enters until it has fallen to `low`.
    void set_water_marks(word high, word low);
    /// How often the high-water mark stopped the sender, up to the last message popped.
    std::uint64_t get_high_water_stalls() const { return at(popped_ - 1).high_water_stalls; }

    /// The level just before the kernel's time, however far the two ends have run ahead.
    word get_level() { return occupancy_.get_level_before(kernel_.now()); }

    /// This depends on process order, so no result may depend on it.
    bool empty() const { return popped_ == pushed_; }
    /// When the first message entered, and its size. The queue must not be empty.
    ps get_front_time() const { return at(popped_).entered; }
    word get_front_size() const { return at(popped_).size; }
    /// `time` is not before the message entered.
    message pop(ps time);
    /// Calls `on_push` once, when the next message enters.
    void await_push() { is_push_awaited_ = true; }
    void cancel_await() { is_push_awaited_ = false; }

    /// Each push sets `flag`.
    void set_ready_flag(ready_flag flag) { ready_flag_ = flag; }

    /// Null if it is the user's initiator.
    const block* get_sender() const { return sender_; }

protected:
    virtual void on_push() = 0;
    /// The process on whose local time messages are popped.
    void set_receiver(local_time* receiver) { receiver_ = receiver; }

private:
    struct entry {
        word tag;
        word weight;
        word size;
        word capacity;  ///< of `words`
        std::uint64_t high_water_stalls;
        ps entered;
        ps popped;
        std::unique_ptr<word[]> words;
    };

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) override { return false; }
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;

    bool try_push(tlm::tlm_generic_payload& payload, ps offered);
    bool try_reserve(word weight, ps offered);
    bool try_drain();
    void grow_ring();
    void block_sender(tlm::tlm_generic_payload& payload);
    void unblock_sender();
    void push_pending();
    void end_response(ps time);
    entry& at(std::uint64_t index) { return ring_[index & ring_mask_]; }
    const entry& at(std::uint64_t index) const { return ring_[index & ring_mask_]; }

    component& owner_;
    kernel_clock kernel_;
    message_rules rules_;
    block* sender_ = nullptr;
    local_time* sequential_sender_ = nullptr;
    local_time* receiver_ = nullptr;
    word capacity_;
    word high_water_ = ~word{0};
    word low_water_ = 0;

    // Entries from `freed_` to `popped_` are gone, but still take capacity at the time of the latest push.
    // The one before `popped_` is being read, so the ring always has a spare slot.
    std::vector<entry> ring_{2};
    std::uint64_t ring_mask_ = 1;
    std::uint64_t freed_ = 0;
    std::uint64_t popped_ = 0;
    std::uint64_t pushed_ = 0;
    word level_ = 0;
    bool is_draining_ = false;
    ps last_push_time_ = 0;
    ps space_time_ = 0;  ///< from when the next message fits
    std::uint64_t high_water_stalls_ = 0;

    tlm::tlm_generic_payload* pending_ = nullptr;
    ps pending_since_ = 0;
    bool is_response_open_ = false;
    std::uint64_t half_empty_index_ = 0;  ///< a value of `popped_`
    sc_core::sc_event space_freed_;
    bool is_push_awaited_ = false;
    ready_flag ready_flag_;
    sc_core::sc_event popped_event_;
    int blocking_sender_count_ = 0;
    occupancy occupancy_;
};

inline message message_queue::pop(ps time) {
    entry& front = at(popped_++);
    front.popped = time;
    occupancy_.pop(time, front.weight);
    const message result{front.tag, front.size, front.words.get(), front.weight};
    if (pending_ != nullptr) unblock_sender();
    if (blocking_sender_count_ > 0) [[unlikely]]
        popped_event_.notify();
    return result;
}

}  // namespace rastersim
