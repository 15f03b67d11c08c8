#include "models/core/message_queue.h"

#include <utility>

#include "models/core/block.h"
#include "models/core/simulation.h"

namespace rastersim {
namespace {

constexpr word long_message_words = 256;

}  // namespace

message_queue::message_queue(component* owner, const std::string& stage, const char* name,
                             const queue_spec& spec)
    : socket(name),
      owner_(*owner),
      rules_(spec.rules),
      capacity_(spec.capacity),
      occupancy_(owner, stage, name, spec.capacity, spec.unit) {
    socket.bind(*this);
    simulation::current().on(space_freed_, [this] { push_pending(); });
}

void message_queue::set_water_marks(word high, word low) {
    high_water_ = high;
    low_water_ = std::min(low, high);
}

/// Once the level has passed the high-water mark, waits for the low one.
bool message_queue::try_drain() {
    while (level_ > high_water_ && !is_draining_) {
        if (freed_ == popped_) return false;
        if (at(freed_).popped > last_push_time_) {
            is_draining_ = true;
            ++high_water_stalls_;
        } else {
            level_ -= at(freed_++).weight;
        }
    }
    while (is_draining_) {
        if (freed_ == popped_) return false;
        space_time_ = std::max(space_time_, at(freed_).popped);
        level_ -= at(freed_++).weight;
        is_draining_ = level_ > low_water_;
    }
    return true;
}

/// Moves `space_time_` to when the message fits. False if that depends on a pop that has not been made yet.
[[gnu::always_inline]] inline bool message_queue::try_reserve(word weight, ps offered) {
    if ((level_ > high_water_ || is_draining_) && !try_drain()) return false;
    space_time_ = std::max(space_time_, offered);
    while (level_ + weight > capacity_ && level_ > 0) {
        if (freed_ == popped_) return false;
        const entry& gone = at(freed_++);
        space_time_ = std::max(space_time_, gone.popped);
        level_ -= gone.weight;
    }
    if (pushed_ - freed_ >= ring_mask_) [[unlikely]] {
        if (freed_ != popped_ && at(freed_).popped <= space_time_) {
            level_ -= at(freed_++).weight;
        } else {
            grow_ring();
        }
    }
    return true;
}

[[gnu::always_inline]] inline bool message_queue::try_push(tlm::tlm_generic_payload& payload, ps offered) {
    const word weight = get_weight(payload);
    if (!try_reserve(weight, offered)) return false;
    last_push_time_ = space_time_;
    entry& added = at(pushed_++);
    added.tag = static_cast<word>(payload.get_address());
    added.weight = weight;
    added.size = payload.get_data_length() / sizeof(word);
    added.high_water_stalls = high_water_stalls_;
    added.entered = last_push_time_;
    level_ += weight;
    occupancy_.push(last_push_time_, weight);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (added.size >= long_message_words) [[unlikely]] {
        // The buffer that was read last is probably still in the host's cache.
        entry& finished = at(popped_ - 2);
        std::swap(added.words, finished.words);
        std::swap(added.capacity, finished.capacity);
    }
    if (added.size > added.capacity) [[unlikely]]
        added.words = std::make_unique_for_overwrite<word[]>(added.capacity = added.size);
    if (added.size > 0) std::memcpy(added.words.get(), payload.get_data_ptr(), added.size * sizeof(word));
    ready_flag_.set();
    if (is_push_awaited_) [[unlikely]] {
        is_push_awaited_ = false;
        on_push();
    }
    return true;
}

tlm::tlm_sync_enum message_queue::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                  sc_core::sc_time& delay) {
    const ps offered = kernel_.after(delay);
    if (phase != tlm::BEGIN_REQ) [[unlikely]] {
        if (phase != tlm::END_RESP) return tlm::TLM_ACCEPTED;
        end_response(offered);
        if (pending_ != nullptr) space_freed_.notify(sc_core::SC_ZERO_TIME);
        return tlm::TLM_COMPLETED;
    }
    if (!validate_message(payload, rules_)) return tlm::TLM_COMPLETED;
    if (!is_response_open_ && try_push(payload, offered)) {
        delay = kernel_.delay_until(last_push_time_);
        return tlm::TLM_COMPLETED;
    }
    if (payload.has_mm()) payload.acquire();
    block_sender(payload);
    pending_since_ = offered;
    half_empty_index_ = (popped_ + pushed_) / 2;
    return tlm::TLM_ACCEPTED;
}

void message_queue::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    if (!validate_message(payload, rules_)) return;
    const ps offered = kernel_.after(delay);
    ++blocking_sender_count_;
    while (!try_push(payload, std::max(offered, kernel_.now()))) sc_core::wait(popped_event_);
    --blocking_sender_count_;
    delay = kernel_.delay_until(last_push_time_);
}

unsigned message_queue::transport_dbg(tlm::tlm_generic_payload& payload) {
    handshake* const connection = payload.get_extension<handshake>();
    if (connection == nullptr) return on_debug_transport ? on_debug_transport(payload) : 0;
    sender_ = connection->initiator;
    sequential_sender_ = sender_ != nullptr && sender_->is_sequential() ? sender_ : nullptr;
    connection->receiver = &owner_;
    return 0;
}

void message_queue::block_sender(tlm::tlm_generic_payload& payload) {
    pending_ = &payload;
    if (sequential_sender_ != nullptr && !is_response_open_) sequential_sender_->depend_on(receiver_);
}

void message_queue::unblock_sender() {
    if (sequential_sender_ != nullptr) sequential_sender_->depend_on(nullptr);
    if (receiver_ != nullptr) receiver_->invalidate_bounds();
    // A sender that is woken for each free slot costs a thread switch for each message.
    popped_ >= half_empty_index_ ? push_pending() : space_freed_.notify(sc_core::SC_ZERO_TIME);
}

void message_queue::push_pending() {
    if (pending_ == nullptr || is_response_open_) return;
    tlm::tlm_generic_payload& payload = *std::exchange(pending_, nullptr);
    if (!try_push(payload, std::max(pending_since_, kernel_.now()))) return block_sender(payload);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay = kernel_.delay_until(last_push_time_);
    is_response_open_ = true;
    if (socket->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED)
        end_response(kernel_.after(delay));
    if (payload.has_mm()) payload.release();
}

void message_queue::end_response(ps time) {
    is_response_open_ = false;
    space_time_ = std::max(space_time_, time);
}

void message_queue::grow_ring() {
    std::vector<entry> larger(2 * ring_.size());
    for (std::uint64_t i = pushed_ - ring_.size(); i != pushed_; ++i)
        larger[i & (larger.size() - 1)] = std::move(at(i));
    ring_ = std::move(larger);
    ring_mask_ = ring_.size() - 1;
}

}  // namespace rastersim
