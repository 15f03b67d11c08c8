#include "testbench/run/small/text_input.h"

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {

std::string read_small_file(const std::string& path) {
    return read_input(path, std::size_t{64} << 20);
}

std::string_view trim_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<std::int64_t> try_parse_integer(std::string_view text, int base) {
    const auto skip_prefix = [&](std::string_view prefix) {
        const bool found = text.starts_with(prefix);
        if (found) text.remove_prefix(prefix.size());
        return found;
    };
    const bool negative = !skip_prefix("+") && skip_prefix("-");
    if (skip_prefix("0x") || skip_prefix("0X") || skip_prefix("$")) base = 16;
    const auto magnitude = try_parse<std::uint64_t>(text, base);
    if (!magnitude || text.starts_with('+') || *magnitude >> 60 != 0) return std::nullopt;
    return static_cast<std::int64_t>(*magnitude) * (negative ? -1 : 1);
}

bool source_lines::read_line() try { return line_reader::read_line(); } catch (const input_error& cause) {
    throw_error(cause.what());
}

std::string source_lines::get_location() const {
    return std::format("{}:{}", name_, get_line_number());
}

void source_lines::throw_error(const std::string& cause) const {
    throw input_error(get_location(), cause);
}

}  // namespace rastersim
