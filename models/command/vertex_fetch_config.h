#pragma once

#include "models/core/parameter.h"
#include "models/core/units.h"

namespace rastersim {

struct vertex_fetch_config : parameter_group {
    vertex_fetch_config() : parameter_group("vertex_fetch") {}

    parameter<int> memory_kib{this, "memory_kib", 0, between(0, 1 << 18),
                              "Card memory for vertex buffers and display lists; with 0 there is no fetch "
                              "unit, and all vertices cross the bus"};
    parameter<double> clock_mhz{this, "clock_mhz", 100, between(1, 10000),
                                "Fetch unit clock; it takes one index each clock"};
    parameter<int> words_per_clock{this, "words_per_clock", 4, between(1, 64),
                                   "Words of a vertex or an upload that it moves each clock"};
    parameter<int> burst_bytes{this, "burst_bytes", 64, power_of_two(16, 1024),
                               "Length of a memory access, and of a line of its cache"};
    parameter<int> cache_lines{this, "cache_lines", 8, between(1, 256),
                               "Lines of untransformed vertices that it keeps, first in, first out"};
    parameter<int> queue_vertices{this, "queue_vertices", 16, between(1, 256),
                                  "Vertices that it requests before it waits for the first"};
    parameter<int> requests_in_flight{this, "requests_in_flight", 4, between(1, 64),
                                      "Memory accesses that it can have open"};

    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(
            memory_kib > 0, "vertex_fetch.memory_kib above 0",
            {&clock_mhz, &words_per_clock, &burst_bytes, &cache_lines, &queue_vertices, &requests_in_flight});
    }
};

}  // namespace rastersim
