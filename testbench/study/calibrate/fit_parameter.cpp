#include "testbench/study/calibrate/fit_parameter.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "platform/machine_file.h"

namespace rastersim {

double fit_parameter::to_coordinate(double value) const {
    return minimum > 0 ? std::log(value / minimum) / std::log(maximum / minimum)
                       : (value - minimum) / (maximum - minimum);
}

double fit_parameter::to_value(double coordinate) const {
    double value = minimum > 0 ? minimum * std::pow(maximum / minimum, coordinate)
                               : std::lerp(minimum, maximum, coordinate);
    if (type == domain::real) {
        // Five digits of the range keep a machine file readable, and make repeated trials identical.
        const double magnitude = minimum > 0 ? std::min(value, maximum - minimum) : maximum - minimum;
        const int decimals = std::clamp(4 - static_cast<int>(std::floor(std::log10(magnitude))), 0, 15);
        value = try_parse<double>(std::format("{:.{}f}", value, decimals)).value_or(value);
    } else if (type == domain::power_of_two && value > 1) {
        value = std::exp2(std::round(std::log2(value)));
    } else {
        value = std::round(value);
    }
    return std::clamp(value, minimum, maximum);
}

double fit_parameter::offset_value(double value, double step) const {
    const double offset = to_value(std::clamp(to_coordinate(value) + step, 0.0, 1.0));
    if (offset != value || !is_discrete()) return offset;
    const bool is_geometric = type == domain::power_of_two;
    const double above = is_geometric ? std::max(2 * value, 1.0) : value + 1;
    const double below = is_geometric ? std::floor(value / 2) : value - 1;
    return std::clamp(step > 0 ? above : below, minimum, maximum);
}

double fit_parameter::get_slope(double value) const {
    return minimum > 0 ? value * std::log(maximum / minimum) : maximum - minimum;
}

fit_parameter parse_fit_parameter(const std::string& text, machine_config& config) {
    const std::size_t dots = text.find("..");
    if (dots == std::string::npos || text.find('=') > dots || text.contains("..."))
        throw input_error(std::format("--fit must be KEY=LOW..HIGH, got '{}'", text));
    return located_at("--fit " + text, [&] {
        const auto [key, low] = split_setting(text.substr(0, dots), "--fit");
        parameter_base& target = config.at(key);
        const std::string original = target.text();
        const std::optional<double> initial = try_parse<double>(original);
        if (!initial)
            throw input_error(std::format("{} must be numeric, but takes {}; compare its values with sweep",
                                          key, target.allowed()));
        const auto parse_limit = [&](const std::string& limit) {
            target.set(limit);
            return try_parse<double>(target.text()).value_or(NAN);
        };
        fit_parameter result{key, parse_limit(low), parse_limit(text.substr(dots + 2))};
        target.set(original);
        if (!(result.minimum < result.maximum)) throw input_error("LOW must be less than HIGH");
        const std::string allowed = target.allowed();
        if (allowed.starts_with("an integer")) result.type = fit_parameter::domain::integer;
        if (allowed.starts_with("a power of two")) result.type = fit_parameter::domain::power_of_two;
        result.initial = std::clamp(*initial, result.minimum, result.maximum);
        return result;
    });
}

}  // namespace rastersim
