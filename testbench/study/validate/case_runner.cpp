#include "testbench/study/validate/case_runner.h"

#include <format>
#include <ranges>

#include "models/core/error.h"
#include "testbench/output/terminal.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/diagnostic_text.h"
#include "testbench/results/text.h"
#include "testbench/run/inactive_overrides.h"
#include "testbench/study/point_values.h"
#include "testbench/study/validate/expression.h"

namespace rastersim {
namespace {

run_request make_baseline_request(const measurement& row, run_request request) {
    request.workload = row.baseline;
    return request;
}

double find_value(const std::vector<point_value>& values, const std::string& name) {
    const auto found = std::ranges::find(values, name, &point_value::name);
    if (found != values.end()) return static_cast<double>(found->value);
    throw input_error(std::format(
        "unknown metric '{}'; the nearest numeric column of sweep.csv is {}", name,
        nearest_name(name, {std::from_range, values | std::views::transform(&point_value::name)})));
}

}  // namespace

case_runner::case_runner(validation_options options, sweep_options runners)
    : options_(std::move(options)),
      runners_(std::move(runners)),
      store_(std::filesystem::path(runners_.out) / "points", runners_.images),
      costs_(options_.cost_file) {}

std::string case_runner::get_machine(const measurement& row) const {
    if (!row.machine.empty()) return row.machine;
    return options_.machine.empty() ? run_request().machine : options_.machine;
}

void case_runner::check_inputs(const std::vector<measurement>& rows, output_set& outputs) const {
    for (const std::string& table : options_.tables) outputs.protect(table);
    for (const measurement& row : rows) {
        located_at(row.location, [&] {
            const run_request request = make_request({&row, {}});
            const machine board(request.machine, request.overrides);
            check_overrides(request, board);
            for (const std::string& path : board.file.paths) outputs.protect(path);
        });
    }
}

run_request case_runner::make_request(const trial& each) const {
    run_request request;
    request.workload = each.row->workload;
    request.machine = get_machine(*each.row);
    request.frames = each.row->frames;
    request.skipped_frames = each.row->skipped_frames;
    request.overrides = options_.overrides;
    request.overrides.append_range(each.fitted_settings);
    request.overrides.append_range(each.row->overrides);
    if (each.fitted_settings.empty()) return request;
    // A run refuses an override that has no effect, and a fitted parameter may have none on some rows.
    const machine board(request.machine, request.overrides);
    for (const inactive_override& inactive : find_inactive_overrides(request, board))
        std::erase(request.overrides, inactive.text);
    return request;
}

std::vector<case_result> case_runner::run_trials(const std::vector<trial>& trials) {
    std::vector<case_result> results(trials.size());
    std::vector<run_request> requests;
    for (auto&& [each, result] : std::views::zip(trials, results)) {
        try {
            result.request = requests.emplace_back(make_request(each));
            if (!each.row->baseline.empty())
                requests.push_back(make_baseline_request(*each.row, result.request));
        } catch (const input_error& error) {
            result.problem = error.what();
            result.is_bad_input = true;
        }
    }
    simulation_count_ += finish_points(requests, store_, runners_);
    if (was_interrupted())
        throw std::runtime_error("interrupted; the same command resumes from the runs that --out holds");
    for (auto&& [each, result] : std::views::zip(trials, results)) {
        if (result.problem.empty()) located_at(each.row->location, [&] { read_result(*each.row, result); });
    }
    return results;
}

std::vector<case_result> case_runner::run_rows(const std::vector<measurement>& rows,
                                               const std::vector<std::string>& fitted_settings) {
    std::vector<trial> trials;
    trials.reserve(rows.size());
    for (const measurement& row : rows) trials.push_back({&row, fitted_settings});
    std::vector<case_result> results = run_trials(trials);
    for (const auto& [row, result] : std::views::zip(rows, results)) {
        if (result.is_bad_input) throw input_error(row.location, result.problem);
    }
    return results;
}

void case_runner::read_result(const measurement& row, case_result& result) const {
    std::vector<run_request> requests{result.request};
    if (!row.baseline.empty()) requests.push_back(make_baseline_request(row, result.request));
    std::vector<std::vector<point_value>> values;
    std::vector<std::string> problems;
    for (const run_request& request : requests) {
        const trial_outcome outcome = get_outcome(request, store_);
        if (!outcome.results) {
            result.problem = outcome.error;
            result.is_bad_input = store_.get_failure(request).value_or({}).bad_input;
            return;
        }
        const run_record& record = outcome.results->record;
        if (values.empty()) result.bottleneck = get_bottleneck(run_ranking(record));
        if (!record.diagnostics.is_valid())
            problems.push_back(
                std::format("invalid run ({})", format_invalidating_codes(record.diagnostics)));
        values.push_back(get_point_values(*outcome.results, costs_));
    }
    result.modelled =
        row.scale * evaluate_expression(row.metric, [&](const std::string& name) {
            return find_value(values[0], name) - (values.size() > 1 ? find_value(values[1], name) : 0);
        });
    if (!std::isfinite(result.modelled)) {
        result.modelled = NAN;
        problems.push_back(std::format("metric {} divides by 0 or overflows", row.metric));
    }
    for (const requirement& condition : row.conditions) {
        const double actual = evaluate_expression(
            condition.metric(), [&](const std::string& name) { return find_value(values[0], name); });
        if (!condition.met_by(actual))
            problems.push_back(
                std::format("requires {}, got {}", condition.text(), format_significant(actual, 6)));
    }
    result.problem = join(problems, "; ");
}

}  // namespace rastersim
