#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "testbench/study/point_values.h"
#include "testbench/study/requirement.h"

namespace rastersim {

/// The metrics of a sweep's points, and the designs that the points are runs of.
struct sweep_table {
    struct point {
        std::vector<std::string> values;  ///< of the varied keys
        std::string command;
        std::string error;  ///< empty if the point finished
        std::string bottleneck;
        std::vector<long double> metrics;  ///< by column; wide enough for any counter
        std::size_t design = 0;
        std::string diagnostic_codes;
        bool valid = false;  ///< it finished, and no diagnostic invalidates it
        bool meets = false;  ///< it is valid and meets every requirement
        bool meets_ignoring_cost = false;

        /// NaN where the point has none.
        long double metric(std::size_t column) const {
            return column < metrics.size() ? metrics[column] : NAN;
        }
    };

    /// The points that differ only in their workload.
    struct design {
        std::vector<std::size_t> points;
        std::optional<std::vector<double>> amounts;  ///< of the terms of `cost`, on its costliest workload
        double cost = 0;
        double worst = 0;    ///< the objective on its worst workload, negated if lower is better
        double typical = 0;  ///< the same for the geometric mean over its workloads
        bool valid = true;   ///< every point is; only such a design is ranked
        bool meets = true;
        bool on_front = false;
    };

    using source = value_source;
    struct column {
        std::string name;
        source from = source::metric;
    };

    struct diagnostic_count {
        std::string first_message;
        std::size_t point_count = 0;
    };

    cost_model costs;
    std::vector<requirement> requirements;
    std::vector<std::string> keys;
    std::vector<std::size_t> design_keys;  ///< the keys that belong to the machine
    std::string objective;                 ///< the metric that the Pareto front trades against its axes
    std::vector<std::string> pareto_axes;  ///< the columns that count as costs for the front
    std::vector<column> columns;
    std::vector<point> points;
    std::vector<design> designs;
    /// By whether the diagnostic is only a warning, and by its code.
    std::map<std::pair<bool, std::string>, diagnostic_count> diagnostic_counts;

    /// "fps>=60 and cost<100"
    std::string requirement_text() const;
    /// The few columns to show first: rates and cost, what is required, and for a machine with no cost model
    /// the ratings and counters of the varied blocks that the sweep moves most.
    std::vector<std::size_t> leading_columns() const;
    /// A sentence for each step of a numeric key, the others held, at which the bottleneck of the valid
    /// points changes.
    std::vector<std::string> crossovers() const;
    /// One for each code, with the number of points that have it. Those that invalidate come first.
    diagnostic_list summarize_diagnostics() const;
    /// Points that finished and are invalid.
    std::size_t count_invalid_points() const;
    /// The valid designs that have a cost, cheapest first. Among equal costs the better comes first.
    std::vector<std::size_t> sort_designs_by_cost() const;
};

/// The sentence that names the cheapest design that meets the requirements, or else the best.
std::string get_sweep_verdict(const sweep_table& table);

void write_sweep_report(std::ostream& out, const sweep_table& table);

}  // namespace rastersim
