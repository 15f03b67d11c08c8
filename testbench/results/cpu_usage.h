#pragma once

#include <optional>

#include "models/core/run_record.h"

namespace rastersim {

/// What the CPU's background traffic got from the shared memory.
struct cpu_usage {
    double bytes_per_second = 0;
    ps mean_latency = 0;
    ps p99_latency = 0;       ///< the end of the histogram bin that holds it
    double memory_share = 0;  ///< of the simulated time
};

/// Nothing for a run with no such traffic.
std::optional<cpu_usage> get_cpu_usage(const run_record& record);

}  // namespace rastersim
