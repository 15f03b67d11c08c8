#pragma once

#include "testbench/results/results.h"

namespace rastersim {

/// The values that a cost term may multiply, for one run.
class cost_factors {
public:
    explicit cost_factors(const run_results& results);

    /// `term` is factors joined by `*`. Throws input_error for a name that the machine lacks.
    double get_product(std::string term) const;
    bool has_result(const std::string& name) const { return values_.contains(name); }

private:
    double get_factor(std::string_view factor) const;
    double get_operand(const std::string& operand) const;
    bool belongs_to_absent_block(const std::string& name) const;

    const run_info& info_;
    std::map<std::string, double> values_;  ///< ratings, figures and counters
};

}  // namespace rastersim
