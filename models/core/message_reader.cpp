#include "models/core/message_reader.h"

namespace rastersim {

message_reader::message_reader(block* owner, const char* name) : socket(name), owner_(*owner) {
    socket.bind(*this);
    owner_.add_port(*this);
    payload_.set_read();
    payload_.set_mm(this);
    payload_.acquire();
}

void message_reader::connect() {
    handshake connection;
    connection.initiator = &owner_;
    connection.send(socket);
    queue_ = connection.queue;
    target_ = socket.operator->();
}

message message_reader::receive() {
    const message_header& header = payload_.header;
    for (;; buffer_.resize(header.size)) {
        const auto bytes = static_cast<word>(buffer_.size() * sizeof(word));
        payload_.set_data_ptr(reinterpret_cast<byte*>(buffer_.data()));
        payload_.set_data_length(bytes);
        payload_.set_streaming_width(bytes);
        payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_core::sc_time delay = kernel_.delay_until(owner_.now());
        const bool is_complete = target_->nb_transport_fw(payload_, phase, delay) == tlm::TLM_COMPLETED;
        owner_.stall_until(is_complete ? kernel_.after(delay) : await_response(), stage_state::starved);
        if (header.size <= buffer_.size()) [[likely]]
            break;
    }
    ++received_count_ % max_unmerged_stamps == 0 ? owner_.synchronize() : owner_.synchronize_if_due();
    return {header.tag, header.size, buffer_.data(), header.weight};
}

ps message_reader::await_response() {
    const block* const sender = queue_->get_sender();
    owner_.depend_on(sender);
    for (response_time_ = never; response_time_ == never;) {
        if (sender != nullptr)
            owner_.suspend(responded_, stage_state::starved, *sender);
        else
            owner_.suspend_for_user(responded_, stage_state::starved, queue_->socket);
    }
    return response_time_;
}

tlm::tlm_sync_enum message_reader::nb_transport_bw(tlm::tlm_generic_payload&, tlm::tlm_phase&,
                                                   sc_core::sc_time& delay) {
    owner_.depend_on(nullptr);
    response_time_ = kernel_.after(delay);
    responded_.notify();
    return tlm::TLM_COMPLETED;
}

}  // namespace rastersim
