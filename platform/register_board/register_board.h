#pragma once

#include "platform/pipeline.h"

namespace rastersim {

class frame_buffer_aperture;
class register_interface;

struct register_options {
    /// The aperture is one more client of the colour memory, whose requests the scheduler cannot predict. So
    /// it slows the simulation even while it is unused.
    bool has_aperture = false;
    /// The capacity of the read-back queue.
    word readback_words = 1 << 25;
};

/// A graphics board with no host, which a CPU model drives through registers. See docs/registers.md.
class register_board : public pipeline {
public:
    using dma_socket =
        tlm::tlm_initiator_socket<32, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

    /// Throws input_error if `geometry.location` is `host`.
    register_board(const sc_core::sc_module_name& name, const pipeline_config& config,
                   const register_options& options = {}, const wiring_hooks& hooks = {},
                   const stage_factories& stages = {});
    ~register_board() override;

    /// Takes blocking and non-blocking transport, with the offsets of the register map as addresses.
    tlm::tlm_target_socket<>& get_register_socket();
    /// Throws std::logic_error without `has_aperture`, and must be bound with it.
    tlm::tlm_target_socket<>& get_aperture_socket();
    /// Reads the ring buffer by blocking transport. If it stays unbound, the ring cannot be enabled.
    dma_socket& get_dma_socket();
    /// Active high.
    const sc_core::sc_signal_in_if<bool>& get_interrupt() const;
    /// For a replaced display controller, which sends any blocking transaction here at each vertical retrace.
    any_target_socket& get_retrace_socket();

private:
    using pipeline::fifo;

    std::unique_ptr<register_interface> registers_;
    std::unique_ptr<frame_buffer_aperture> aperture_;
};

}  // namespace rastersim
