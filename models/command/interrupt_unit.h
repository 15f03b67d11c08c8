#pragma once

#include <systemc>

#include "models/core/component.h"
#include "models/core/probe.h"
#include "models/protocol/register_map.h"

namespace rastersim {

/// The interrupt line and the first error. Every change happens at the kernel's time.
class interrupt_unit {
public:
    explicit interrupt_unit(component* owner)
        : status_probe_(owner, "interrupt_status", 8), line_probe_(owner, "interrupt", 1) {}

    const sc_core::sc_signal_in_if<bool>& get_line() const { return line_; }
    word get_status() const { return status_; }
    word get_enabled() const { return enabled_; }
    void raise(interrupt_source source) { update(status_ | static_cast<word>(source), enabled_); }
    void clear(word sources) { update(status_ & ~sources, enabled_); }
    void enable(word sources) { update(status_, sources); }

    port_error get_error() const { return error_; }
    word get_error_header() const { return error_header_; }
    void raise_error(port_error error, word header, const std::string& cause) {
        diagnostics_.add({"register_interface_error", cause});
        raise(interrupt_source::error);
        if (error_ != port_error::none) return;
        error_ = error;
        error_header_ = header;
    }
    void clear_error() {
        error_ = port_error::none;
        error_header_ = 0;
    }
    /// The cause of every error so far.
    const diagnostic_list& get_diagnostics() const { return diagnostics_; }

private:
    void update(word status, word enabled) {
        status_ = status;
        enabled_ = enabled;
        line_.write((status & enabled) != 0);
        status_probe_.set(kernel_time(), status);
        line_probe_.set(kernel_time(), (status & enabled) != 0);
    }

    sc_core::sc_signal<bool, sc_core::SC_UNCHECKED_WRITERS> line_{"interrupt"};
    word status_ = 0;
    word enabled_ = 0;
    port_error error_ = port_error::none;
    word error_header_ = 0;
    diagnostic_list diagnostics_;
    probe status_probe_;
    probe line_probe_;
};

}  // namespace rastersim
