#include "models/core/readable_queue.h"

#include <utility>

namespace rastersim {

readable_queue::readable_queue(component* owner, const std::string& stage, const char* name,
                               const queue_spec& spec)
    : message_queue(owner, stage, name, spec) {
    output.register_nb_transport_fw(this, &readable_queue::take_read);
    output.register_transport_dbg(this, &readable_queue::take_handshake);
}

/// Returns the delay until the response.
inline sc_core::sc_time readable_queue::serve_read(tlm::tlm_generic_payload& payload, ps request_time) {
    message_header& header = *find_header(payload);
    const ps time = std::max(request_time, get_front_time());
    header.size = get_front_size();
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (header.size * sizeof(word) <= payload.get_data_length()) {
        const message front = pop(time);
        header.tag = front.tag;
        header.weight = front.weight;
        std::copy_n(front.words, front.size, reinterpret_cast<word*>(payload.get_data_ptr()));
        if (front.tag == observed_tag_) [[unlikely]]
            on_observed_pop_();
    }
    return clock_.delay_until(time);
}

tlm::tlm_sync_enum readable_queue::take_read(tlm::tlm_generic_payload& payload, tlm::tlm_phase&,
                                             sc_core::sc_time& delay) {
    if (!empty()) {
        delay = serve_read(payload, clock_.after(delay));
        return tlm::TLM_COMPLETED;
    }
    open_read_ = &payload;
    open_read_time_ = clock_.after(delay);
    await_push();
    return tlm::TLM_ACCEPTED;
}

void readable_queue::on_push() {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay = serve_read(*open_read_, open_read_time_);
    output->nb_transport_bw(*std::exchange(open_read_, nullptr), phase, delay);
}

unsigned readable_queue::take_handshake(tlm::tlm_generic_payload& payload) {
    if (handshake* const connection = payload.get_extension<handshake>()) {
        connection->queue = this;
        set_receiver(connection->initiator);
    }
    return 0;
}

}  // namespace rastersim
