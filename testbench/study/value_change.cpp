#include "testbench/study/value_change.h"

#include <cmath>
#include <format>

#include "testbench/results/text.h"

namespace rastersim {
namespace {

std::string format_value(std::string_view name, std::optional<double> value, int digits) {
    if (!value) return "-";
    if (name.ends_with(".load")) return format_significant(100 * *value, digits) + "%";
    if (name.ends_with("_ps")) return si_text(*value / ps_per_second, "s", digits);
    return si_text(*value, name.ends_with("bytes_per_second") ? "B/s" : "", digits);
}

}  // namespace

bool value_change::exceeds(double tolerance) const {
    return std::abs(values[1].value_or(0) - values[0].value_or(0)) >
           tolerance * std::abs(values[0].value_or(0));
}

std::optional<double> value_change::get_relative_change() const {
    const auto& [first, second] = values;
    return first && second && *first != 0 ? std::optional(*second / *first - 1) : std::nullopt;
}

std::vector<std::string> value_change::format_cells() const {
    constexpr int max_digits = 17;
    int digits = 3;
    while (digits < max_digits &&
           format_value(name, values[0], digits) == format_value(name, values[1], digits))
        ++digits;
    const std::optional<double> change = get_relative_change();
    return {name, format_value(name, values[0], digits), format_value(name, values[1], digits),
            !change                                  ? ""
            : std::abs(*change) >= min_metric_change ? std::format("{:+.1f}%", 100 * *change)
                                                     : std::format("{:+.1g}%", 100 * *change)};
}

}  // namespace rastersim
