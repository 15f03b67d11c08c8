#include "testbench/study/sweep/sweep.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "testbench/output/directory_lock.h"
#include "testbench/output/output_directory.h"
#include "testbench/output/shell.h"
#include "testbench/output/terminal.h"
#include "testbench/run/inactive_overrides.h"
#include "testbench/run/machine.h"
#include "testbench/study/explain.h"
#include "testbench/study/sweep/name_check.h"
#include "testbench/study/sweep_study.h"

namespace rastersim {
namespace {

constexpr std::size_t max_failures_shown = 10;

/// Mistyped input must not cost the user an earlier sweep's table.
void refuse_if_all_input_was_bad(const std::vector<run_request>& points, const point_store& store) {
    const auto was_refused = [&](const run_request& point) {
        const auto failure = store.get_failure(point);
        return failure && failure->bad_input;
    };
    if (std::all_of(points.begin(), points.end(), was_refused))
        throw input_error(store.get_failure(points[0])->cause);
}

void take_study_file(sweep_plan& plan, output_set& outputs) {
    const auto is_study = [](const std::string& name) { return lower_case(name).ends_with(".toml"); };
    const auto found = std::find_if(plan.workloads.begin(), plan.workloads.end(), is_study);
    if (found == plan.workloads.end()) return;
    const std::string study = std::move(*found);
    plan.workloads.erase(found);
    if (const auto second = std::ranges::find_if(plan.workloads, is_study); second != plan.workloads.end())
        throw input_error(
            std::format("WORKLOAD: at most one study file is allowed, got '{}' and '{}'", study, *second));
    outputs.protect(study);
    plan.add_study(study);
}

/// The directory keeps a copy of the built-in cost model, and later sweeps there use it as the user has
/// edited it.
std::string cost_file_for(const sweep_plan& plan, const std::filesystem::path& out, output_set& outputs) {
    if (!plan.cost_file.empty()) return plan.cost_file;
    if (std::filesystem::exists(out / "cost.toml")) return out / "cost.toml";
    outputs.write(out / "cost.toml", sweep_study::default_cost_model());
    return "";
}

void write_table(std::ostream& csv, const sweep_points& points, const sweep_study& study,
                 const std::vector<std::string>& errors, const point_store& store) {
    const auto write_row = [&](std::vector<std::string> row, const std::vector<std::string>& results,
                               std::initializer_list<std::string> last) {
        row.insert(row.end(), results.begin(), results.end());
        row.insert(row.end(), last);
        csv << csv_line(row);
    };
    write_row(points.keys, study.columns(), {"error", "folder", "command"});
    for (std::size_t i = 0; i < points.requests.size(); ++i) {
        const run_request& point = points.requests[i];
        write_row(points.values[i], study.cells(i),
                  {errors[i], "points" / store.get_directory(point).filename(), get_command(point)});
    }
}

}  // namespace

std::size_t finish_points(const std::vector<run_request>& points, const point_store& store,
                          const sweep_options& options) {
    std::filesystem::create_directories(store.directory());
    if (directory_lock(store.directory(), directory_lock::attempt).busy())
        spdlog::info("--out {}: waiting for another command to release the directory", options.out);
    while (directory_lock(store.directory(), directory_lock::attempt).busy() && !was_interrupted())
        usleep(100'000);
    if (was_interrupted())
        throw std::runtime_error(std::format("interrupted before any point ran in --out {}", options.out));
    const directory_lock lock(store.directory(), directory_lock::wait);
    const std::vector<const run_request*> unfinished = store.prepare(points);
    if (options.slurm)
        run_points_on_slurm(unfinished, store, options);
    else
        run_points_here(unfinished, store, options.jobs);
    return unfinished.size();
}

trial_outcome get_outcome(const run_request& point, const point_store& store) {
    if (store.is_finished(point)) return {read_results(store.get_directory(point)), ""};
    if (const auto failure = store.get_failure(point)) return {std::nullopt, failure->cause};
    return {std::nullopt,
            was_interrupted()
                ? "not run: the sweep was interrupted"
                : std::format("no result in {}: an input file changed, or the directory is not writable",
                              store.get_directory(point).string())};
}

std::string get_command(const run_request& point) {
    return "rastersim run " + shell_line(point.arguments());
}

run_outcome run_sweep(sweep_plan plan, const sweep_options& options) {
    const std::filesystem::path out = options.out;
    output_set outputs;
    take_study_file(plan, outputs);
    const sweep_points points = plan_points(plan);
    for (const std::string& workload : plan.workloads) outputs.protect(workload);
    output_directory directory(outputs, out, "sweep");
    output_file& csv = directory.open("sweep.csv");
    output_file& report = directory.open("report.html");
    sweep_study study(points.keys, cost_file_for(plan, out, outputs), plan.requirements, plan.pareto_axes);
    check_names(study, points.requests);

    const point_store store(out / "points", options.images);
    const std::size_t run_now = finish_points(points.requests, store, options);
    refuse_if_all_input_was_bad(points.requests, store);

    std::vector<std::string> errors;
    std::size_t failed = 0;
    for (std::size_t i = 0; i < points.requests.size(); ++i) {
        const run_request& point = points.requests[i];
        const trial_outcome outcome = get_outcome(point, store);
        errors.push_back(outcome.error);
        if (outcome.results) {
            study.add(points.values[i], get_command(point), *outcome.results);
            continue;
        }
        study.add_failure(points.values[i], get_command(point), outcome.error);
        if (++failed <= max_failures_shown && store.get_failure(point))
            spdlog::error("{}: {}", get_command(point), outcome.error);
    }
    write_table(csv, points, study, errors, store);
    study.write_report(report);
    directory.commit();

    run_outcome outcome;
    outcome.partial = was_interrupted();
    outcome.exit_status = failed > 0 ? 1 : 0;
    outcome.summary = study.summary();
    outcome.summary += std::format("\nTable: {} ({} points", (out / "sweep.csv").string(), errors.size());
    if (run_now < errors.size())
        outcome.summary += std::format(", {} finished earlier", errors.size() - run_now);
    outcome.summary += failed > 0 ? std::format(", {} with no result)\n", failed) : ")\n";
    if (outcome.partial) outcome.summary += "Interrupted, so this is partial. The same command resumes.\n";
    return outcome;
}

run_outcome run_explain(const run_request& request, const sweep_options& options) {
    const std::filesystem::path out = options.out;
    const machine board(request.machine, request.overrides);
    check_overrides(request, board);
    output_set outputs;
    outputs.protect(request.workload);
    output_directory directory(outputs, out, "explain");
    output_file& report = directory.open("report.html");
    const point_store store(out / "points", options.images);

    const auto run_trials = [&](const std::vector<std::vector<std::string>>& changes) {
        std::vector<run_request> trials(changes.size(), request);
        for (std::size_t i = 0; i < trials.size(); ++i)
            trials[i].overrides.insert(trials[i].overrides.end(), changes[i].begin(), changes[i].end());
        finish_points(trials, store, options);
        if (was_interrupted())
            throw std::runtime_error(
                std::format("interrupted; the same command resumes from --out {}", options.out));
        std::vector<trial_outcome> outcomes;
        for (const run_request& trial : trials) outcomes.push_back(get_outcome(trial, store));
        return outcomes;
    };
    run_outcome outcome;
    outcome.summary = explain(*board.config, run_trials, report);
    directory.commit();
    return outcome;
}

std::string csv_line(const std::vector<std::string>& cells) {
    std::vector<std::string> fields;
    for (const std::string& cell : cells) {
        const bool is_formula = cell.find_first_of("=+-@\t\r") == 0 && !try_parse<double>(cell);
        std::string field = is_formula ? "'" : "";
        for (const char letter : cell) field.append(letter == '"' ? 2 : 1, letter);
        fields.push_back(field.find_first_of(",;\"\r\n\t") == std::string::npos ? field : '"' + field + '"');
    }
    return std::format("{}\n", join(fields, ","));
}

}  // namespace rastersim
