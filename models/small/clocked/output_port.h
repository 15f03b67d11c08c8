#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "models/core/component.h"

namespace rastersim {

/// Output pins, which nothing can hold up: the target of its blocking writes must not wait.
class output_port {
public:
    explicit output_port(const char* name) : socket(name) { payload_.set_write(); }

    tlm_utils::simple_initiator_socket<output_port> socket;

    /// The annotated delay gives `end`, the time at which the last byte has left.
    void send(ps end, std::uint64_t address, const void* data, word bytes) {
        payload_.set_address(address);
        payload_.set_data_ptr(static_cast<byte*>(const_cast<void*>(data)));
        payload_.set_data_length(bytes);
        payload_.set_streaming_width(bytes);
        payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        sc_core::sc_time delay = delay_until(end);
        socket->b_transport(payload_, delay);
    }

private:
    tlm::tlm_generic_payload payload_;
};

}  // namespace rastersim
