#include "testbench/study/validate/measurement.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "models/core/error.h"
#include "testbench/run/small/csv_table.h"
#include "testbench/study/validate/expression.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

class measurement_reader {
public:
    measurement_reader(const std::string& file, std::string_view text)
        : name_(file),
          table_(file, text,
                 {{"case name", "case"},
                  {"workload", "workload"},
                  {"metric", "metric"},
                  {"measured", "measure"},
                  {"machine", "machine preset"},
                  {"set", "set override"},
                  {"frames", "frame"},
                  {"skip_frames", "skip"},
                  {"baseline", "baseline"},
                  {"scale", "scale"},
                  {"unit units"},
                  {"tolerance", "tolerance"},
                  {"weight", "weight"},
                  {"require", "require"},
                  {"source"},
                  {"note notes comment comments"}},
                 machine, csv_table::content::text) {}

    std::vector<measurement> read_all() {
        std::vector<measurement> rows;
        while (table_.read_row()) {
            if (rows.size() == max_measurement_count)
                table_.throw_error(
                    std::format("the table exceeds the limit of {} rows", max_measurement_count));
            rows.push_back(parse_row());
        }
        if (rows.empty()) throw input_error(name_, "the table has a header but no rows");
        return rows;
    }

private:
    enum column {
        name,
        workload,
        metric,
        measured,
        machine,
        set,
        frames,
        skip_frames,
        baseline,
        scale,
        unit,
        tolerance,
        weight,
        require,
        source,
        note
    };

    measurement parse_row() const {
        for (const column required : {name, workload, metric, measured}) table_.require_column(required);
        for (const column required : {name, workload, metric}) {
            if (!table_.has_value(required)) throw_invalid(required, "given");
        }
        measurement row;
        row.table = name_;
        row.location = table_.get_location();
        row.name = table_.get_text(name);
        row.workload = table_.get_text(workload);
        row.baseline = table_.get_text(baseline);
        row.machine = table_.get_text(machine);
        row.metric = lower_case(table_.get_cell(metric));
        row.unit = table_.get_text(unit);
        row.source = table_.get_text(source);
        row.note = table_.get_text(note);
        if (table_.has_value(frames)) row.frames = table_.get_integer(frames, 1, UINT32_MAX);
        if (table_.has_value(skip_frames))
            row.skipped_frames = table_.get_integer(skip_frames, 0, UINT32_MAX);
        parse_numbers(row);

        row.overrides = split_clauses(set);
        for (const std::string& setting : row.overrides) {
            if (std::ranges::count(setting, '=') != 1)
                throw_invalid(set, "KEY=VALUE pairs separated by spaces");
        }
        located_at(row.location, [&] {
            const auto check_syntax = [](const std::string& text) {
                evaluate_expression(text, [](const std::string&) { return 1.0; });
            };
            located_at("metric", [&] { check_syntax(row.metric); });
            for (const std::string& text : split_clauses(require))
                check_syntax(row.conditions.emplace_back(text).metric());
        });
        return row;
    }

    void parse_numbers(measurement& row) const {
        if (std::string_view text = table_.get_cell(measured); !text.empty()) {
            if (text.starts_with('>') || text.starts_with('<')) {
                row.bound = text[0] == '>' ? measurement::relation::at_least : measurement::relation::at_most;
                row.tolerance = 0;
                text.remove_prefix(text.substr(1).starts_with('=') ? 2 : 1);
            }
            row.measured = table_.parse_real(measured, text);
        }
        if (table_.has_value(scale)) row.scale = table_.parse_real(scale, table_.get_cell(scale));
        if (row.scale == 0) throw_invalid(scale, "other than 0");
        if (table_.has_value(weight)) row.weight = table_.parse_real(weight, table_.get_cell(weight));
        if (row.weight < 0 || row.weight > 1e6) throw_invalid(weight, "from 0 to 1000000");
        if (std::string_view text = table_.get_cell(tolerance); !text.empty()) {
            const bool is_percent = text.ends_with('%');
            text.remove_suffix(is_percent ? 1 : 0);
            row.tolerance = table_.parse_real(tolerance, text) / (is_percent ? 100 : 1);
            if (row.tolerance < 0 || (row.tolerance >= 1 && !is_percent))
                throw_invalid(tolerance, "a percentage such as 5%, or a fraction from 0 to below 1");
        }
    }

    /// Splits at white space, except where it adjoins an operator: "a = 1 b=2" has two clauses.
    std::vector<std::string> split_clauses(column index) const {
        constexpr std::string_view operators = "<>=+-*/";
        std::vector<std::string> clauses;
        bool follows_space = true;
        for (const char character : table_.get_cell(index)) {
            if (std::string_view(" \t\n").contains(character)) {
                follows_space = true;
                continue;
            }
            const bool is_new = clauses.empty() || (follows_space && !operators.contains(character) &&
                                                    !operators.contains(clauses.back().back()));
            (is_new ? clauses.emplace_back() : clauses.back()) += character;
            follows_space = false;
        }
        return clauses;
    }

    [[noreturn]] void throw_invalid(column index, std::string_view expected) const {
        table_.throw_error(
            std::format("{} must be {}, got {}", table_.get_name(index), expected,
                        table_.has_value(index) ? quote_token(table_.get_cell(index)) : "an empty cell"));
    }

    std::string name_;
    csv_table table_;
};

}  // namespace

double measurement::get_error(double modelled) const {
    const double expected = measured.value_or(NAN);
    return modelled == expected ? 0 : (modelled - expected) / std::abs(expected);
}

double measurement::get_violation(double modelled) const {
    const double error = get_error(modelled);
    const bool is_met =
        (bound == relation::at_least && error > 0) || (bound == relation::at_most && error < 0);
    return is_met ? 0 : error;
}

bool measurement::agrees_with(double modelled) const {
    constexpr double rounding_error = 1e-12;
    return std::abs(get_violation(modelled)) <= tolerance + rounding_error;
}

std::vector<measurement> parse_measurements(const std::string& table, std::string_view text) {
    return measurement_reader(table, text).read_all();
}

}  // namespace rastersim
