#include "testbench/study/sweep/name_check.h"

#include <set>

#include "models/core/error.h"
#include "testbench/output/terminal.h"
#include "testbench/workload/isolated.h"

namespace rastersim {
namespace {

/// Nothing if the machine cannot be built, which fails only its own points.
std::vector<std::string> metrics_of_machine(const sweep_study& study, const run_request& point) {
    constexpr std::uint64_t cpu_seconds = 600;
    constexpr std::uint64_t address_space = std::uint64_t{1} << 46;
    // SystemC elaborates once per process.
    parcel sent = run_isolated("SystemC", cpu_seconds, address_space, [&](parcel& names) {
        run_results idle;
        try {
            idle = idle_results(point);
        } catch (const input_error&) {
            return;
        }
        for (const std::string& name : study.metric_names(idle)) names.add(name);
    });
    std::vector<std::string> names;
    while (sent.has_more()) sent.take(names.emplace_back());
    return names;
}

}  // namespace

void check_names(const sweep_study& study, const std::vector<run_request>& points) {
    std::set<std::string> metrics;
    std::set<std::string> machines;
    std::set<std::pair<std::string, std::vector<std::string>>> designs;
    for (const run_request& point : points) {
        // Some counters come with a setting, such as a cache's, so the search goes on until all are found.
        if (machines.count(point.machine) && study.has_all_names(metrics)) continue;
        if (!designs.emplace(point.machine, point.overrides).second) continue;
        if (was_interrupted()) throw std::runtime_error("interrupted while checking --require and --cost");
        const std::vector<std::string> names = metrics_of_machine(study, point);
        if (!names.empty()) machines.insert(point.machine);
        metrics.insert(names.begin(), names.end());
    }
    study.check_requirements(metrics);
}

}  // namespace rastersim
