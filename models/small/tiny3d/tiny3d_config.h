#pragma once

#include "models/core/machine_config.h"

namespace rastersim {

struct tiny3d_config : machine_config {
    parameter_group group{"tiny3d"};
    parameter<double> clock_mhz{&group, "clock_mhz", 25, between(1, 1000), "The pixel clock"};
    parameter<int> sample_cycles{&group, "sample_cycles", 1 << 20, power_of_two(1024, 1 << 30),
                                 "Cycles from one sample of the buttons to the next"};
    parameter<int> sine_fraction_bits{&group, "sine_fraction_bits", 4, between(2, 16),
                                      "4 is the chip's own table; other widths are rounded from the sine"};
    parameter<int> coordinate_fraction_bits{&group, "coordinate_fraction_bits", 0, between(0, 16),
                                            "Bits below a pixel that are kept between rotations"};
    parameter<bool> perspective{&group, "perspective", false,
                                "Divides by distance, with a serial divider: 16 more cycles a vertex"};
    parameter<int> eye_distance_pixels{&group, "eye_distance_pixels", 320, between(192, 4096),
                                       "From the eye to the cube's centre, with perspective"};

    const char* kind() const override { return "tiny3d"; }
    std::vector<const parameter_group*> groups() const override { return {&group}; }

    inactive_parameters find_inactive() const override {
        inactive_parameters inactive;
        inactive.require(perspective, perspective.key() + "=true", {&eye_distance_pixels});
        return inactive;
    }
};

}  // namespace rastersim
