#include "testbench/run/monitor/video_source.h"

namespace rastersim {

video_source::video_source(const sc_core::sc_module_name& name, const display_config& config,
                           display_controller& display)
    : sc_module(name),
      first_pulse_(from_ns(1000 * config.genlock_phase_us)),
      pulse_period_(config.genlock_hz > 0 ? get_period(config.genlock_hz / 1e6) : 0) {
    image_.register_b_transport(this, &video_source::read_bars);
    sync_.register_b_transport(this, &video_source::await_pulse);
    display.video_in.socket.bind(image_);
    if (pulse_period_ > 0) display.genlock.socket.bind(sync_);
}

void video_source::read_bars(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    // White, yellow, cyan, green, magenta, red, blue and black at 75%; red is the lowest bit.
    constexpr std::array<int, 8> bars{7, 3, 6, 2, 5, 1, 4, 0};
    const std::uint64_t width = payload.get_extension<video_signal>()->width;
    for (word i = 0; i < payload.get_data_length(); ++i) {
        const std::uint64_t address = payload.get_address() + i;
        const int bar = bars[address / 3 % width * bars.size() / width];
        payload.get_data_ptr()[i] = (bar >> (address % 3) & 1) != 0 ? 191 : 0;
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void video_source::await_pulse(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const ps since_first = std::max(kernel_time() + to_ps(delay), first_pulse_) - first_pulse_;
    delay = delay_until(first_pulse_ + divide_up(since_first, pulse_period_) * pulse_period_);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace rastersim
