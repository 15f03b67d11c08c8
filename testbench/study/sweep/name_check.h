#pragma once

#include "testbench/run/run.h"
#include "testbench/study/sweep_study.h"

namespace rastersim {

/// Throws input_error if a requirement or a cost term names what the points' machines do not have. It builds
/// machines and runs none.
void check_names(const sweep_study& study, const std::vector<run_request>& points);

}  // namespace rastersim
