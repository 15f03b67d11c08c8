#include <algorithm>
#include <format>
#include <ranges>

#include "testbench/results/diagnostic_text.h"
#include "testbench/results/text.h"
#include "testbench/study/sweep_table.h"

// The report's sweep_cost.js repeats this choice of design when a cost weight is edited.
namespace rastersim {
namespace {

double get_score(const sweep_table& table, const sweep_table::design& design) {
    return table.requirements.empty() ? design.typical : design.worst;
}

std::string describe_design(const sweep_table& table, const sweep_table::design& design) {
    std::vector<std::string> settings;
    for (const std::size_t key : table.design_keys)
        settings.push_back(table.keys[key] + "=" + table.points[design.points[0]].values[key]);
    return std::format("{} ({}{} {}{})", settings.empty() ? "the machine as it is" : join(settings, " "),
                       design.amounts ? std::format("cost {}, ", format_significant(design.cost, 4)) : "",
                       table.objective, si_text(std::abs(get_score(table, design))),
                       design.points.size() == 1    ? ""
                       : table.requirements.empty() ? " as the geometric mean of its workloads"
                                                    : " on its worst workload");
}

}  // namespace

std::string get_sweep_verdict(const sweep_table& table) {
    using design = sweep_table::design;
    const bool has_invalid_points = table.count_invalid_points() > 0;
    auto candidates = table.designs | std::views::filter(&design::valid);
    if (candidates.empty()) {
        return has_invalid_points ? std::format("No design is valid ({}), so none is recommended.",
                                                format_invalidating_codes(table.summarize_diagnostics()))
                                  : "No design finished all its workloads.";
    }
    const char* noun = has_invalid_points ? "valid design" : "design";
    const design& best = *std::ranges::max_element(candidates, {}, [&](const design& each) {
        return std::tuple(each.meets, get_score(table, each), -each.cost);
    });
    if (table.requirements.empty()) {
        const auto is_as_fast = [&](const design& each) { return each.typical == best.typical; };
        if (std::ranges::distance(candidates) > 1 && std::ranges::all_of(candidates, is_as_fast))
            return std::format("Every {} is as fast as the others, at {}.", noun,
                               rate_text(best.typical, "frames"));
        return std::format("The fastest {} is {}.", noun, describe_design(table, best));
    }
    const std::string requirements = table.requirement_text();
    for (const std::size_t i : table.sort_designs_by_cost()) {
        if (table.designs[i].meets)
            return std::format("The cheapest {} with {} is {}.", noun, requirements,
                               describe_design(table, table.designs[i]));
    }
    return best.meets
               ? std::format("The best {} with {} is {}.", noun, requirements, describe_design(table, best))
               : std::format("No {} has {}. The best is {}.", noun, requirements,
                             describe_design(table, best));
}

}  // namespace rastersim
