#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "models/command/command_config.h"
#include "models/command/command_ring.h"
#include "models/command/counter_latch.h"
#include "models/graphics/framebuffer/planes_config.h"

namespace rastersim {

/// The registers of registers.def. An access other than a write to the FIFO port first lets the kernel reach
/// its time, and so sees the board as it is then.
class register_interface : public component {
public:
    register_interface(const sc_core::sc_module_name& name, const register_config& config,
                       const command_config& commands, const planes_config& planes);

    const char* kind() const override { return "register_interface"; }

    tlm_utils::simple_target_socket<register_interface> socket{"socket"};
    tlm_utils::simple_initiator_socket<register_interface> fifo_level{"fifo_level"};
    /// Any blocking transaction is a vertical retrace.
    tlm_utils::simple_target_socket_optional<register_interface> retrace{"retrace"};

    tlm::tlm_initiator_socket<>& get_fifo_output() { return port_.to_fifo.socket; }
    any_target_socket& get_raster_reply_input() { return replies_.from_raster; }
    any_target_socket& get_geometry_reply_input() { return replies_.from_geometry; }
    auto& get_dma_output() { return ring_.socket; }
    const sc_core::sc_signal_in_if<bool>& get_interrupt() const { return interrupts_.get_line(); }

    void diagnose(run_record& record) const override {
        record.diagnostics.add(interrupts_.get_diagnostics());
    }

private:
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    bool write_fifo_port(const tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
    bool access_register(const register_spec& spec, tlm::tlm_generic_payload& payload,
                         sc_core::sc_time& delay);
    bool write_register(register_id id, word value);
    word read_register(register_id id, word byte_index);
    word read_status();
    word read_fifo_level();
    void accept_retrace(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

    const command_config& commands_;
    const planes_config& planes_;
    access_timing timing_;
    kernel_clock kernel_;
    interrupt_unit interrupts_{this};
    reply_queue replies_;
    command_port port_;
    command_ring ring_;
    counter_latch counters_{get_recorder()};
    sc_core::sc_event_queue retraces_{"retraces"};
    word retrace_count_ = 0;

    counter byte_count_{this, "bytes", "Bytes moved, in both directions"};
    counter readback_byte_count_{this, "bytes_to_host", "Bytes of replies and read-back"};
    counter access_count_{this, "register_accesses", "Accesses to registers other than the FIFO port"};
    accumulator readback_time_{this};
};

}  // namespace rastersim
