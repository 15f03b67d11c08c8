#pragma once

#include <deque>
#include <vector>

#include "models/core/component.h"
#include "models/core/probe.h"
#include "models/rtl/rtl_pin.h"

namespace rastersim {

class rtl_channel;

/// Clocks a cycle-accurate model whose ports are valid/ready channels. Rising edges lie at multiples of the
/// period. The clock stops while the model is not busy and no channel is valid, so an idle model costs
/// nothing.
class rtl_module : public component {
public:
    /// It counts "<name>.clocks". Throws std::invalid_argument unless `clock_mhz` is from 0.001 to 100,000.
    rtl_module(const sc_core::sc_module_name& name, double clock_mhz);

    /// The run fails if the model is clocked this often with no transfer, while it waits for nothing.
    std::uint64_t timeout_clocks = 1 << 26;

    /// Rising edges since reset.
    std::uint64_t get_clock_count() const { return clock_count_.value(); }
    ps get_clock_period() const { return period_; }

protected:
    /// Call it from the constructor. `reset` is active high, and held for two edges at time 0. `busy` must be
    /// high whenever a clock edge with no transfer could change the model's state.
    void bind_control(rtl_pin clock, rtl_pin reset, rtl_pin busy);
    /// Shows a signal in the board's waveform, in this module's scope or in `subscope` below it. One of more
    /// than 64 bits appears as words: NAME_0, NAME_1...
    void trace_signal(const std::string& name, rtl_pin signal, int bits, const std::string& subscope = "");
    /// Propagates the inputs.
    virtual void evaluate() = 0;

private:
    friend class rtl_channel;
    SC_HAS_PROCESS(rtl_module);

    struct traced_signal {
        rtl_pin pin;
        probe* shown;
    };

    void thread();
    void apply_reset();
    void run_cycle();
    void set_clock(bool level);
    void record_signals(ps time);

    ps period_;
    rtl_pin clock_;
    rtl_pin reset_;
    rtl_pin busy_;
    std::vector<rtl_channel*> channels_;
    std::deque<probe> probes_;
    std::vector<traced_signal> traced_;
    std::uint64_t stalled_clocks_ = 0;
    sc_core::sc_event woken_;
    counter clock_count_{this, "clocks", "Rising clock edges; the clock stops while the model is idle"};
};

/// Adapts some of a model's pins to a socket.
class rtl_channel {
public:
    explicit rtl_channel(rtl_module* owner) : owner_(*owner) { owner_.channels_.push_back(this); }
    rtl_channel(const rtl_channel&) = delete;
    virtual ~rtl_channel() = default;

protected:
    friend class rtl_module;

    /// After an edge: sets the model's inputs for the next cycle.
    virtual void drive_inputs() = 0;
    /// Whether a valid signal is high in either direction.
    virtual bool is_valid() const = 0;
    /// Whether a transaction that it started is still open.
    virtual bool is_waiting() const { return false; }
    /// At an edge, with the pins as they were before it. Returns whether anything was transferred.
    virtual bool transfer() = 0;

    /// Restarts the clock, because `drive_inputs` has something new.
    void wake_owner() { owner_.woken_.notify(); }
    /// Throws std::invalid_argument with `rule` unless `is_met`.
    void require_pins(bool is_met, const char* channel, const char* rule) const;

private:
    rtl_module& owner_;
};

}  // namespace rastersim
