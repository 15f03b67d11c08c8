#pragma once

#include "models/core/parameter.h"
#include "models/core/units.h"

namespace rastersim {

struct command_config : parameter_group {
    command_config() : parameter_group("command") {}

    parameter<double> clock_mhz{this, "clock_mhz", 33, between(1, 10000),
                                "Command engine clock; it reads one FIFO word each clock"};
    parameter<int> decode_clocks{this, "decode_clocks", 1, between(0, 1000),
                                 "Further clocks for each command"};
    parameter<int> fifo_words{this, "fifo_words", 64, between(1, 1 << 16), "Depth of the command FIFO"};
    parameter<double> high_water{
        this, "high_water_percent", 62.5, between(1, 100),
        "The FIFO level past which the host is stopped; 100 stops it only when full"};
    parameter<double> low_water{this, "low_water_percent", 25, between(0, 100),
                                "The level at which a stopped host goes on"};

    word get_level(double percent) const { return static_cast<word>(fifo_words * percent / 100); }

    void check() const {
        low_water.require(low_water <= high_water,
                          "at most command.high_water_percent, " + high_water.text());
    }
    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(high_water < 100, "command.high_water_percent below 100", {&low_water});
    }
};

}  // namespace rastersim
