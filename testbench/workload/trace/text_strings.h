#pragma once

#include <string>
#include <string_view>

// String operands of a text trace. Inside the quotes, `\xHH` stands for any byte.
namespace rastersim {

/// With the quotes. Escapes quotes, backslashes and all but printable ASCII.
std::string quote_string(std::string_view bytes);
/// Takes the text between the quotes. Throws input_error for a malformed escape.
std::string unescape_string(std::string_view text);

/// Appends the bytes that pairs of hexadecimal digits spell, or throws input_error.
void append_hex_bytes(std::string& bytes, std::string_view digits);

}  // namespace rastersim
