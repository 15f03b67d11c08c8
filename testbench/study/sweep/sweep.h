#pragma once

#include "testbench/study/explain.h"
#include "testbench/study/sweep/point_runners.h"
#include "testbench/study/sweep/sweep_plan.h"

namespace rastersim {

struct sweep_options : runner_options {
    std::string out;
    bool images = false;
};

/// Runs the points that `out` does not hold yet, and writes sweep.csv and report.html. A .toml file among the
/// workloads is a study file. The exit status is 1 if a point failed or the sweep was interrupted.
run_outcome run_sweep(sweep_plan plan, const sweep_options& options);

/// Reruns `request` with each resource doubled, and writes report.html.
run_outcome run_explain(const run_request& request, const sweep_options& options);

/// Runs the points that `store` does not hold yet, and returns their number.
std::size_t finish_points(const std::vector<run_request>& points, const point_store& store,
                          const sweep_options& options);
trial_outcome get_outcome(const run_request& point, const point_store& store);
/// The shell command that repeats the point alone.
std::string get_command(const run_request& point);

/// A line of CSV in which a spreadsheet takes no cell for a formula.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace rastersim
