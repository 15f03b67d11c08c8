#include "models/core/response_queue.h"

#include <algorithm>
#include <utility>

#include "models/core/simulation.h"

namespace rastersim {

response_queue::response_queue(any_target_socket& socket) : socket_(socket.get_base_port()) {
    simulation::current().on(response_ended_, [this] {
        while (open_response_ == nullptr && !waiting_.empty()) {
            const response next = waiting_.front();
            waiting_.pop_front();
            begin_response(next);
        }
    });
}

void response_queue::send(tlm::tlm_generic_payload& payload, ps time) {
    if (open_response_ == nullptr && waiting_.empty()) return begin_response({&payload, time});
    waiting_.push_back({&payload, time});
}

void response_queue::end_response(const sc_core::sc_time& delay) {
    close_response(delay);
    response_ended_.notify();
}

void response_queue::begin_response(const response& next) {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    sc_core::sc_time delay = kernel_.delay_until(std::max({next.time, last_response_end_, kernel_.now()}));
    open_response_ = next.payload;
    if (socket_->nb_transport_bw(*next.payload, phase, delay) != tlm::TLM_ACCEPTED) close_response(delay);
}

void response_queue::close_response(const sc_core::sc_time& delay) {
    last_response_end_ = kernel_.after(delay);
    tlm::tlm_generic_payload* const payload = std::exchange(open_response_, nullptr);
    if (payload != nullptr && payload->has_mm()) payload->release();
}

}  // namespace rastersim
