#pragma once

#include <deque>
#include <tlm>

#include "models/core/response_queue.h"

namespace rastersim {

/// Hands the blocking and non-blocking requests of a user's initiator to a thread, in the order of the calls,
/// and carries out the base protocol for their responses.
class request_queue {
public:
    struct request {
        tlm::tlm_generic_payload* payload;
        ps time;
        ps* completion_time;  ///< null for a non-blocking request

        bool is_blocking() const { return completion_time != nullptr; }
    };

    explicit request_queue(any_target_socket& socket);

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay);
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

    bool empty() const { return requests_.empty(); }
    const sc_core::sc_event& get_arrival_event() const { return arrived_; }
    request pop();
    /// The payload's status has been set. Neither time is before the kernel's.
    void respond(const request& served, ps acceptance_time, ps completion_time) {
        if (accept(served, acceptance_time)) complete(served, completion_time);
    }
    /// The two halves of `respond`. `accept` returns false if the initiator has ended the transaction.
    bool accept(const request& served, ps time);
    void complete(const request& served, ps time);

private:
    sc_core::sc_port_b<tlm::tlm_bw_transport_if<>>& socket_;
    kernel_clock kernel_;
    std::deque<request> requests_;
    response_queue responses_;
    sc_core::sc_event arrived_;
    sc_core::sc_event completed_;
};

}  // namespace rastersim
