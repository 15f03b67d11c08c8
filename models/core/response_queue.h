#pragma once

#include <deque>
#include <tlm>

#include "models/core/kernel_time.h"
#include "models/core/wiring.h"

namespace rastersim {

/// Sends a target's BEGIN_RESP phases one at a time, as the base protocol requires.
class response_queue {
public:
    explicit response_queue(any_target_socket& socket);

    /// Releases the payload, which the target has acquired, when its response has ended.
    void send(tlm::tlm_generic_payload& payload, ps time);
    /// For END_RESP on the forward path.
    void end_response(const sc_core::sc_time& delay);

private:
    struct response {
        tlm::tlm_generic_payload* payload;
        ps time;
    };

    void begin_response(const response& next);
    void close_response(const sc_core::sc_time& delay);

    sc_core::sc_port_b<tlm::tlm_bw_transport_if<>>& socket_;
    kernel_clock kernel_;
    std::deque<response> waiting_;
    tlm::tlm_generic_payload* open_response_ = nullptr;
    ps last_response_end_ = 0;
    sc_core::sc_event response_ended_;
};

}  // namespace rastersim
