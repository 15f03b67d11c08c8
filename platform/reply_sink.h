#pragma once

#include <tlm_utils/passthrough_target_socket.h>

namespace rastersim {

/// Drops the replies of a board that has no host.
class reply_sink : public sc_core::sc_module {
public:
    explicit reply_sink(const sc_core::sc_module_name& name) : sc_module(name) {
        for (auto* socket : {&raster_replies, &geometry_replies})
            socket->register_nb_transport_fw(this, &reply_sink::drop);
    }

    tlm_utils::passthrough_target_socket_optional<reply_sink> raster_replies{"raster_replies"};
    tlm_utils::passthrough_target_socket_optional<reply_sink> geometry_replies{"geometry_replies"};

private:
    tlm::tlm_sync_enum drop(tlm::tlm_generic_payload& payload, tlm::tlm_phase&, sc_core::sc_time&) {
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        return tlm::TLM_COMPLETED;
    }
};

}  // namespace rastersim
