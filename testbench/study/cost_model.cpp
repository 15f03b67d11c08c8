#include "testbench/study/cost_model.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "platform/toml_file.h"
#include "testbench/study/cost_factors.h"

namespace rastersim {
namespace {

double parse_weight(const toml_entry& entry, const std::string& name) {
    const std::string text = entry.text();
    const double weight = try_parse<double>(trimmed(text)).value_or(NAN);
    if (!std::isfinite(weight) || weight < 0)
        throw input_error(entry.where,
                          std::format("weight of '{}' must be a number of at least 0, got '{}'", name, text));
    return weight;
}

bool remove_prefix(std::string& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.erase(0, prefix.size());
    return true;
}

std::vector<double> get_amounts(const std::vector<cost_model::term>& terms, const cost_factors& factors) {
    const auto get_amount = [&](const cost_model::term& each) {
        return located_at(each.where, [&] { return factors.get_product(each.name); });
    };
    return {std::from_range, terms | std::views::transform(get_amount)};
}

}  // namespace

std::string_view cost_model::built_in_text() {
    return
#include "default_cost.inc"
        ;
}

cost_model::cost_model(const std::string& file) {
    const toml_file model =
        file.empty() ? toml_file(built_in_text(), "built-in cost model") : toml_file(file);
    for (const toml_entry& entry : model.entries()) {
        if (entry.key == "kind") {
            kind_ = lower_case(entry.text());
            continue;
        }
        std::string key = entry.key;
        std::string name = "cost";
        if (remove_prefix(key, "costs.")) {
            name = key.substr(0, key.find('.'));
            if (!remove_prefix(key, name + "."))
                throw input_error(entry.where, std::format("{} must be a table of weights", entry.key));
        }
        formula& target = find_or_add_formula(name, entry.where);
        if (key == "fixed") {
            target.fixed = parse_weight(entry, key);
        } else {
            remove_prefix(key, "terms.");
            target.terms.push_back({key, entry.where, parse_weight(entry, key)});
        }
    }
    const auto primary = std::ranges::find(formulas_, "cost", &formula::name);
    if (primary != formulas_.end()) {
        std::rotate(formulas_.begin(), primary, primary + 1);
    } else {
        formulas_.insert(formulas_.begin(), formulas_.empty() ? formula() : formulas_[0]);
        formulas_[0].name = "cost";
    }
}

cost_model::formula& cost_model::find_or_add_formula(const std::string& name, const std::string& where) {
    const auto found = std::ranges::find(formulas_, name, &formula::name);
    if (found != formulas_.end()) return *found;
    constexpr std::array text_columns{"valid", "diagnostics", "bottleneck", "pareto",  "meets",
                                      "error", "folder",      "command",    "machine", "workload"};
    if (name.empty() || name[0] <= '9' ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != name.npos ||
        std::ranges::contains(text_columns, name))
        throw input_error(
            where,
            std::format("a cost's name must be an identifier that is not a column of sweep.csv, got '{}'",
                        name));
    return formulas_.emplace_back(formula{name, where, 0, {}});
}

cost_list cost_model::evaluate(const run_results& results) const {
    if (!applies_to(results)) return {};
    const cost_factors factors(results);
    cost_list costs;
    for (const formula& each : formulas_) {
        if (factors.has_result(each.name))
            throw input_error(each.where,
                              std::format("cost '{}' has the name of a figure or rating", each.name));
        costs.emplace_back(each.name, each.get_sum(get_amounts(each.terms, factors)));
    }
    return costs;
}

std::vector<std::string> cost_model::get_names() const {
    return {std::from_range, formulas_ | std::views::transform(&formula::name)};
}

std::optional<std::vector<double>> cost_model::amounts(const run_results& results) const {
    if (!applies_to(results)) return std::nullopt;
    return get_amounts(get_terms(), cost_factors(results));
}

double cost_model::formula::get_sum(const std::vector<double>& amounts) const {
    double total = fixed;
    for (std::size_t i = 0; i < terms.size(); ++i) total += terms[i].weight * amounts[i];
    return total;
}

}  // namespace rastersim
