#include "models/core/request_queue.h"

namespace rastersim {

request_queue::request_queue(any_target_socket& socket)
    : socket_(socket.get_base_port()), responses_(socket) {}

tlm::tlm_sync_enum request_queue::nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                                  sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) {
        responses_.end_response(delay);
        return tlm::TLM_COMPLETED;
    }
    if (phase == tlm::BEGIN_REQ) {
        if (payload.has_mm()) payload.acquire();
        requests_.push_back({&payload, kernel_.after(delay), nullptr});
        arrived_.notify();
    }
    return tlm::TLM_ACCEPTED;
}

void request_queue::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    ps completion_time = never;
    requests_.push_back({&payload, kernel_.after(delay), &completion_time});
    arrived_.notify();
    while (completion_time == never) sc_core::wait(completed_);
    delay = kernel_.delay_until(completion_time);
}

request_queue::request request_queue::pop() {
    const request front = requests_.front();
    requests_.pop_front();
    return front;
}

bool request_queue::accept(const request& served, ps time) {
    if (served.is_blocking()) return true;
    tlm::tlm_phase phase = tlm::END_REQ;
    sc_core::sc_time delay = kernel_.delay_until(time);
    if (socket_->nb_transport_bw(*served.payload, phase, delay) != tlm::TLM_COMPLETED) return true;
    if (served.payload->has_mm()) served.payload->release();
    return false;
}

void request_queue::complete(const request& served, ps time) {
    if (!served.is_blocking()) return responses_.send(*served.payload, time);
    *served.completion_time = time;
    completed_.notify();
}

}  // namespace rastersim
