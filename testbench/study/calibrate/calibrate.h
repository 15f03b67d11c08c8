#pragma once

#include "testbench/study/validate/case_runner.h"

namespace rastersim {

struct calibration_options : validation_options {
    std::vector<std::string> fits;  ///< KEY=LOW..HIGH
    std::size_t start_count = 3;
};

/// Fits the parameters to the measurements, and writes machine.toml, parameters.csv, validation.csv and
/// report.html. This process must not have built a SystemC model.
run_outcome run_calibration(calibration_options options, const sweep_options& runners);

}  // namespace rastersim
