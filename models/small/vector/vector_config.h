#pragma once

#include "models/core/error.h"
#include "models/core/machine_config.h"
#include "models/memory/memory_config.h"
#include "models/small/vector/instruction_set.h"

namespace rastersim {

/// What the AVG and the DVG share.
struct vector_config : machine_config {
    explicit vector_config(const instruction_set& set) : instructions(set), group(set.name) {}

    const instruction_set& instructions;
    parameter_group group;
    parameter<double> clock_mhz{&group, "clock_mhz", 12.096, between(0.1, 1000),
                                "The master clock; the sequencer ticks on every eighth"};
    parameter<double> refresh_hz{&group, "refresh_hz", 61.5, between(1, 1000),
                                 "How often a halted list is started again"};
    parameter<int> write_ticks{&group, "write_ticks", 4, between(1, 1000),
                               "Ticks that the host takes to write a byte"};
    parameter<int> screen_pixels{&group, "screen_pixels", 1024, power_of_two(128, 1024),
                                 "Width and height of the monitor's picture"};
    memory_config memory{"vector_memory", memory_kind::sram, 8, 1};

    const char* kind() const override { return instructions.name; }
    std::vector<const parameter_group*> groups() const override { return {&group, &memory}; }
    void check() const override { memory.check(); }
};

struct dvg_config : vector_config {
    dvg_config() : vector_config(dvg_instructions()) {}
};

struct avg_config : vector_config {
    avg_config() : vector_config(avg_instructions()) {}

    parameter<int> accumulator_bits{
        &group, "accumulator_bits", 26, between(22, 26),
        "Width of the integrators: 26 as in the HDL, or 22 as its author describes"};

    void check() const override {
        vector_config::check();
        if (accumulator_bits != 22 && accumulator_bits != 26)
            throw input_error(accumulator_bits.key() + " must be 22 or 26, got " + accumulator_bits.text());
    }
};

}  // namespace rastersim
