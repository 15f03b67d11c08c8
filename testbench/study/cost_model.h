#pragma once

#include <optional>

#include "testbench/results/results.h"

namespace rastersim {

/// Named costs, each a fixed part plus weighted products of a run's settings, ratings, figures and counters.
/// cost.toml shows the format.
class cost_model {
public:
    struct term {
        std::string name;
        std::string where;  ///< "file:line"
        double weight = 0;
    };

    /// Reads `file`, or the built-in model if that is empty. Throws input_error.
    explicit cost_model(const std::string& file);
    static std::string_view built_in_text();

    /// `cost` and then the other names, or none if the model is for another kind of machine. Throws
    /// input_error for a factor that the machine lacks.
    cost_list evaluate(const run_results& results) const;
    std::vector<std::string> get_names() const;

    // The parts of `cost`, whose weights the report lets users edit.
    std::optional<std::vector<double>> amounts(const run_results& results) const;
    double cost(const std::vector<double>& amounts) const { return formulas_[0].get_sum(amounts); }
    const std::vector<term>& get_terms() const { return formulas_[0].terms; }

private:
    struct formula {
        std::string name;
        std::string where;
        double fixed = 0;
        std::vector<term> terms;

        double get_sum(const std::vector<double>& amounts) const;
    };

    formula& find_or_add_formula(const std::string& name, const std::string& where);
    bool applies_to(const run_results& results) const { return kind_.empty() || kind_ == results.info.kind; }

    std::string kind_;
    std::vector<formula> formulas_;
};

}  // namespace rastersim
