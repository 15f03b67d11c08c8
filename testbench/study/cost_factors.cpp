#include "testbench/study/cost_factors.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "models/memory/memory_ratings.h"
#include "testbench/results/metrics.h"

namespace rastersim {

cost_factors::cost_factors(const run_results& results)
    : info_(results.info), values_(results.record.ratings) {
    values_["simulated_ps"] = static_cast<double>(results.record.simulated);
    for (const metric& each : get_metrics(results.record)) values_[each.name] = each.value;
    for (const auto& [name, count] : results.record.counters)
        values_[name] = static_cast<double>(count.total);
}

double cost_factors::get_product(std::string term) const {
    std::erase_if(term, [](char letter) { return letter == ' ' || letter == '\t'; });
    double product = 1;
    for (const std::string& factor : split(term, '*')) product *= get_factor(factor);
    return product;
}

double cost_factors::get_factor(std::string_view factor) const {
    const auto get_argument = [&](std::string_view prefix) -> std::optional<std::string> {
        if (!factor.starts_with(prefix) || !factor.ends_with(')')) return std::nullopt;
        return std::string(factor.substr(prefix.size(), factor.size() - prefix.size() - 1));
    };
    if (const auto delay = get_argument("1/(1+")) return 1 / (1 + get_operand(*delay));
    if (const auto quotient = get_argument("ceil(")) return std::ceil(get_factor(*quotient));
    const std::vector<std::string> operands = split(factor, '/');
    double value = get_operand(operands[0]);
    for (const std::string& divisor : operands | std::views::drop(1))
        value = ratio(value, get_operand(divisor));
    return value;
}

/// `operand` is a number, NAME or KEY=CHOICE.
double cost_factors::get_operand(const std::string& operand) const {
    if (const auto number = try_parse<double>(operand); number && std::isfinite(*number) && *number >= 0)
        return *number;
    const std::size_t equals = operand.find('=');
    const std::string key = operand.substr(0, equals);
    if (const auto found = info_.settings.find(key); found != info_.settings.end()) {
        const setting& value = found->second;
        if (equals != std::string::npos) return value.text == operand.substr(equals + 1) ? 1 : 0;
        if (value.is_name)
            throw input_error(
                std::format("factor '{0}' is not numeric; select a choice, as in {0}={1}", key, value.text));
        return value.text == "true" ? 1 : try_parse<double>(value.text).value_or(0);
    }
    if (const auto found = values_.find(operand); found != values_.end()) return found->second;
    if (belongs_to_absent_block(operand)) return 0;

    std::vector<std::string> known_keys(std::from_range, std::views::keys(info_.settings));
    known_keys.append_range(std::views::keys(values_));
    throw input_error(std::format(
        "factor '{}' is not a setting, rating, figure or counter of machine {}; the nearest is {}", operand,
        info_.machine, nearest_name(key, known_keys)));
}

/// One cost model serves every design of a sweep, and some blocks exist only in some designs.
bool cost_factors::belongs_to_absent_block(const std::string& name) const {
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos) return false;
    const std::string block = name.substr(0, dot);
    const std::string member = name.substr(dot);
    const auto get_setting = [&](const char* key) {
        return info_.settings.contains(key) ? info_.settings.at(key).text : "";
    };
    if (get_setting("raster.architecture") == "immediate" && block == "raster")
        return member.contains("_tile_") || member == ".tiles" || member == ".passes";

    const auto names = std::views::keys(values_);
    if (std::ranges::any_of(names, [&](const std::string& each) { return each.starts_with(block + "."); }))
        return false;
    // A present memory shows which counters a memory has, apart from those of its clients.
    if (info_.settings.contains(block + ".kind"))
        return get_memory_ratings(memory_device{.page_cycle = 1, .row_cycle = 1})
                   .contains(member.substr(1)) ||
               std::ranges::any_of(names, [&](const std::string& each) { return each.ends_with(member); }) ||
               std::ranges::count(member, '.') > 1;
    constexpr std::array optional_blocks{"binner",      "list_reader",   "router",      "tile_buffer",
                                         "host_memory", "cpu",           "dma",         "color_cache",
                                         "depth_cache", "texture_cache", "vertex_fetch"};
    return info_.kind == "pipeline" && std::ranges::contains(optional_blocks, block);
}

}  // namespace rastersim
