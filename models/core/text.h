#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rastersim {

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

/// Without the white space at either end.
inline std::string trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos) return {};
    return std::string(text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first));
}

/// Empty parts are kept.
inline std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char letter : text) {
        if (letter == separator)
            parts.emplace_back();
        else
            parts.back() += letter;
    }
    return parts;
}

/// The elements as `{}` formats them, with `separator` between them.
template <std::ranges::input_range Range>
std::string join(Range&& elements, std::string_view separator) {
    std::string text;
    for (std::string_view prefix; const auto& element : elements)
        std::format_to(std::back_inserter(text), "{}{}", std::exchange(prefix, separator), element);
    return text;
}

/// The shortest digits that parse back to `value`. Unlike `{}`, it gives "100000" and not "1e+05".
template <std::floating_point Number>
std::string format_number(Number value) {
    if (!(std::abs(value) >= Number{1e-4F} && std::abs(value) < Number{1e16F}))
        return std::format("{}", value);
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr};
}

}  // namespace rastersim
