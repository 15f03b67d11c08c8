#pragma once

#include "models/core/parameter.h"

namespace rastersim {

/// The energy of each event. The sourced values are Horowitz's for 45 nm; docs/energy.md has the details.
struct energy_config : parameter_group {
    energy_config() : parameter_group("energy") {}

    static constexpr value_range picojoules = between(0, 1e7);

    parameter<double> instruction_pj{
        this, "instruction_pj", 4.6, picojoules,
        "A geometry instruction; sourced: a 32-bit floating-point multiply and add"};
    parameter<double> sram_word_pj{
        this, "sram_word_pj", 5, picojoules,
        "An access to 32 bits of a FIFO, cache or tile buffer; sourced: an 8 KiB SRAM"};
    parameter<double> host_operation_pj{
        this, "host_operation_pj", 50, picojoules,
        "A floating-point operation that the host does for graphics; assumed"};
    parameter<double> bus_byte_pj{this, "bus_byte_pj", 40, picojoules, "A byte on the host bus; assumed"};
    parameter<double> list_entry_pj{this, "list_entry_pj", 20, picojoules,
                                    "Adding a primitive to a tile's list; assumed"};
    parameter<double> setup_pj{this, "setup_pj", 100, picojoules,
                               "Setting up a primitive in a raster engine; assumed"};
    parameter<double> fragment_pj{this, "fragment_pj", 2, picojoules,
                                  "Iterating and testing a fragment; assumed"};
    parameter<double> shade_pj{this, "shade_pj", 6, picojoules, "Colouring and fogging a fragment; assumed"};
    parameter<double> blend_pj{this, "blend_pj", 4, picojoules, "Blending a fragment; assumed"};
    parameter<double> texel_pj{this, "texel_pj", 7, picojoules,
                               "Reading a texel from the unit's buffer and filtering it; assumed"};
    parameter<double> display_pixel_pj{this, "display_pixel_pj", 20, picojoules,
                                       "A pixel through the line FIFO and a pixel pipe; assumed"};
    parameter<double> memory_io_byte_pj{
        this, "memory_io_byte_pj", 40, picojoules,
        "A byte through a memory's controller and pins, which its currents leave out; assumed"};
    parameter<double> clock_pj{this, "clock_pj", 30, picojoules,
                               "A clock of each geometry or raster engine, busy or idle; assumed"};
    parameter<double> static_watts{this, "static_watts", 0.05, between(0, 1000),
                                   "Constant power of the logic; assumed"};
    parameter<double> static_watts_per_mib{this, "static_watts_per_mib", 0.1, between(0, 1000),
                                           "Constant power of each MiB of on-chip storage; assumed"};
};

}  // namespace rastersim
