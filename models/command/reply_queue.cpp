#include "models/command/reply_queue.h"

#include <format>

#include "models/core/message.h"
#include "models/core/spawn.h"
#include "models/protocol/command_table.h"
#include "models/protocol/message_table.h"

namespace rastersim {

reply_queue::reply_queue(component* owner, interrupt_unit& interrupts, word capacity_words)
    : interrupts_(interrupts), capacity_words_(capacity_words), fence_probe_(owner, "fence", 32) {
    from_raster.register_nb_transport_fw(this, &reply_queue::accept_reply, 0);
    from_geometry.register_nb_transport_fw(this, &reply_queue::accept_reply, 1);
    spawn_method([this] { retire_due(); }, &due_);
}

void reply_queue::expect_reply(op code, purpose use, word fence_value) {
    incomplete_[is_geometry_command(code)].push_back(&pending_.emplace_back(code, use, fence_value));
}

tlm::tlm_sync_enum reply_queue::accept_reply(int is_from_geometry, tlm::tlm_generic_payload& payload,
                                             tlm::tlm_phase&, sc_core::sc_time& delay) {
    if (!validate_message(payload, get_message_rules(links::to_host))) return tlm::TLM_COMPLETED;
    std::deque<pending_reply*>& incomplete = incomplete_[is_from_geometry];
    payload.set_response_status(incomplete.empty() ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE);
    if (incomplete.empty()) return tlm::TLM_COMPLETED;

    pending_reply& reply = *incomplete.front();
    reply.words.append_range(std::span(reinterpret_cast<const word*>(payload.get_data_ptr()),
                                       payload.get_data_length() / sizeof(word)));
    if (payload.get_address() == tag_of(op::reply)) {
        reply.time = kernel_clock().after(delay);
        incomplete.pop_front();
        due_.notify(delay);
    }
    return tlm::TLM_COMPLETED;
}

void reply_queue::retire_due() {
    for (; !pending_.empty() && pending_.front().time <= kernel_time(); pending_.pop_front()) {
        const pending_reply& reply = pending_.front();
        if (reply.use == purpose::readback) store_reply(reply);
        if (reply.use == purpose::fence) {
            fence_ = reply.fence_value;
            fence_probe_.set(kernel_time(), fence_);
            interrupts_.raise(interrupt_source::fence);
        }
        retired_.notify();
    }
    if (!pending_.empty() && pending_.front().time != never) due_.notify(delay_until(pending_.front().time));
}

void reply_queue::store_reply(const pending_reply& reply) {
    if (readback_.size() + 1 + reply.words.size() > capacity_words_) {
        return interrupts_.raise_error(
            port_error::readback_overflow, make_header(reply.code, 0),
            std::format(
                "{}: a reply of 1 + {} words does not fit the read-back queue, which holds {} of {} words",
                find_command(reply.code)->name, reply.words.size(), readback_.size(), capacity_words_));
    }
    readback_.push_back(static_cast<word>(reply.words.size()));
    readback_.append_range(reply.words);
    interrupts_.raise(interrupt_source::readback);
}

word reply_queue::pop_word() {
    const word front = readback_.front();
    readback_.pop_front();
    return front;
}

}  // namespace rastersim
