#include <algorithm>
#include <ranges>

#include "testbench/results/metrics.h"
#include "testbench/results/report/page.h"
#include "testbench/results/text.h"
#include "testbench/study/sweep_table.h"

namespace rastersim {
namespace {

using nlohmann::json;

constexpr std::size_t max_report_numbers = 400'000;
constexpr std::size_t longest_cause = 300;

/// Numbers each distinct string, so that the page holds it once.
struct string_pool {
    std::vector<std::string> strings;
    std::map<std::string, std::size_t> numbers;

    std::size_t number(std::string_view text) {
        const auto [entry, is_new] = numbers.try_emplace(std::string(text), strings.size());
        if (is_new) strings.emplace_back(text);
        return entry->second;
    }
};

/// Every metric, and up to the size limit the ratings and counters that are not zero throughout.
std::vector<std::size_t> plotted_columns(const sweep_table& table) {
    const std::vector<std::size_t> leading = table.leading_columns();
    std::vector<std::size_t> chosen;
    for (const bool extras : {false, true}) {
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
            const bool needed = table.columns[i].from == sweep_table::source::metric ||
                                table.columns[i].name == "on_chip_bytes" ||
                                std::count(leading.begin(), leading.end(), i);
            if (needed == extras) continue;
            const auto counted = [i](const sweep_table::point& row) { return row.metric(i) > 0; };
            const bool fits = chosen.size() * table.points.size() < max_report_numbers;
            if (needed || (fits && std::any_of(table.points.begin(), table.points.end(), counted)))
                chosen.push_back(i);
        }
    }
    return chosen;
}

void add_points(json& data, const sweep_table& table) {
    const std::vector<std::size_t> columns = plotted_columns(table);
    for (const std::size_t column : columns) {
        const std::string& name = table.columns[column].name;
        data["figures"].push_back(name);
        if (is_higher_better(name)) data["higher_is_better"].push_back(name);
    }
    std::vector<string_pool> values(table.keys.size());
    string_pool words;
    for (const sweep_table::point& row : table.points) {
        json point{{"values", json::array()}};
        for (std::size_t key = 0; key < values.size(); ++key)
            point["values"].push_back(values[key].number(row.values[key]));
        for (const auto& piece : split(row.command, ' ')) point["command"].push_back(words.number(piece));
        if (row.error.empty()) {
            point["limit"] = row.bottleneck;
            point["valid"] = row.valid;
            point["meets"] = row.meets;
            point["meets_ignoring_cost"] = row.meets_ignoring_cost;
            if (!row.diagnostic_codes.empty()) point["diagnostics"] = row.diagnostic_codes;
            for (const std::size_t column : columns)
                point["figures"].push_back(rounded(static_cast<double>(row.metric(column))));
        } else {
            point["error"] = row.error.substr(0, longest_cause);
        }
        data["points"].push_back(std::move(point));
    }
    for (std::size_t key = 0; key < values.size(); ++key)
        data["keys"].push_back({{"name", table.keys[key]}, {"values", values[key].strings}});
    data["words"] = words.strings;
}

/// Returns the indices of the terms that differ between designs. The others go into the fixed cost.
std::vector<std::size_t> add_cost_terms(json& data, const sweep_table& table) {
    auto costed =
        table.designs | std::views::filter([](const auto& each) { return each.amounts.has_value(); });
    if (costed.empty()) return {};
    std::vector<double> shared_amounts = *costed.front().amounts;
    std::vector<std::size_t> varied;
    for (std::size_t i = 0; i < shared_amounts.size(); ++i) {
        if (std::ranges::all_of(costed,
                                [&](const auto& each) { return (*each.amounts)[i] == shared_amounts[i]; }))
            continue;
        const cost_model::term& term = table.costs.get_terms()[i];
        varied.push_back(i);
        shared_amounts[i] = 0;
        data["terms"].push_back({{"name", term.name}, {"weight", term.weight}});
    }
    data["fixed_cost"] = table.costs.cost(shared_amounts);
    return varied;
}

void add_designs(json& data, const sweep_table& table) {
    const std::vector<std::size_t> varied_terms = add_cost_terms(data, table);
    for (const sweep_table::design& each : table.designs) {
        json design{{"points", each.points},
                    {"valid", each.valid},
                    {"meets", each.meets},
                    {"worst", each.worst},
                    {"typical", each.typical}};
        if (each.amounts) {
            design["amounts"] = json::array();
            for (const std::size_t i : varied_terms) design["amounts"].push_back((*each.amounts)[i]);
        }
        data["designs"].push_back(std::move(design));
    }
}

/// The columns that the report offers as axes of a Pareto front.
std::vector<std::string> list_cost_axes(const sweep_table& table) {
    std::vector<std::string> candidates = table.pareto_axes;
    candidates.append_range(table.costs.get_names());
    candidates.insert(candidates.end(), {"on_chip_bytes", "power_watts", "frame_energy_joules"});
    std::vector<std::string> names;
    for (const std::string& name : candidates) {
        if (std::ranges::contains(table.columns, name, &sweep_table::column::name) &&
            !std::ranges::contains(names, name))
            names.push_back(name);
    }
    return names;
}

}  // namespace

void write_sweep_report(std::ostream& out, const sweep_table& table) {
    json data{{"page", "sweep"},
              {"title", "Sweep of " + count_text(table.points.size(), "point")},
              {"verdict", get_sweep_verdict(table)},
              {"diagnostics", get_diagnostic_rows(table.summarize_diagnostics())},
              {"requirement", table.requirement_text()},
              {"objective", table.objective},
              {"pareto_axes", table.pareto_axes},
              {"cost_axes", list_cost_axes(table)},
              {"crossovers", table.crossovers()},
              {"design_keys", table.design_keys}};
    for (const char* list : {"keys", "figures", "higher_is_better", "leading", "points", "terms", "designs",
                             "cost_requirements"})
        data[list] = json::array();
    for (const std::size_t column : table.leading_columns())
        data["leading"].push_back(table.columns[column].name);
    for (const requirement& each : table.requirements) {
        if (each.metric() == "cost")
            data["cost_requirements"].push_back(
                {{"operator", each.get_operator()}, {"bound", each.get_bound()}});
    }
    add_points(data, table);
    add_designs(data, table);
    write_page(out, data);
}

}  // namespace rastersim
