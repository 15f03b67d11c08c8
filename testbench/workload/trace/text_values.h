#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "models/core/text.h"
#include "models/protocol/command_table.h"

// How single values are spelled in a text trace. What cannot be read throws input_error.
namespace rastersim {

/// In lower case, without GL_ or GLU_ and an extension's suffix.
std::string enumerant_name(std::string_view text);
/// The text in backquotes, shortened and with unprintable bytes escaped.
std::string quote_token(std::string_view text);

std::optional<float> try_float(std::string_view text);
double parse_number(std::string_view text);
/// An integer from `minimum` to `maximum`, as its low 32 bits.
word parse_integer(std::string_view text, double minimum, double maximum);
bool parse_boolean(std::string_view text);
/// One of the operand's choices, by name or by value. For a mask, any number.
word parse_choice(const operand_spec& operand, std::string_view text);
/// A number, a boolean or any OpenGL enumerant.
float parse_value(std::string_view text);

}  // namespace rastersim
