#include "testbench/study/requirement.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"

namespace rastersim {

requirement::requirement(const std::string& text) {
    const std::size_t operator_begin = std::min(text.find_first_of("<>=!"), text.size());
    const std::size_t operator_end = std::min(text.find_first_not_of("<>=!", operator_begin), text.size());
    const std::string number = trimmed(std::string_view(text).substr(operator_end));
    metric_ = lower_case(trimmed(std::string_view(text).substr(0, operator_begin)));
    operator_ = text.substr(operator_begin, operator_end - operator_begin);
    text_ = metric_ + operator_ + number;

    const auto make_error = [&text](const std::string& cause) {
        return input_error(std::format("requirement '{}'", text), cause + "; quote it, as in 'fps>=60'");
    };
    if (!std::set<std::string_view>{"<", "<=", "=", "==", ">=", ">"}.contains(operator_))
        throw make_error(std::format("operator must be one of < <= = >= >, got '{}'", operator_));
    if (metric_.empty()) throw make_error(std::format("metric name is missing before '{}'", operator_));

    std::string_view suffix = number;
    bound_ = consume_number<double>(suffix).value_or(NAN);
    const std::map<std::string_view, double> scales{{"", 1},    {"k", 1e3}, {"K", 1e3},
                                                    {"M", 1e6}, {"G", 1e9}, {"%", 0.01}};
    const auto scale = scales.find(trimmed(suffix));
    if (!std::isfinite(bound_) || scale == scales.end())
        throw make_error(
            std::format("bound must be a number with an optional suffix k, M, G or %, got '{}'", number));
    bound_ *= scale->second;
}

bool requirement::met_by(double value) const {
    // Clock periods are whole picoseconds, so a 60 Hz display runs some millionths off 60.
    const double tolerance = metric_ == "fps" ? 1e-4 : 1e-12;
    if (std::abs(value - bound_) <= tolerance * std::abs(bound_)) return operator_.ends_with('=');
    return value < bound_ ? operator_.starts_with('<') : value > bound_ && operator_.starts_with('>');
}

}  // namespace rastersim
