#include "models/core/parameter.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <sstream>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"

namespace rastersim {

void inactive_parameters::require(bool is_met, const std::string& condition,
                                  const std::vector<const parameter_base*>& parameters) {
    if (is_met) return;
    for (const parameter_base* inactive : parameters) {
        std::string& conditions = conditions_[inactive];
        conditions += (conditions.empty() ? "" : " and ") + condition;
    }
}

void inactive_parameters::require(bool is_met, const std::string& condition, const parameter_group& group) {
    require(is_met, condition, {std::from_range, group.parameters()});
}

std::optional<std::string> inactive_parameters::find_condition(const parameter_base& parameter) const {
    const auto found = conditions_.find(&parameter);
    return found == conditions_.end() ? std::nullopt : std::optional(found->second);
}

parameter_base::parameter_base(parameter_group* group, const char* name, const char* help)
    : group_(*group), key_(group->name() + "." + name), help_(help) {
    group->parameters_.push_back(this);
}

void parameter_base::set(std::string_view text) {
    if (!parse(trimmed(text)))
        throw input_error(std::format("{} must be {}, got '{}'", key_, allowed(), text));
    group_.on_set(*this);
}

void parameter_base::require(bool is_met, std::string_view rule) const {
    if (!is_met) throw input_error(std::format("{} must be {}, got {}", key_, rule, text()));
}

template <class T>
std::string parameter<T>::text() const {
    if constexpr (std::floating_point<T>) return format_number(value_);
    return std::format("{}", value_);
}

template <class T>
std::string parameter<T>::allowed() const {
    if (std::is_same_v<T, bool>) return "true or false";
    const char* kind = range_.powers_of_two     ? "a power of two"
                       : std::is_same_v<T, int> ? "an integer"
                                                : "a number";
    return std::format("{} from {} to {}", kind, format_number(range_.minimum),
                       format_number(range_.maximum));
}

template <class T>
bool parameter<T>::parse(const std::string& text) {
    const std::string lower = lower_case(text);
    if constexpr (std::is_same_v<T, bool>) {
        if (lower != "true" && lower != "false") return false;
        value_ = lower == "true";
    } else {
        const std::optional<unsigned> hexadecimal =
            lower.starts_with("0x") ? try_parse<unsigned>(lower.substr(2), 16) : std::nullopt;
        const double number = hexadecimal ? *hexadecimal : try_parse<double>(lower).value_or(NAN);
        if (!(number >= range_.minimum && number <= range_.maximum)) return false;
        if (std::is_same_v<T, int> && number != std::floor(number)) return false;
        if (range_.powers_of_two && number != 0 && number != std::exp2(std::ilogb(number))) return false;
        value_ = static_cast<T>(number);
    }
    return true;
}

template class parameter<int>;
template class parameter<double>;
template class parameter<bool>;

bool path_parameter::parse(const std::string& text) {
    if (text.empty()) return false;
    path_ = lower_case(text) == "none" ? "none" : text;
    return true;
}

choice_base::choice_base(parameter_group* group, const char* name, int index, const char* names,
                         const char* help)
    : parameter_base(group, name, help), index_(index) {
    std::istringstream list(names);
    names_.assign(std::istream_iterator<std::string>(list), {});
}

std::string choice_base::allowed() const {
    return std::format("one of {}", join(names_, ", "));
}

bool choice_base::parse(const std::string& text) {
    const auto found = std::find(names_.begin(), names_.end(), lower_case(text));
    if (found == names_.end()) return false;
    index_ = static_cast<int>(found - names_.begin());
    return true;
}

}  // namespace rastersim
