#pragma once

#include "testbench/study/validate/case_runner.h"

namespace rastersim {

/// Runs every row, and writes validation.csv and report.html unless `runners.out` is empty. The exit status
/// is 1 if a row fails. This process must not have built a SystemC model.
run_outcome run_validation(const validation_options& options, sweep_options runners);

}  // namespace rastersim
