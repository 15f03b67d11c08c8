#pragma once

#include "models/rtl/rtl_streams.h"
#include "models/rtl/verilated_module.h"
#include "platform/stage_factories.h"

// After verilated_module.h
#include "Vtraversal.h"

/// traversal.v as a stage of the board.
class verilog_traversal : public rastersim::verilated_module<Vtraversal> {
public:
    verilog_traversal(const sc_core::sc_module_name& name, double clock_mhz,
                      const rastersim::traversal_ports& ports)
        : verilated_module(name, clock_mhz) {
        bind_control(top.clock, top.reset, top.busy);
        ports.input.bind(triangles_.socket);
        spans_.socket.bind(ports.spans);
    }

private:
    rastersim::stream_input triangles_{
        this,
        "triangles",
        {.valid = top.triangle_valid, .ready = top.triangle_ready, .data = top.triangle_data}};
    rastersim::stream_output spans_{this,
                                    "spans",
                                    {.valid = top.span_valid,
                                     .ready = top.span_ready,
                                     .data = top.span_data,
                                     .tag = top.span_tag,
                                     .word_count = top.span_word_count}};
};
