#pragma once

#include "models/core/machine_config.h"
#include "models/memory/memory_config.h"

namespace rastersim {

struct zchip_config : machine_config {
    parameter_group group{"zchip"};
    parameter<double> clock_mhz{&group, "clock_mhz", 16, between(0.001, 5000), "The chip's clock"};
    parameter<int> operand_bits{&group, "operand_bits", 16, between(5, 16),
                                "Width of a, b, c, x and y; results are twice as wide"};
    parameter<int> plane_pixels{&group, "plane_pixels", 128, power_of_two(4, 1024),
                                "Width and height of the picture; 16 bits are exact up to 128"};
    parameter<int> clocks_per_pixel{&group, "clocks_per_pixel", 2, between(1, 64),
                                    "Clocks to evaluate, test and write a pixel of the scan"};
    parameter<bool> avoid_overflow{&group, "avoid_overflow", false,
                                   "The host gives up a bit of an edge's precision if its result could wrap"};
    memory_config depth_memory{"depth_memory", memory_kind::sram, 16, 1};
    memory_config grey_memory{"color_memory", memory_kind::sram, 8, 1};

    const char* kind() const override { return "zchip"; }
    std::vector<const parameter_group*> groups() const override {
        return {&group, &depth_memory, &grey_memory};
    }
    void check() const override {
        depth_memory.check();
        grey_memory.check();
    }
};

}  // namespace rastersim
