#include <filesystem>
#include <format>
#include <map>
#include <ranges>

#include "models/core/error.h"
#include "platform/machine_file.h"
#include "testbench/run/small/text_input.h"
#include "testbench/study/validate/measurement.h"

namespace rastersim {
namespace {

const std::map<std::string, std::string_view>& get_built_in_tables() {
    static const std::map<std::string, std::string_view> tables{
#include "built_in_tables.inc"
    };
    return tables;
}

/// Whether `spec`, with or without the options that follow a comma, names a file.
bool names_existing_file(const std::string& spec) {
    std::error_code ignored;
    return std::filesystem::exists(spec, ignored) ||
           std::filesystem::exists(spec.substr(0, spec.find(',')), ignored);
}

/// Looks beside the table first, and then in the working directory.
void resolve_path(std::string& spec, const std::filesystem::path& table) {
    if (spec.empty() || lower_case(spec).starts_with("synthetic:")) return;
    const std::string beside = table.parent_path() / spec;
    if (names_existing_file(beside) || !names_existing_file(spec)) spec = beside;
}

std::vector<measurement> read_table(const std::string& name) {
    const auto& built_in = get_built_in_tables();
    if (const auto found = built_in.find(lower_case(name)); found != built_in.end())
        return parse_measurements(found->first, found->second);
    if (!names_existing_file(name))
        throw input_error(name, "no such file or built-in table; the built-in tables are " +
                                    join(std::views::keys(built_in), ", "));
    std::vector<measurement> rows = parse_measurements(name, read_small_file(name));
    for (measurement& row : rows) {
        resolve_path(row.workload, name);
        resolve_path(row.baseline, name);
        if (!is_preset(row.machine)) resolve_path(row.machine, name);
    }
    return rows;
}

}  // namespace

std::vector<measurement> read_measurements(std::vector<std::string> tables) {
    if (tables.empty()) tables.append_range(std::views::keys(get_built_in_tables()));
    std::vector<measurement> rows;
    for (const std::string& table : tables) rows.append_range(read_table(table));
    return rows;
}

}  // namespace rastersim
