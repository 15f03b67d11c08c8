#pragma once

#include "models/core/block.h"

namespace rastersim {

/// A block whose waveform shows every clock. It works out many clocks at once, and goes through them one by
/// one only while a signal is being recorded.
class clocked_block : public block {
public:
    clocked_block(const sc_core::sc_module_name& name, std::string key, double clock_mhz, frame_cut cut)
        : block(name, std::move(key), cut), period_(get_period(clock_mhz)) {}

    ps period() const { return period_; }

protected:
    /// A register or a pin.
    class signal : public probe {
    public:
        signal(clocked_block* owner, std::string name, int bits, const char* labels = "")
            : probe(owner, std::move(name), bits, labels) {
            owner->signals_.push_back(this);
        }
        /// Takes the low bits, so that negative values show in two's complement.
        void show(ps time, std::int64_t value) { set(time, value & ((std::uint64_t{1} << bits()) - 1)); }
    };

    /// Recording starts before time 0, so once it has stopped there is no need to look again.
    bool watched() {
        const auto records = [](const probe* one) { return one->recording(); };
        return traced_ = traced_ && std::any_of(signals_.begin(), signals_.end(), records);
    }
    /// The first clock edge at or after local time.
    ps next_edge() const { return divide_up(now(), period_) * period_; }
    /// Shows the clock from its last edge shown, or from kernel time, up to `time`.
    void show_clock_until(ps time);

private:
    ps period_;
    ps shown_until_ = 0;
    bool traced_ = true;
    std::vector<const probe*> signals_;
    signal clock_{this, "clock", 1};
};

}  // namespace rastersim
