#include "models/rtl/rtl_module.h"

#include <format>

#include "models/core/simulation.h"
#include "models/core/text.h"

namespace rastersim {

rtl_module::rtl_module(const sc_core::sc_module_name& name, double clock_mhz)
    : component(name, static_cast<const char*>(name)) {
    if (!(clock_mhz >= 0.001 && clock_mhz <= 100'000)) {
        throw std::invalid_argument(std::format("{}: clock_mhz must be from 0.001 to 100000, got {}",
                                                this->name(), format_number(clock_mhz)));
    }
    period_ = get_period(clock_mhz);
    SC_THREAD(thread);
    set_stack_size(std::size_t{8} << 20);  // generated code keeps wide temporaries on the stack
}

void rtl_module::bind_control(rtl_pin clock, rtl_pin reset, rtl_pin busy) {
    clock_ = clock;
    reset_ = reset;
    busy_ = busy;
}

void rtl_module::trace_signal(const std::string& name, rtl_pin signal, int bits,
                              const std::string& subscope) {
    if (bits > 64) {
        for (int i = 0; 32 * i < bits; ++i) {
            trace_signal(std::format("{}_{}", name, i), {&signal.get_bytes()[i * sizeof(word)], sizeof(word)},
                         std::min(32, bits - 32 * i), subscope);
        }
        return;
    }
    const std::string scope = this->name() + (subscope.empty() ? "" : "." + subscope);
    traced_.push_back({signal, &probes_.emplace_back(scope, name, bits)});
}

void rtl_module::thread() {
    simulation::current().guard([this] {
        if (!clock_.is_connected() || !busy_.is_connected())
            throw std::logic_error(std::format("{}: bind_control has not connected clock and busy", name()));
        std::erase_if(traced_, [](const traced_signal& signal) { return !signal.shown->recording(); });
        apply_reset();
        for (;;) run_cycle();
    });
}

void rtl_module::set_clock(bool level) {
    clock_.set_value(level);
    evaluate();
}

void rtl_module::apply_reset() {
    reset_.set_value(1);
    for (const bool level : {false, true, false, true, false}) set_clock(level);
    reset_.set_value(0);
}

void rtl_module::record_signals(ps time) {
    for (const traced_signal& signal : traced_) signal.shown->set(time, signal.pin.get_value());
}

/// Runs from one multiple of the period to the next at which something can happen.
void rtl_module::run_cycle() {
    // Whatever the board does at the instant of an edge is seen in the cycle that follows.
    simulation::current().settle(simulation::sampling_rank);
    const ps start = kernel_time();
    for (rtl_channel* channel : channels_) channel->drive_inputs();
    evaluate();
    record_signals(start);
    set_clock(false);
    record_signals(start + period_ / 2);

    if (busy_.get_value() == 0 && std::ranges::none_of(channels_, &rtl_channel::is_valid)) {
        wait(woken_);
        return wait(delay_until(std::max(start + period_, divide_up(kernel_time(), period_) * period_)));
    }
    wait(to_sc_time(period_));
    bool makes_progress = false;
    for (rtl_channel* channel : channels_) makes_progress |= channel->transfer() || channel->is_waiting();
    set_clock(true);
    ++clock_count_;
    stalled_clocks_ = makes_progress ? 0 : stalled_clocks_ + 1;
    if (stalled_clocks_ >= timeout_clocks) {
        throw deadlock(std::format("deadlock: {} has made no transfer for timeout_clocks = {} clocks", name(),
                                   timeout_clocks));
    }
}

void rtl_channel::require_pins(bool is_met, const char* channel, const char* rule) const {
    if (!is_met) throw std::invalid_argument(std::format("{}.{}: {}", owner_.name(), channel, rule));
}

}  // namespace rastersim
