#pragma once

#include "testbench/study/cost_model.h"

namespace rastersim {

enum class value_source { metric, rating, counter };

struct point_value {
    std::string name;
    long double value = 0;  ///< wide enough for any counter
    value_source source = value_source::metric;
};

/// The numeric columns of sweep.csv for one run, simulated_ps first. Throws input_error for a cost term that
/// the machine lacks.
std::vector<point_value> get_point_values(const run_results& results, const cost_model& costs);

}  // namespace rastersim
