
#include <cmath>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "platform/machine_file.h"
#include "testbench/study/sweep/sweep_plan.h"

namespace rastersim {
namespace {

std::optional<double> range_number(const std::string& text) {
    const std::optional<double> number = try_parse<double>(trimmed(text));
    return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace

void sweep_axis::add(const std::string& value_or_range) {
    const std::string text = trimmed(value_or_range);
    const std::size_t dots = text.find("..");
    const std::optional<double> first = range_number(text.substr(0, dots));
    if (dots == std::string::npos || !first) {
        if (!text.empty()) values.push_back(text);
        return;
    }

    const std::vector<std::string> rest = split(lower_case(text.substr(dots + 2)), ':');
    const std::string stride = rest.size() > 1 ? trimmed(rest[1]) : "1";
    const bool multiplies = stride.starts_with("x");
    const std::optional<double> last = range_number(rest[0]);
    const double step = range_number(stride.substr(multiplies ? 1 : 0)).value_or(0);
    if (rest.size() > 2 || !last || *last < *first || !(multiplies ? step > 1 && *first > 0 : step > 0))
        throw input_error(where, std::format("{}: range must be ascending, with a step above 0 or a factor "
                                             "above 1, as in 1..8, 0..100:10 or 16..1024:x2; got '{}'",
                                             key, text));

    const bool rounds = multiplies && *first == std::floor(*first) && *last == std::floor(*last);
    for (std::size_t i = 0;; ++i) {
        const auto steps = static_cast<double>(i);
        const double exact = multiplies ? *first * std::pow(step, steps) : *first + step * steps;
        if (exact > *last + 1e-12 * std::abs(*last)) return;
        if (i == max_sweep_points || values.size() == max_sweep_points)
            throw input_error(where, std::format("{}: range '{}' exceeds the limit of {} values for a key",
                                                 key, text, max_sweep_points));
        const std::string value = std::format("{:.12g}", rounds ? std::round(exact) : exact);
        if (i == 0 || value != values.back()) values.push_back(value);
    }
}

sweep_axis parse_axis(const std::string& text) {
    const auto [key, list] = split_setting(text, "--vary");
    sweep_axis axis{key, {}, "--vary"};
    for (const std::string& value : split(list, ',')) axis.add(value);
    return axis;
}

}  // namespace rastersim
