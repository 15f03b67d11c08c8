#include "testbench/study/sweep_table.h"

#include <algorithm>
#include <format>
#include <set>

#include "models/core/parse_number.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

/// How far a column's values lie apart, in thousandths of the greatest; and that, to settle ties.
std::pair<long, long double> get_spread(const sweep_table& table, std::size_t column) {
    long double minimum = HUGE_VALL;
    long double maximum = 0;
    for (const sweep_table::point& row : table.points) {
        minimum = std::fmin(minimum, row.metric(column));
        maximum = std::fmax(maximum, row.metric(column));
    }
    return {maximum > 0 ? std::lround(1000 * (1 - minimum / maximum)) : 0, maximum};
}

std::optional<double> number_in(const std::string& text) {
    const std::optional<double> number = try_parse<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

/// The numeric key with the most values.
std::optional<std::size_t> finest_key(const sweep_table& table) {
    std::optional<std::size_t> finest;
    std::size_t max_values = 1;
    for (std::size_t key = 0; key < table.keys.size(); ++key) {
        std::set<std::optional<double>> values;
        for (const sweep_table::point& row : table.points) values.insert(number_in(row.values[key]));
        if (values.count(std::nullopt) || values.size() <= max_values) continue;
        finest = key;
        max_values = values.size();
    }
    return finest;
}

}  // namespace

std::string sweep_table::requirement_text() const {
    std::string text;
    for (const requirement& each : requirements) text += (text.empty() ? "" : " and ") + each.text();
    return text;
}

std::vector<std::size_t> sweep_table::leading_columns() const {
    std::vector<std::size_t> leading;
    const auto is_leading = [&leading](std::size_t i) {
        return std::count(leading.begin(), leading.end(), i) > 0;
    };
    const auto lead_with = [&](const std::string& name) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].name == name && !is_leading(i)) leading.push_back(i);
        }
    };
    for (const char* name : {"fps", "cpu_latency_ns", "triangles_per_second", "pixels_per_second", "cost"})
        lead_with(name);
    for (const std::string& name : pareto_axes) lead_with(name);
    for (const requirement& each : requirements) lead_with(each.metric());
    if (std::any_of(designs.begin(), designs.end(), [](const design& each) { return each.amounts; }))
        return leading;

    for (const source from : {source::rating, source::counter}) {
        std::pair<long, long double> widest{0, 0};
        std::size_t chosen = 0;
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const std::string& name = columns[i].name;
            const auto same_block = [&](const std::string& key) {
                return key.starts_with(name.substr(0, name.find('.') + 1));
            };
            if (columns[i].from != from || is_leading(i) ||
                std::none_of(keys.begin(), keys.end(), same_block))
                continue;
            if (const auto spread = get_spread(*this, i); spread > widest) {
                widest = spread;
                chosen = i;
            }
        }
        if (widest.first > 0) leading.push_back(chosen);
    }
    return leading;
}

std::vector<std::string> sweep_table::crossovers() const {
    const std::optional<std::size_t> across = finest_key(*this);
    if (!across) return {};
    std::vector<std::string> labels;
    std::map<std::string, std::map<double, const point*>> lines;
    for (const point& row : points) {
        if (!row.valid) continue;
        std::string label;
        for (std::size_t key = 0; key < keys.size(); ++key) {
            if (key != *across) label += (label.empty() ? "" : " ") + keys[key] + "=" + row.values[key];
        }
        if (!lines.count(label)) labels.push_back(label);
        lines[label][*number_in(row.values[*across])] = &row;
    }
    std::vector<std::string> sentences;
    for (const std::string& label : labels) {
        const point* before = nullptr;
        for (const auto& [value, row] : lines[label]) {
            if (before && before->bottleneck != row->bottleneck) {
                sentences.push_back(std::format("{}he limit moves from {} to {} between {}={} and {}.",
                                                label.empty() ? "T" : "With " + label + " t",
                                                before->bottleneck, row->bottleneck, keys[*across],
                                                before->values[*across], row->values[*across]));
            }
            before = row;
        }
    }
    constexpr std::size_t max_sentences = 8;
    if (sentences.size() > max_sentences) sentences.clear();  // the chart's colours say it better
    return sentences;
}

diagnostic_list sweep_table::summarize_diagnostics() const {
    diagnostic_list summary;
    for (const auto& [key, count] : diagnostic_counts) {
        const auto& [is_warning, code] = key;
        summary.add({.code = code,
                     .message = std::format(
                         "{} of {}{}; first: {}", count.point_count, count_text(points.size(), "point"),
                         is_warning ? "" : ", excluded from the ranking", count.first_message),
                     .invalidates = !is_warning});
    }
    return summary;
}

std::size_t sweep_table::count_invalid_points() const {
    return std::ranges::count_if(points, [](const point& row) { return row.error.empty() && !row.valid; });
}

std::vector<std::size_t> sweep_table::sort_designs_by_cost() const {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < designs.size(); ++i) {
        if (designs[i].valid && designs[i].amounts) order.push_back(i);
    }
    std::ranges::sort(order, {},
                      [this](std::size_t i) { return std::tuple(designs[i].cost, -designs[i].worst, i); });
    return order;
}

}  // namespace rastersim
