#pragma once

#include <charconv>
#include <optional>
#include <string_view>

// std::from_chars on a view, with a leading '+' allowed. `format` is a base or a std::chars_format.
namespace rastersim {

/// Parses the number at the start of `text` and removes it. Returns nullopt, with `text` unchanged, if there
/// is none or it is outside the range of `Number`.
template <class Number>
std::optional<Number> consume_number(std::string_view& text, auto... format) {
    const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
    const char* const end = text.data() + text.size();
    Number value{};
    const auto [stop, error] = std::from_chars(text.data() + has_plus, end, value, format...);
    if (error != std::errc()) return std::nullopt;
    text = {stop, end};
    return value;
}

/// Returns nullopt unless all of `text` is one number.
template <class Number>
std::optional<Number> try_parse(std::string_view text, auto... format) {
    const std::optional<Number> value = consume_number<Number>(text, format...);
    return text.empty() ? value : std::nullopt;
}

}  // namespace rastersim
