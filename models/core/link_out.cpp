#include <format>

#include "models/core/link.h"

namespace rastersim {

link_out::link_out(block* owner, const char* name)
    : socket(name),
      owner_(*owner),
      waiting_probe_(owner, name + std::string("_waiting"), 1),
      accepted_probe_(owner, name + std::string("_accepted"), 8),
      tag_probe_(owner, name + std::string("_tag"), 16) {
    socket.bind(*this);
    owner_.add_port(*this);
    payload_.set_write();
    payload_.set_mm(this);
    payload_.acquire();
}

void link_out::connect() {
    handshake connection;
    connection.initiator = &owner_;
    connection.send(socket);
    if (connection.receiver != nullptr) receiver_ = connection.receiver;
}

void link_out::start() {
    target_ = socket.operator->();
    is_traced_ = waiting_probe_.recording() || accepted_probe_.recording() || tag_probe_.recording();
}

void link_out::send(word tag, const void* words, word size, word weight) {
    const word bytes = size == 0 ? 1 : size * sizeof(word);
    payload_.set_address(tag);
    payload_.set_data_ptr(static_cast<byte*>(size == 0 ? &no_words_ : const_cast<void*>(words)));
    payload_.set_data_length(bytes);
    payload_.set_streaming_width(bytes);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    payload_.weight.units = weight;

    owner_.synchronize_if_due();
    owner_.invalidate_bounds();
    if (target_ == nullptr) [[unlikely]]
        start();
    if (is_traced_) [[unlikely]] {
        waiting_probe_.set(owner_.now(), 1);
        tag_probe_.set(owner_.now(), tag & 0xffff);
    }
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay = kernel_.delay_until(owner_.now());
    const tlm::tlm_sync_enum status = target_->nb_transport_fw(payload_, phase, delay);
    const ps accepted =
        status == tlm::TLM_COMPLETED ? kernel_.after(delay) : await_response(status, phase, delay);
    if (!payload_.is_response_ok()) [[unlikely]]
        throw_error_response();
    owner_.stall_until(accepted, stage_state::blocked);
    if (is_traced_) [[unlikely]] {
        waiting_probe_.set(owner_.now(), 0);
        accepted_probe_.set(owner_.now(), ++sent_count_ & 0xff);
    }
}

void link_out::throw_error_response() const {
    throw std::runtime_error(std::format("{}: {} for the message with tag {} and {} bytes", socket.name(),
                                         payload_.get_response_string(), payload_.get_address(),
                                         payload_.get_data_length()));
}

ps link_out::await_response(tlm::tlm_sync_enum status, const tlm::tlm_phase& phase, sc_core::sc_time delay) {
    if (status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
        const ps response_time = kernel_.after(delay);
        tlm::tlm_phase end = tlm::END_RESP;
        socket->nb_transport_fw(payload_, end, delay);
        return response_time;
    }
    for (response_time_ = never; response_time_ == never;)
        owner_.suspend(responded_, stage_state::blocked, *receiver_);
    return response_time_;
}

tlm::tlm_sync_enum link_out::nb_transport_bw(tlm::tlm_generic_payload&, tlm::tlm_phase& phase,
                                             sc_core::sc_time& delay) {
    if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    response_time_ = kernel_.after(delay);
    responded_.notify();
    return tlm::TLM_COMPLETED;
}

}  // namespace rastersim
