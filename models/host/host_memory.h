#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>

#include "models/core/component.h"
#include "models/memory/storage.h"

namespace rastersim {

/// The part of the host's memory that holds the lists of a binner on the host. It takes no time: the CPU's
/// clocks for binning include its accesses.
class host_memory : public component {
public:
    host_memory(const sc_core::sc_module_name& name, std::uint64_t bytes)
        : component(name, "host_memory"), contents_(bytes) {
        socket.register_nb_transport_fw(this, &host_memory::serve);
    }
    const char* kind() const override { return "host_memory"; }

    tlm_utils::multi_passthrough_target_socket<host_memory> socket{"socket"};

private:
    tlm::tlm_sync_enum serve(int /*client*/, tlm::tlm_generic_payload& payload, tlm::tlm_phase&,
                             sc_core::sc_time&) {
        const word bytes = payload.get_data_length();
        const bool is_valid = contents_.holds(payload.get_address(), bytes);
        payload.set_response_status(is_valid ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
        if (is_valid && payload.is_write())
            std::copy_n(payload.get_data_ptr(), bytes, contents_.data() + payload.get_address());
        if (is_valid && payload.is_read())
            std::copy_n(contents_.data() + payload.get_address(), bytes, payload.get_data_ptr());
        return tlm::TLM_COMPLETED;
    }

    storage contents_;
};

}  // namespace rastersim
