#include "testbench/workload/trace/token_reader.h"

#include <array>

#include "models/core/error.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

enum class character_class : char { token, separator, terminator };

constexpr std::array<character_class, 256> character_classes = [] {
    std::array<character_class, 256> classes{};
    for (const int character : {' ', '\t', '\f', '\v', '|'}) classes[character] = character_class::separator;
    for (const int character : {'\n', '\r', '#'}) classes[character] = character_class::terminator;
    return classes;
}();

character_class get_class(char character) {
    return character_classes[static_cast<unsigned char>(character)];
}

const char* skip_class(const char* cursor, character_class skipped) {
    while (get_class(*cursor) == skipped) ++cursor;
    return cursor;
}

}  // namespace

bool token_reader::next_line() {
    const bool has_line = lines_.read_line();
    token_start_ = cursor_ = lines_.get_line().data();
    return has_line;
}

std::string_view token_reader::next() {
    while (true) {
        token_start_ = skip_class(cursor_, character_class::separator);
        if (*token_start_ == '"') return read_quoted_token();
        cursor_ = skip_class(token_start_, character_class::token);
        std::string_view token(token_start_, cursor_);
        if (token.empty()) return token;
        // A comma separates only before a blank: in `1,5` it may be a decimal comma.
        if (token.back() == ',') token.remove_suffix(1);
        if (token == "\\") {
            cursor_ = skip_class(cursor_, character_class::separator);
            if (get_class(*cursor_) != character_class::terminator)
                throw input_error("`\\` must end its line, but is followed by " +
                                  quote_token({cursor_, lines_.get_line().end()}));
            if (!next_line()) throw input_error("the last line ends in `\\`, but nothing follows");
        } else if (!token.empty()) {
            return token;
        }
    }
}

std::string_view token_reader::read_quoted_token() {
    const std::string_view rest(token_start_ + 1, lines_.get_line().end());
    const std::size_t length = rest.find('"');
    if (length == std::string_view::npos)
        throw input_error("missing closing quote after " + quote_token(rest));
    if (length == 0) throw input_error("a quoted string must not be empty, got \"\"");
    cursor_ = rest.data() + length + 1;
    return rest.substr(0, length);
}

}  // namespace rastersim
