#pragma once

#include "testbench/study/sweep/point_store.h"

namespace rastersim {

/// Where points run.
struct runner_options {
    std::size_t jobs = 0;  ///< processes at once, or array tasks; 0 for as many as there can be
    bool slurm = false;
    std::vector<std::string> slurm_options;  ///< for sbatch
};

// Each returns once every point has finished or failed, or soon after Ctrl-C.

/// A process for each point. This process must not have built a machine.
void run_points_here(const std::vector<const run_request*>& points, const point_store& store,
                     std::size_t jobs);

/// A Slurm job array, whose nodes must see this program, the working directory and the store under the same
/// names.
void run_points_on_slurm(const std::vector<const run_request*>& points, const point_store& store,
                         const runner_options& options);

}  // namespace rastersim
