#pragma once

#include <memory>
#include <set>

#include "testbench/results/results.h"
#include "testbench/study/requirement.h"

namespace rastersim {

/// Turns the points of a sweep into answers: their cost, the Pareto front and the cheapest design that meets
/// the requirements. It keeps a few metrics of each point, not its record.
class sweep_study {
public:
    /// `keys` name the varied columns. `cost_file` is a TOML cost model, or empty for the built-in one.
    /// Each requirement is like "fps>=60". `pareto_axes` is `cost` if empty. Throws input_error, so construct
    /// it before running any point.
    sweep_study(std::vector<std::string> keys, const std::string& cost_file,
                const std::vector<std::string>& requirements,
                const std::vector<std::string>& pareto_axes = {});
    ~sweep_study();

    /// What a requirement may name for this machine. Throws input_error for a cost term that it lacks.
    std::vector<std::string> metric_names(const run_results& results) const;
    /// Whether every requirement and Pareto axis names one of `metrics`.
    bool has_all_names(const std::set<std::string>& metrics) const;
    /// Throws input_error if not, unless no metric is known.
    void check_requirements(const std::set<std::string>& metrics) const;

    /// `values` has an entry for each key, and `command` reruns the point alone.
    void add(std::vector<std::string> values, std::string command, const run_results& results);
    void add_failure(std::vector<std::string> values, std::string command, std::string cause);

    /// Once every point is added: the columns of sweep.csv that follow the varied keys, simulated_ps first,
    /// and their cells for the point that was added as number `point`, from 0. A failed point's are empty,
    /// except for `valid`.
    std::vector<std::string> columns() const;
    std::vector<std::string> cells(std::size_t point) const;

    /// For the terminal: the fastest point, and the cheapest design that meets the requirements.
    std::string summary() const;
    void write_report(std::ostream& out) const;

    /// The built-in cost model as TOML, for the user to edit.
    static std::string_view default_cost_model();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace rastersim
