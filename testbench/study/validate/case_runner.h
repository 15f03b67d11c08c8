#pragma once

#include <cmath>

#include "testbench/output/output_set.h"
#include "testbench/study/cost_model.h"
#include "testbench/study/sweep/sweep.h"
#include "testbench/study/validate/measurement.h"

namespace rastersim {

struct validation_options {
    std::vector<std::string> tables;
    std::string machine;                 ///< for rows that name none; xz if empty
    std::vector<std::string> overrides;  ///< for every row, before its own
    std::string cost_file;
};

/// What the model gives for a measurement.
struct case_result {
    double modelled = NAN;
    std::string bottleneck;
    std::string problem;  ///< why `modelled` is missing or does not describe the case; empty if it does
    bool is_bad_input = false;
    run_request request;
};

/// Simulates measurements in parallel, and keeps every run under `runners.out`.
class case_runner {
public:
    struct trial {
        const measurement* row;
        std::vector<std::string> fitted_settings;  ///< KEY=VALUE; the row's own overrides take precedence
    };

    case_runner(validation_options options, sweep_options runners);

    std::string get_machine(const measurement& row) const;
    /// Throws input_error for a row whose machine cannot be configured. Keeps `outputs` off every input.
    void check_inputs(const std::vector<measurement>& rows, output_set& outputs) const;
    /// Throws input_error for an unknown metric, and std::runtime_error when interrupted.
    std::vector<case_result> run_trials(const std::vector<trial>& trials);
    /// Runs every row with the same settings. Also throws input_error for a row whose input is refused.
    std::vector<case_result> run_rows(const std::vector<measurement>& rows,
                                      const std::vector<std::string>& fitted_settings = {});
    /// Not counting the runs that an earlier command finished.
    std::size_t get_simulation_count() const { return simulation_count_; }

private:
    run_request make_request(const trial& each) const;
    void read_result(const measurement& row, case_result& result) const;

    validation_options options_;
    sweep_options runners_;
    point_store store_;
    cost_model costs_;
    std::size_t simulation_count_ = 0;
};

}  // namespace rastersim
