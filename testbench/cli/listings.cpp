
#include <algorithm>
#include <format>
#include <iostream>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/cli/commands.h"
#include "testbench/run/machine.h"

namespace rastersim::commands {
namespace {

using table_row = std::vector<std::string>;

/// Prints the rows that contain the line's word, under the first row.
int print_table(std::vector<table_row> rows, const command_line& line) {
    const auto lacks_word = [&](const table_row& row) {
        return lower_case(join(row, " ")).find(lower_case(line.first)) == std::string::npos;
    };
    rows.erase(std::remove_if(rows.begin() + 1, rows.end(), lacks_word), rows.end());
    if (rows.size() == 1)
        throw input_error(std::format("WORD: no {} row contains '{}'{}", lower_case(rows[0][0]), line.first,
                                      line.command == machines ? "" : " on --machine " + line.run.machine));

    if (line.markdown) {
        for (auto row = rows.begin() + 1; row != rows.end(); ++row) row->front() = "`" + row->front() + "`";
        rows.insert(rows.begin() + 1, table_row(rows[0].size(), "---"));
        for (const table_row& row : rows) std::cout << std::format("| {} |\n", join(row, " | "));
        return 0;
    }
    constexpr std::size_t widest_column = 42;
    std::vector<std::size_t> widths(rows[0].size() - 1);
    for (const table_row& row : rows)
        for (std::size_t i = 0; i < widths.size(); ++i)
            if (row[i].size() <= widest_column) widths[i] = std::max(widths[i], row[i].size());
    for (const table_row& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i)
            std::cout << std::format("{:<{}}  ", row[i], widths[i]);
        std::cout << row.back() << '\n';
    }
    return 0;
}

}  // namespace

int machines(const command_line& line) {
    std::vector<table_row> rows;
    for (const std::string& name : preset_names()) {
        const machine_file preset = read_machine_file(name);
        rows.push_back({name, preset.kind, preset.description});
    }
    std::stable_partition(rows.begin(), rows.end(),
                          [](const table_row& row) { return row[1] == "pipeline"; });
    rows.insert(rows.begin(), {"Machine", "Kind", "Description"});
    return print_table(rows, line);
}

int params(const command_line& line) {
    const machine board(line.run.machine, line.run.overrides);
    std::vector<table_row> rows{{"Key", "Value", "Takes", "Meaning"}};
    for (const parameter_group* group : board.config->groups())
        for (const parameter_base* value : group->parameters())
            rows.push_back({value->key(), value->text(), value->allowed(), value->help()});
    return print_table(rows, line);
}

int counters(const command_line& line) {
    std::vector<table_row> rows{{"Counter", "Meaning"}};
    const run_results idle = idle_results(line.run);
    for (const auto& [name, counted] : idle.record.counters) rows.push_back({name, counted.help});
    return print_table(rows, line);
}

}  // namespace rastersim::commands
