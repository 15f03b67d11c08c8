// Blocking transport for a thread that keeps no local time.
#pragma once

#include <string>
#include <tlm>

#include "models/core/units.h"

namespace rastersim {

/// Returns once the kernel has reached the access's completion.
template <class Socket>
tlm::tlm_response_status transport_and_wait(Socket& socket, tlm::tlm_command command, std::uint64_t address,
                                            void* data, word bytes) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(static_cast<byte*>(data));
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
    return payload.get_response_status();
}

/// Such as "TLM_ADDRESS_ERROR_RESPONSE".
inline std::string get_status_name(tlm::tlm_response_status status) {
    tlm::tlm_generic_payload payload;
    payload.set_response_status(status);
    return payload.get_response_string();
}

}  // namespace rastersim
