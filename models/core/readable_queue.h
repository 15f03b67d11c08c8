#pragma once

#include <tlm_utils/passthrough_target_socket.h>

#include "models/core/message_reader.h"

namespace rastersim {

/// A queue that a message_reader empties through a second socket.
class readable_queue final : public message_queue {
public:
    readable_queue(component* owner, const std::string& stage, const char* name, const queue_spec& spec);

    tlm_utils::passthrough_target_socket<readable_queue> output{"output"};

    /// Calls `action` whenever a message with that tag has been popped.
    void on_pop(word tag, std::function<void()> action) {
        observed_tag_ = tag;
        on_observed_pop_ = std::move(action);
    }

private:
    tlm::tlm_sync_enum take_read(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                 sc_core::sc_time& delay);
    unsigned take_handshake(tlm::tlm_generic_payload& payload);
    void on_push() override;
    sc_core::sc_time serve_read(tlm::tlm_generic_payload& payload, ps request_time);

    kernel_clock clock_;
    tlm::tlm_generic_payload* open_read_ = nullptr;
    ps open_read_time_ = 0;
    word observed_tag_ = ~word{0};
    std::function<void()> on_observed_pop_;
};

}  // namespace rastersim
