#pragma once

#include "models/core/machine_config.h"
#include "models/memory/memory_config.h"

namespace rastersim {

enum class fill_circuit { bounds, size, triangle };
enum class fill_palette { grey, rgb332 };

struct fillrect_config : machine_config {
    parameter_group group{"fillrect"};
    parameter<double> clock_mhz{&group, "clock_mhz", 16, between(0.001, 5000),
                                "The circuit writes a pixel a clock"};
    choice<fill_circuit> circuit{
        &group, "circuit", fill_circuit::bounds, "bounds size triangle",
        "Up counters with comparators; down counters for width and height; or edge slopes and a knee"};
    parameter<int> write_clocks{&group, "write_clocks", 1, between(1, 1000),
                                "Clocks that the host takes to write a register"};
    choice<fill_palette> palette{&group, "palette", fill_palette::grey, "grey rgb332",
                                 "How the monitor shows a pixel's byte"};
    memory_config memory{"color_memory", memory_kind::sram, 8, 1};

    const char* kind() const override { return "fillrect"; }
    std::vector<const parameter_group*> groups() const override { return {&group, &memory}; }
    void check() const override { memory.check(); }
};

}  // namespace rastersim
