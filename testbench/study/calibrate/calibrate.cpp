#include "testbench/study/calibrate/calibrate.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include "models/core/error.h"
#include "testbench/output/output_directory.h"
#include "testbench/results/report/page.h"
#include "testbench/results/text.h"
#include "testbench/run/machine.h"
#include "testbench/study/calibrate/fit_analysis.h"
#include "testbench/study/validate/validation_table.h"

namespace rastersim {
namespace {

constexpr std::size_t max_parameter_count = 64;

std::vector<fit_parameter> parse_fit_parameters(const std::vector<std::string>& fits, const machine& board) {
    if (fits.size() > max_parameter_count)
        throw input_error(std::format("--fit: at most {} parameters are allowed, got {}", max_parameter_count,
                                      fits.size()));
    std::vector<fit_parameter> parameters;
    for (const std::string& text : fits) {
        const fit_parameter parsed = parse_fit_parameter(text, *board.config);
        if (std::ranges::contains(parameters, parsed.key, &fit_parameter::key))
            throw input_error(std::format("--fit: {} is given twice", parsed.key));
        parameters.push_back(parsed);
    }
    return parameters;
}

bool is_same_machine(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return is_preset(a) ? lower_case(a) == lower_case(b) : std::filesystem::equivalent(a, b, ignored);
}

/// The measurements as a function of the fitted parameters.
class fit_problem {
public:
    fit_problem(const std::vector<measurement>& rows, std::span<const fit_parameter> parameters,
                case_runner& runner)
        : rows_(rows), parameters_(parameters), runner_(runner) {
        for (const measurement& row : rows) {
            if (row.measured.value_or(0) != 0 && row.weight > 0) fitted_rows_.push_back(&row);
        }
        if (fitted_rows_.empty())
            throw input_error(rows[0].table, "no row has a nonzero `measured` value and a weight above 0");
    }

    std::vector<std::string> format_settings(const number_list& values) const {
        std::vector<std::string> settings;
        for (const auto& [each, value] : std::views::zip(parameters_, values))
            settings.push_back(each.key + "=" + format_number(value));
        return settings;
    }

    std::vector<std::optional<number_list>> evaluate(const std::vector<number_list>& points) {
        std::vector<case_runner::trial> trials;
        std::vector<number_list> new_points;
        for (const number_list& values : points) {
            if (!residuals_.try_emplace(values).second) continue;
            new_points.push_back(values);
            for (const measurement* row : fitted_rows_) trials.push_back({row, format_settings(values)});
        }
        const std::vector<case_result> results = runner_.run_trials(trials);
        for (const auto& [values, chunk] :
             std::views::zip(new_points, results | std::views::chunk(fitted_rows_.size()))) {
            const number_list residuals(std::from_range,
                                        std::views::zip_transform(get_residual, fitted_rows_, chunk));
            if (std::isfinite(get_squared_norm(residuals))) residuals_[values] = residuals;
        }
        return {std::from_range,
                points | std::views::transform([this](const auto& values) { return residuals_[values]; })};
    }

    /// Simulates each row with the values of a fit that left it out. A row of weight 0 was in no fit.
    number_list cross_validate(const fit_analysis& analysis, const std::vector<case_result>& fitted_results) {
        std::vector<case_runner::trial> trials;
        trials.reserve(fitted_rows_.size());
        for (std::size_t i = 0; i < fitted_rows_.size(); ++i)
            trials.push_back({fitted_rows_[i], format_settings(analysis.refit_without(i))});
        number_list values(std::from_range, fitted_results | std::views::transform(&case_result::modelled));
        const std::vector<case_result> results = runner_.run_trials(trials);
        for (const auto& [row, result] : std::views::zip(fitted_rows_, results))
            values[row - rows_.data()] = result.modelled;
        return values;
    }

private:
    /// The logarithm makes a rate and its reciprocal, a time, give the same fit.
    static double get_residual(const measurement* row, const case_result& result) {
        constexpr double min_error = -0.999;
        return std::sqrt(row->weight) * std::log1p(std::max(row->get_violation(result.modelled), min_error));
    }

