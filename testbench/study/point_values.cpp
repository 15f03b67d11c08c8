#include "testbench/study/point_values.h"

#include "testbench/results/metrics.h"

namespace rastersim {

std::vector<point_value> get_point_values(const run_results& results, const cost_model& costs) {
    std::vector<point_value> values;
    values.emplace_back("simulated_ps", results.record.simulated);
    for (const auto& [name, cost] : costs.evaluate(results)) values.emplace_back(name, cost);
    for (const metric& each : get_metrics(results.record)) values.emplace_back(each.name, each.value);
    for (const auto& [name, rating] : results.record.ratings)
        values.emplace_back(name, rating, value_source::rating);
    for (const auto& [name, count] : results.record.counters)
        values.emplace_back(name, count.total, value_source::counter);
    return values;
}

}  // namespace rastersim
