#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "models/display/display_controller.h"

namespace rastersim {

/// The studio outside the machine: live video of colour bars, and the sync that `display.genlock_hz` asks
/// for.
class video_source : public sc_core::sc_module {
public:
    /// Binds itself to the display.
    video_source(const sc_core::sc_module_name& name, const display_config& config,
                 display_controller& display);

private:
    void read_bars(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    void await_pulse(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

    tlm_utils::simple_target_socket<video_source> image_{"picture"};
    tlm_utils::simple_target_socket_optional<video_source> sync_{"sync"};
    ps first_pulse_;
    ps pulse_period_;
};

}  // namespace rastersim
