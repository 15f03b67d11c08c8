#pragma once

#include <functional>
#include <map>

#include "models/core/arbiter.h"
#include "models/core/memory_access.h"
#include "models/core/request_queue.h"
#include "models/core/simulation.h"

namespace rastersim {

/// Arbitrates for a user's initiator at a memory that blocks use too. Nothing is known of its next request,
/// so the blocks never run past an event of the kernel there.
class external_client : local_time {
public:
    /// Serves a request from `memory_access::accepted` on, and returns its completion time. If it returns
    /// `never`, it calls `complete` later.
    using server = std::function<ps(tlm::tlm_generic_payload&, memory_access&)>;

    external_client(tlm::tlm_target_socket<>& socket, arbiter& lines, server serve)
        : requests(socket), arbiter_(lines), index_(lines.join(*this)), serve_(std::move(serve)) {
        simulation::current().on(requests.get_arrival_event(), [this] {
            while (!requests.empty()) serve_next();
        });
    }

    void complete(tlm::tlm_generic_payload& payload, ps time) {
        if (const auto open = open_requests_.extract(&payload)) requests.complete(open.mapped(), time);
    }

    request_queue requests;

private:
    void serve_next() {
        const request_queue::request next = requests.pop();
        memory_access access;
        access.requested = next.time;
        access.useful_bytes = next.payload->get_data_length();
        now_ = std::max(next.time, kernel_time());
        access.accepted = access.free = arbiter_.acquire(index_);
        now_ = 0;
        const ps completion_time = serve_(*next.payload, access);
        arbiter_.release(std::max(access.free, access.accepted));
        if (!requests.accept(next, access.accepted)) return;
        if (completion_time != never) return requests.complete(next, completion_time);
        open_requests_[next.payload] = next;
    }

    arbiter& arbiter_;
    int index_;
    server serve_;
    std::map<tlm::tlm_generic_payload*, request_queue::request> open_requests_;
};

}  // namespace rastersim
