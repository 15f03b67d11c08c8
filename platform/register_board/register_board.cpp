// CPU <-> registers -> command FIFO ... sequencer, geometry engine, display -> registers
// CPU <-> aperture <-> colour memory
#include "platform/register_board/register_board.h"

#include "models/command/command_fifo.h"
#include "models/command/frame_buffer_aperture.h"
#include "models/command/register_interface.h"
#include "models/raster/sequencer.h"
#include "platform/register_board/firmware_checker.h"

namespace rastersim {

register_board::register_board(const sc_core::sc_module_name& name, const pipeline_config& config,
                               const register_options& options, const wiring_hooks& hooks,
                               const stage_factories& stages)
    : pipeline(name, config, nullptr, hooks, stages, true) {
    const access_timing timing{config.bus.get_store_time(), config.bus.get_dma_timing()};
    registers_ = std::make_unique<register_interface>(
        "registers",
        register_config{timing, options.readback_words, firmware_checker(config.display, config.planes)},
        config.command, config.planes);
    hooks.bind(registers_->get_fifo_output(), fifo_->get_input());
    hooks.bind(registers_->fifo_level, fifo_->get_level_output());
    hooks.bind(*geometry_replies_, registers_->get_geometry_reply_input());
    hooks.bind(sequencer_->replies.socket, registers_->get_raster_reply_input());
    if (display_ != nullptr) display_->retrace_out.socket.bind(registers_->retrace);

    if (!options.has_aperture) return;
    // A raster engine's colour cache would not see the CPU's writes.
    aperture_ = std::make_unique<frame_buffer_aperture>("aperture", layout_, config.raster.screen_split(),
                                                        timing, config.memories.color_cache.size_bytes == 0);
    for (int i = 0; i < config.raster.engines; ++i)
        memories_.connect(aperture_->memories[i], memory_role::color, "aperture", i, false);
}

register_board::~register_board() = default;

tlm::tlm_target_socket<>& register_board::get_register_socket() {
    return registers_->socket;
}

tlm::tlm_target_socket<>& register_board::get_aperture_socket() {
    if (!aperture_) throw std::logic_error(std::string(name()) + ": register_options::has_aperture is false");
    return aperture_->socket;
}

register_board::dma_socket& register_board::get_dma_socket() {
    return registers_->get_dma_output();
}

const sc_core::sc_signal_in_if<bool>& register_board::get_interrupt() const {
    return registers_->get_interrupt();
}

any_target_socket& register_board::get_retrace_socket() {
    return registers_->retrace;
}

}  // namespace rastersim