    const std::vector<measurement>& rows_;
    std::span<const fit_parameter> parameters_;
    case_runner& runner_;
    std::vector<const measurement*> fitted_rows_;
    std::map<number_list, std::optional<number_list>> residuals_;
};

/// A header, and a row for each parameter.
std::vector<std::vector<std::string>> tabulate_parameters(std::span<const fit_parameter> parameters,
                                                          const number_list& values,
                                                          const std::vector<parameter_estimate>& estimates) {
    std::vector<std::vector<std::string>> rows{
        {"parameter", "range", "initial", "fitted", "standard_error", "status", "remark"}};
    for (const auto& [each, value, estimate] : std::views::zip(parameters, values, estimates)) {
        rows.push_back({each.key, format_number(each.minimum) + ".." + format_number(each.maximum),
                        format_number(each.initial), format_number(value),
                        estimate.is_determined ? format_significant(estimate.standard_error, 2) : "",
                        estimate.is_determined ? "fitted" : "undetermined", estimate.remark});
    }
    return rows;
}

}  // namespace

run_outcome run_calibration(calibration_options options, const sweep_options& runners) {
    const std::vector<measurement> rows = read_measurements(options.tables);
    if (options.machine.empty() && std::ranges::none_of(rows, &std::string::empty, &measurement::machine))
        options.machine = rows[0].machine;
    case_runner runner(options, runners);
    const std::string machine_name = runner.get_machine({});
    const machine board(machine_name, options.overrides);
    const std::vector<fit_parameter> parameters = parse_fit_parameters(options.fits, board);
    output_set outputs;
    runner.check_inputs(rows, outputs);
    if (std::ranges::none_of(
            rows, [&](const auto& row) { return is_same_machine(runner.get_machine(row), machine_name); }))
        throw input_error(
            rows[0].location,
            std::format("every row names a machine other than --machine {}, such as {}; empty the "
                        "machine column to fit these rows to it",
                        machine_name, rows[0].machine));
    fit_problem problem(rows, parameters, runner);
    output_directory directory(outputs, runners.out, "calibrate");
    output_file& machine_output = directory.open("machine.toml");
    output_file& parameters_csv = directory.open("parameters.csv");
    output_file& validation_csv = directory.open("validation.csv");
    output_file& report = directory.open("report.html");

    // Reports a row that cannot run as its own error, before the search would take it for an infeasible
    // point.
    const number_list initial(std::from_range, parameters | std::views::transform(&fit_parameter::initial));
    const std::vector<case_result> initial_results = runner.run_rows(rows, problem.format_settings(initial));
    for (const auto& [row, result] : std::views::zip(rows, initial_results)) {
        if (std::isnan(result.modelled)) throw std::runtime_error(row.location + ": " + result.problem);
    }

    optimizer search(parameters,
                     [&](const std::vector<number_list>& points) { return problem.evaluate(points); });
    search.on_progress = [&](const fit_point& point) {
        spdlog::info("RMS error {:.2f}% with {}", 100 * point.get_rms(),
                     join(problem.format_settings(point.values), " "));
    };
    const fit_point best = search.fit(options.start_count);
    const std::vector<std::string> settings = problem.format_settings(best.values);
    const fit_analysis analysis(search, best);
    const std::vector<parameter_estimate> estimates = analysis.estimate_parameters();
    const std::vector<case_result> results = runner.run_rows(rows, settings);
    const validation_table table(rows, results, problem.cross_validate(analysis, results));

    const auto parameter_rows = tabulate_parameters(parameters, best.values, estimates);
    nlohmann::json page = table.get_page_data("Calibration of " + machine_name);
    page["parameters"] = parameter_rows;
    std::string warnings;
    for (const auto& [each, setting, estimate] : std::views::zip(parameters, settings, estimates)) {
        machine_output << std::format("# Fitted{}: {}\n", estimate.is_determined ? "" : ", but undetermined",
                                      setting);
        if (estimate.is_determined) continue;
        const std::string message =
            std::format("The data cannot determine {}: {}.", each.key, estimate.remark);
        warnings += message + "\n";
        page["diagnostics"].push_back(
            {{"source", ""}, {"code", "undetermined"}, {"message", message}, {"invalidates", false}});
    }
    options.overrides.append_range(settings);
    machine_output << machine_toml(*machine(machine_name, options.overrides).config);
    for (const auto& row : parameter_rows) parameters_csv << csv_line(row);
    table.write_csv(validation_csv);
    write_page(report, page);
    directory.commit();

    run_outcome outcome;
    outcome.summary = std::format("{}\n{}\n{}Machine: {} ({} run)\n", table.format_text(),
                                  table_text(parameter_rows, parameter_rows[0].size()), warnings,
                                  directory.get_path("machine.toml").string(),
                                  count_text(runner.get_simulation_count(), "simulation"));
    return outcome;
}

}  // namespace rastersim
