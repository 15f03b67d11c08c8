#pragma once

#include <optional>
#include <string>
#include <vector>

#include "testbench/run/run.h"

namespace rastersim {

constexpr std::size_t max_sweep_points = 100'000;

/// A parameter, "machine", "workload", or "workload.NAME" for an argument of a generator.
struct sweep_axis {
    std::string key;
    std::vector<std::string> values;
    std::string where;  ///< "--vary" or "file:line"

    /// Adds a value, or each value of a range: "1..8", "0..100:10", "16..1024:x2". Throws input_error.
    void add(const std::string& value_or_range);
};

/// Reads "KEY=A,B,C". Throws input_error.
sweep_axis parse_axis(const std::string& text);

/// What a command line or a study file asks for.
struct sweep_plan {
    std::vector<std::string> workloads;
    std::vector<std::string> machines;  ///< xz if there is none
    std::vector<std::string> overrides;
    std::vector<sweep_axis> axes;
    std::optional<std::size_t> frames;
    std::optional<std::size_t> skipped_frames;
    std::optional<std::size_t> sample;  ///< how many points to draw from the grid
    std::optional<std::uint64_t> seed;
    std::vector<std::string> requirements;
    std::vector<std::string> pareto_axes;
    std::string cost_file;

    /// Fills in from a study file whatever this plan does not give itself. Throws input_error.
    void add_study(const std::string& path);
};

struct sweep_points {
    std::vector<std::string> keys;
    std::vector<std::vector<std::string>> values;  ///< for each point, by key
    std::vector<run_request> requests;
};

/// The grid, with the last key changing fastest, or a sample of it. Throws input_error for a plan that is
/// too large or has a key that none of its machines knows.
sweep_points plan_points(const sweep_plan& plan);

}  // namespace rastersim
