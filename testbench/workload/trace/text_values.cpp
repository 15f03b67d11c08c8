#include "testbench/workload/trace/text_values.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"

namespace rastersim {
namespace {

/// Texel formats of OpenGL 1.1, each with the nearest that the texture unit stores.
constexpr std::pair<std::string_view, std::string_view> texel_aliases[] = {
    {"luminance", " 1 "},
    {"luminance_alpha", " 2 "},
    {"rgb", " 3 "},
    {"rgba", " 4 "},
    {"alpha8", " alpha4 alpha12 alpha16 "},
    {"luminance8", " luminance4 luminance12 luminance16 "},
    {"luminance8_alpha8",
     " luminance4_alpha4 luminance6_alpha2 luminance12_alpha4 luminance12_alpha12 luminance16_alpha16 "},
    {"intensity8", " intensity4 intensity12 intensity16 "},
    {"rgb5", " rgb4 "},
    {"rgb8", " rgb10 rgb12 rgb16 "},
    {"rgba4", " rgba2 "},
    {"color_index4", " color_index1 color_index2 "},
    {"color_index8", " color_index12 color_index16 "},
    {"rgba8", " rgb10_a2 rgba12 rgba16 "}};

/// Also reads what C programmers type: +1, 0.5f, 0xff.
std::optional<double> try_number(std::string_view text) {
    const bool negative = !text.empty() && text[0] == '-';
    if (negative || (!text.empty() && text[0] == '+')) text.remove_prefix(1);
    if (text.empty() || text[0] == '-') return std::nullopt;
    const bool hex = text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
    std::string_view suffix = text.substr(hex ? 2 : 0);
    if (suffix.starts_with('+')) return std::nullopt;
    const auto value =
        consume_number<double>(suffix, hex ? std::chars_format::hex : std::chars_format::general);
    if (!value || !(suffix.empty() || suffix == "f" || suffix == "F")) return std::nullopt;
    return negative ? -*value : *value;
}

}  // namespace

std::string enumerant_name(std::string_view text) {
    std::string name = lower_case(text);
    for (const std::string_view prefix : {"gl_", "glu_"}) {
        if (name.compare(0, prefix.size(), prefix) == 0) name.erase(0, prefix.size());
    }
    if (name.ends_with("_arb") || name.ends_with("_ext")) name.resize(name.size() - 4);
    return name;
}

std::string quote_token(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string safe;
    for (const char each : text.substr(0, longest)) {
        safe += each >= ' ' && each <= '~' ? std::string(1, each)
                                           : std::format("\\x{:02x}", static_cast<byte>(each));
    }
    return "`" + safe + (text.size() > longest ? "...`" : "`");
}

std::optional<float> try_float(std::string_view text) {
    if (const auto value = try_parse<float>(text)) return value;
    const std::optional<double> wide = try_number(text);
    return wide ? std::optional(static_cast<float>(*wide)) : std::nullopt;
}

double parse_number(std::string_view text) {
    if (const std::optional<double> value = try_number(text)) return *value;
    const bool has_comma = text.find(',') != std::string_view::npos;
    throw input_error("must be a number in the range of a double, got " + quote_token(text) +
                      (has_comma ? "; write decimals with a point, and put spaces between values" : ""));
}

word parse_integer(std::string_view text, double minimum, double maximum) {
    const std::optional<word> integer = try_parse<word>(text);
    const double value = integer ? *integer : parse_number(text);
    if (!(value >= minimum && value <= maximum) || value != std::floor(value)) {
        throw input_error(std::format("must be an integer from {:.0f} to {:.0f}, got {}", minimum, maximum,
                                      quote_token(text)));
    }
    return static_cast<word>(static_cast<std::int64_t>(value));
}

bool parse_boolean(std::string_view text) {
    const std::string name = enumerant_name(text);
    if (name == "true" || name == "on" || name == "yes") return true;
    if (name == "false" || name == "off" || name == "no") return false;
    if (const std::optional<double> value = try_number(text)) return *value != 0;
    throw input_error("must be true or false, got " + quote_token(text));
}

word parse_choice(const operand_spec& operand, std::string_view text) {
    if (const enumerant* choice = operand.find(text)) return choice->value;
    const std::string name = enumerant_name(text);
    if (const enumerant* choice = operand.find(name)) return choice->value;
    if (operand.name == "internal_format") {
        for (const auto& [stored, others] : texel_aliases) {
            if (others.find(" " + name + " ") != std::string_view::npos) return *gl_enumerant(stored);
        }
    }
    const enumerant* index_logic_op = operand.find("index_logic_op");
    if (index_logic_op != nullptr && name == "logic_op") return index_logic_op->value;
    if (try_number(text)) {
        const word value = parse_integer(text, INT32_MIN, UINT32_MAX);
        if (operand.type == operand_spec::form::mask || operand.find(value) != nullptr) return value;
    }
    if (operand.choices.size() <= 12)
        throw input_error(quote_token(text) + " is not one of " + operand.choice_list());
    std::vector<std::string> names;
    for (const enumerant& choice : operand.choices) names.push_back(choice.name);
    throw input_error(
        std::format("{} is unknown; did you mean `{}`?", quote_token(text), nearest_name(name, names)));
}

float parse_value(std::string_view text) {
    if (const std::optional<float> value = try_float(text)) return *value;
    if (const std::optional<word> value = gl_enumerant(enumerant_name(text)))
        return static_cast<float>(*value);
    return static_cast<float>(parse_number(text));
}

}  // namespace rastersim
