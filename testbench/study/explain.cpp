#include "testbench/study/explain.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/cpu_usage.h"
#include "testbench/results/diagnostic_text.h"
#include "testbench/results/metrics.h"
#include "testbench/results/report/page.h"
#include "testbench/results/text.h"
#include "testbench/study/doubling.h"

namespace rastersim {
namespace {

constexpr double min_gain = 0.005;

struct trial : doubling {
    std::string error;
    std::string invalidating_codes;
    /// In frames per second, as a share. Only between two valid runs.
    std::optional<double> gain;
    double fps = 0;
    std::string limit;

    bool is_valid() const { return error.empty() && invalidating_codes.empty(); }
    std::string format_options() const { return std::format("--set {}", join(overrides, " --set ")); }
};

/// Resources first, and in each kind the valid trials first, from the fastest down.
std::vector<trial> run_trials(const std::vector<doubling>& changes, const run_record& base,
                              const trial_runner& run) {
    std::vector<std::vector<std::string>> overrides;
    for (const doubling& change : changes) overrides.push_back(change.overrides);
    const std::vector<trial_outcome> outcomes = run(overrides);
    std::vector<trial> trials;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        trial& result = trials.emplace_back(trial{changes[i], outcomes.at(i).error, "", std::nullopt, 0, ""});
        if (!outcomes[i].results) continue;
        const run_record& record = outcomes[i].results->record;
        result.invalidating_codes = format_invalidating_codes(record.diagnostics);
        result.fps = per_second(record, record.frames.size());
        result.limit = get_bottleneck(run_ranking(record));
        if (result.is_valid() && base.diagnostics.is_valid())
            result.gain = result.fps == 0 ? 0 : ratio(result.fps, per_second(base, base.frames.size())) - 1;
    }
    std::ranges::stable_sort(trials, std::greater(), [](const trial& each) {
        return std::tuple(each.is_resource, each.is_valid(), each.fps);
    });
    return trials;
}

/// The change that gains most or, for an invalid run, one that makes it valid. Null if there is none.
const trial* find_recommendation(const std::vector<trial>& trials, const run_record& base) {
    if (base.diagnostics.is_valid())
        return !trials.empty() && trials[0].gain >= min_gain ? trials.data() : nullptr;
    const auto found = std::ranges::find_if(trials, &trial::is_valid);
    return found == trials.end() ? nullptr : &*found;
}

std::string get_explain_verdict(const std::vector<trial>& trials, const run_record& base) {
    const trial* best = find_recommendation(trials, base);
    const std::string subject = !best               ? ""
                                : best->is_resource ? "the speed of " + resource_text(best->name)
                                                    : best->name;
    if (!base.diagnostics.is_valid()) {
        return std::format(
            "This run is invalid ({}), so no gain is measured. {}",
            format_invalidating_codes(base.diagnostics),
            best ? std::format("Doubling {} makes it valid, at {}.", subject, rate_text(best->fps, "frames"))
                 : "No single doubling makes it valid.");
    }
    if (trials.empty()) return "This machine has no resource that a setting could double.";
    if (best) {
        return std::format("Doubling {} helps most: {} more frames a second, {} limited by {}.", subject,
                           percent_text(best->gain.value_or(0)),
                           best->limit == best->name ? "still" : "and then", resource_text(best->limit));
    }
    const auto is_invalid_resource = [](const trial& each) {
        return each.is_resource && !each.invalidating_codes.empty();
    };
    return std::format("Doubling no single resource helps{}.",
                       get_bottleneck(run_ranking(base)) == "display" ? ", because the display sets the pace"
                       : std::ranges::any_of(trials, is_invalid_resource) ? " while keeping the run valid"
                                                                          : "");
}

std::string format_trial_table(const std::vector<trial>& trials, bool resources) {
    std::vector<std::vector<std::string>> rows{
        {resources ? "Twice as fast" : "Twice as many", "then limited by", "gain", "frames/s"}};
    std::string failures;
    for (const trial& each : trials) {
        if (each.is_resource != resources) continue;
        if (each.is_valid()) {
            rows.push_back({each.name, each.limit,
                            each.gain ? std::format("{:+.1f}%", 100 * *each.gain) : "-", si_text(each.fps)});
        } else if (each.error.empty()) {
            rows.push_back({each.name, std::format("INVALID ({})", each.invalidating_codes), "-", "-"});
        } else {
            failures += std::format("  {} failed: {}\n", each.format_options(), trimmed(each.error));
        }
    }
    return (rows.size() > 1 ? "\n" + table_text(rows, 2) : "") + failures;
}

nlohmann::json get_trial_rows(const std::vector<trial>& trials) {
    auto rows = nlohmann::json::array();
    for (const trial& each : trials) {
        nlohmann::json row{{"name", each.name},
                           {"is_resource", each.is_resource},
                           {"options", each.format_options()},
                           {"error", each.error},
                           {"invalidating_codes", each.invalidating_codes}};
        if (each.is_valid()) row.update({{"fps", each.fps}, {"limit", each.limit}});
        if (each.gain) row["gain"] = *each.gain;
        rows.push_back(std::move(row));
    }
    return rows;
}

/// A sentence on the frame rate with no CPU traffic, or nothing for a run that has none.
std::string measure_cpu_cost(const run_record& base, const trial_runner& run) {
    if (!get_cpu_usage(base)) return "";
    // A rate of 0 would move the textures, and make the user's other `cpu` settings inactive.
    const trial_outcome idle = run({{"cpu.trace=none", "cpu.bytes_per_second=1"}}).at(0);
    if (!idle.results || !idle.results->record.diagnostics.is_valid()) return "";
    const run_record& record = idle.results->record;
    return std::format(" Without the CPU's traffic it reaches {}.",
                       rate_text(per_second(record, record.frames.size()), "frames"));
}

}  // namespace

std::string explain(const machine_config& config, const trial_runner& run, std::ostream& report) {
    const trial_outcome first = run({{}}).at(0);
    if (!first.results) throw input_error(first.error);
    const auto& [base, info] = *first.results;
    const std::vector<trial> trials = run_trials(doublings(config, base), base, run);
    const std::string title = std::format("{} on {}", info.workload, info.machine);
    const std::string verdict = get_explain_verdict(trials, base);
    const std::string limit = run_verdict(base) + measure_cpu_cost(base, run);
    const double fps = per_second(base, base.frames.size());
    write_page(report, {{"page", "explain"},
                        {"title", title},
                        {"verdict", verdict},
                        {"diagnostics", get_diagnostic_rows(base.diagnostics)},
                        {"fps", fps},
                        {"limit", limit},
                        {"loads", load_shares(base)},
                        {"trials", get_trial_rows(trials)}});
    const trial* best = find_recommendation(trials, base);
    return std::format("{}: {}\n{}{}\n{}{}\n{}\n{}", title, rate_text(fps, "frames"),
                       format_diagnostics(base.diagnostics), limit, format_trial_table(trials, true),
                       format_trial_table(trials, false), verdict,
                       best ? "  " + best->format_options() + "\n" : "");
}

}  // namespace rastersim
