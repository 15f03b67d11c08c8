#include "testbench/workload/trace/text_strings.h"

#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {

std::string quote_string(std::string_view bytes) {
    std::string text = "\"";
    for (const char character : bytes) {
        if (character >= ' ' && character <= '~' && character != '"' && character != '\\')
            text += character;
        else
            text += std::format("\\x{:02x}", static_cast<byte>(character));
    }
    return text + '"';
}

std::string unescape_string(std::string_view text) {
    constexpr std::size_t escape_length = 4;
    std::string bytes;
    for (std::size_t start = 0; (start = text.find('\\')) != std::string_view::npos;) {
        const std::string_view escape = text.substr(start, escape_length);
        if (escape.size() < escape_length || escape[1] != 'x')
            throw input_error(
                std::format("an escape must have the form `\\xHH`, got {}", quote_token(escape)));
        append_hex_bytes(bytes += text.substr(0, start), escape.substr(2));
        text.remove_prefix(start + escape_length);
    }
    return bytes += text;
}

void append_hex_bytes(std::string& bytes, std::string_view digits) {
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        const std::optional<byte> value = try_parse<byte>(digits.substr(i, 2), 16);
        if (!value || i + 1 == digits.size() || digits[i] == '+')
            throw input_error(
                std::format("expected pairs of hexadecimal digits, got {}", quote_token(digits)));
        bytes += static_cast<char>(*value);
    }
}

}  // namespace rastersim
