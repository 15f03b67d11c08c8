#include "testbench/results/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace rastersim {

std::string format_significant(double value, int digits) {
    return format_number(std::strtod(std::format("{:.{}g}", value, digits).c_str(), nullptr));
}

std::string si_text(double value, std::string_view unit, int digits) {
    constexpr std::array<const char*, 10> prefixes{"p", "n", "u", "m", "", "k", "M", "G", "T", "P"};
    const std::size_t smallest = (unit == "s" || unit == "W" || unit == "J") && value != 0 ? 0 : 4;
    std::size_t prefix = 4;
    for (; std::abs(value) >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
    for (; std::abs(value) < 0.9995 && prefix > smallest; --prefix) value *= 1000;
    const bool bare = prefix == 4 && unit.empty();
    return std::format("{}{}{}{}", format_significant(value, digits), bare ? "" : " ", prefixes[prefix],
                       unit);
}

std::string rate_text(double per_second, std::string_view things) {
    return std::format("{} {}/s", si_text(per_second), things);
}

std::string time_text(ps time) {
    const double seconds = to_seconds(time);
    return seconds < 100 ? si_text(seconds, "s") : std::format("{:.0f} s", seconds);
}

std::string percent_text(double share) {
    return std::format("{:.{}f}%", 100 * share, share != 0 && std::abs(share) < 0.0995 ? 1 : 0);
}

std::string count_text(std::uint64_t count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string table_text(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += i < text_columns ? std::format("  {:<{}}", row[i], widths[i])
                                     : std::format("  {:>{}}", row[i], widths[i]);
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

}  // namespace rastersim
