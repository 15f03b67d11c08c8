#include "testbench/study/validate/validation_table.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "testbench/results/report/page.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

std::string get_bound_prefix(const measurement& row) {
    if (row.bound == measurement::relation::equal) return "";
    return row.bound == measurement::relation::at_least ? ">=" : "<=";
}

std::string format_error(double error) {
    return std::isnan(error) ? "" : std::format("{:+.1f}%", 100 * error);
}

std::string format_cell(double value) {
    return std::isnan(value) ? "" : format_number(value);
}

std::string format_quantity(double value, const std::string& unit) {
    if (std::isnan(value)) return "";
    const bool is_count = value == std::floor(value);
    return (is_count ? format_number(value) : format_significant(value, 5)) + (unit.empty() ? "" : " ") +
           unit;
}

std::string describe_errors(const std::vector<double>& magnitudes) {
    const double sum = std::ranges::fold_left(magnitudes, 0.0, std::plus());
    return std::format("mean {:.1f}%, worst {:.1f}% over {}",
                       100 * sum / static_cast<double>(magnitudes.size()), 100 * std::ranges::max(magnitudes),
                       count_text(magnitudes.size(), "case"));
}

}  // namespace

validation_table::validation_table(const std::vector<measurement>& rows, std::vector<case_result> results,
                                   const std::vector<double>& held_out_values)
    : is_cross_validated_(!held_out_values.empty()) {
    for (std::size_t i = 0; i < rows.size(); ++i)
        entries_.push_back({std::move(results[i]), &rows[i], is_cross_validated_ ? held_out_values[i] : NAN});
}

bool validation_table::entry::has_failed() const {
    return !problem.empty() || (row->measured && !row->agrees_with(modelled));
}

std::string validation_table::entry::get_status() const {
    if (has_failed()) return "FAILED";
    return row->measured ? "ok" : "predicted";
}

std::size_t validation_table::count_failures() const {
    return std::ranges::count_if(entries_, &entry::has_failed);
}

std::vector<std::string> validation_table::summarize_errors() const {
    std::vector<std::string> lines;
    const auto share_table = [](const entry& a, const entry& b) { return a.row->table == b.row->table; };
    for (const auto& table : entries_ | std::views::chunk_by(share_table)) {
        for (const auto& [label, value] : {std::pair<const char*, double entry::*>("error", &entry::modelled),
                                           {"cross-validated error", &entry::held_out_value}}) {
            std::vector<double> magnitudes;
            for (const entry& each : table) {
                const double error = each.row->get_error(each.*value);
                if (std::isfinite(error) && each.row->bound == measurement::relation::equal)
                    magnitudes.push_back(std::abs(error));
            }
            if (!magnitudes.empty())
                lines.push_back(
                    std::format("{}: {}: {}.", table.front().row->table, label, describe_errors(magnitudes)));
        }
    }
    return lines;
}

std::string validation_table::get_verdict() const {
    const std::size_t prediction_count = std::ranges::count_if(
        entries_, [](const entry& each) { return !each.row->measured && !each.has_failed(); });
    const std::size_t checked_count = entries_.size() - prediction_count;
    std::vector<std::string> clauses;
    if (checked_count > 0)
        clauses.push_back(std::format("{} of {} within tolerance", checked_count - count_failures(),
                                      count_text(checked_count, "case")));
    if (prediction_count > 0) clauses.push_back(count_text(prediction_count, "prediction"));
    return join(clauses, "; ") + ".";
}

std::string validation_table::format_text() const {
    std::vector<std::vector<std::string>> cells{
        {"machine", "case", "limit", "measured", "modelled", "error", "result"}};
    if (is_cross_validated_) cells[0].emplace_back("cross-validated");
    std::string problems;
    for (const entry& each : entries_) {
        const measurement& row = *each.row;
        cells.push_back({each.request.machine, row.name, each.bottleneck,
                         get_bound_prefix(row) + format_quantity(row.measured.value_or(NAN), row.unit),
                         format_quantity(each.modelled, row.unit), format_error(row.get_error(each.modelled)),
                         each.get_status()});
        if (is_cross_validated_) cells.back().push_back(format_error(row.get_error(each.held_out_value)));
        if (!each.problem.empty())
            problems += std::format("{}: {}: {}\n", row.location, row.name, each.problem);
    }
    std::vector<std::string> lines = summarize_errors();
    lines.push_back(get_verdict());
    return std::format("{}\n{}{}\n", table_text(cells, 3), problems, join(lines, "\n"));
}

void validation_table::write_csv(std::ostream& out) const {
    out << csv_line({"case", "measured", "modelled", "error", "cross_validated_error", "result", "problem",
                     "bound", "metric", "unit", "machine", "bottleneck", "table", "source", "note",
                     "command"});
    for (const entry& each : entries_) {
        const measurement& row = *each.row;
        out << csv_line({row.name, format_cell(row.measured.value_or(NAN)), format_cell(each.modelled),
                         format_cell(row.get_error(each.modelled)),
                         format_cell(row.get_error(each.held_out_value)), lower_case(each.get_status()),
                         each.problem, get_bound_prefix(row), row.metric, row.unit, each.request.machine,
                         each.bottleneck, row.table, row.source, row.note, get_command(each.request)});
    }
}

nlohmann::json validation_table::get_page_data(const std::string& title) const {
    nlohmann::json data{{"page", "validation"},
                        {"title", title},
                        {"verdict", get_verdict()},
                        {"summary", summarize_errors()},
                        {"diagnostics", nlohmann::json::array()},
                        {"parameters", nlohmann::json::array()}};
    diagnostic_list problems;
    for (const entry& each : entries_) {
        const measurement& row = *each.row;
        if (!each.problem.empty())
            problems.add({.code = row.name, .message = each.problem, .invalidates = true});
        data["cases"].push_back({{"name", row.name},
                                 {"table", row.table},
                                 {"machine", each.request.machine},
                                 {"unit", row.unit.empty() ? row.metric : row.unit},
                                 {"bound", get_bound_prefix(row)},
                                 {"measured", row.measured.value_or(NAN)},
                                 {"modelled", each.modelled},
                                 {"error", row.get_error(each.modelled)},
                                 {"cross_validated_error", row.get_error(each.held_out_value)},
                                 {"status", each.get_status()},
                                 {"bottleneck", each.bottleneck},
                                 {"source", row.source},
                                 {"note", row.note},
                                 {"command", get_command(each.request)}});
    }
    data["diagnostics"] = get_diagnostic_rows(problems);
    return data;
}

}  // namespace rastersim
