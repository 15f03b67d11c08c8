#pragma once

#include <string>
#include <vector>

namespace rastersim {

/// How the commands reach the model. `own` is the workload's own way: a generator, a model file or a live
/// program. The last two go through the register interface.
enum class route { binary, text, own, library, fifo_port, ring };

/// The least ratio of a reference's time to rastersim's CPU time.
struct speed_goal {
    enum class reference { softpipe, llvmpipe, real_time };
    double ratio = 1;
    reference against = reference::softpipe;
};

struct bench_case {
    std::string name;
    /// A generator or a model file; a program and its arguments after "-- "; or else the lines of one frame.
    std::string workload;
    speed_goal goal{};
    /// Lines of a trace that come before the first draw.
    std::string state{};
    /// A preset, and then settings, separated by spaces.
    std::string machine = "xz";
    route way = route::binary;
    std::size_t frames = 2;          ///< of the small run
    std::size_t skipped_frames = 0;  ///< of a program, before those that are measured
    bool timing_only = false;
};

std::vector<bench_case> bench_cases();

}  // namespace rastersim
