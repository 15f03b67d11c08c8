#pragma once

#include "testbench/bench/cases.h"

// Each measurement works in the current directory. Times are CPU seconds, user and system.
namespace rastersim {

struct model_cost {
    double cpu_seconds = 0;
    double simulated_seconds = 0;
    double peak_megabytes = 0;
};

struct case_cost {
    model_cost model;             ///< the whole process, from start to exit
    double softpipe_seconds = 0;  ///< only the OpenGL calls
    double llvmpipe_seconds = 0;
};

case_cost measure(const bench_case& which, std::size_t frames);

/// `rastersim run --no-images` with these further arguments.
model_cost measure_run(const std::vector<std::string>& arguments);
double text_megabytes_per_second();
/// Of the time that a full VCD adds to a run.
double vcd_changes_per_second();
/// The CPU time that 60 frames add if they are skipped, over the time that they add if they are simulated.
double measure_skipped_frame_cost();

}  // namespace rastersim
