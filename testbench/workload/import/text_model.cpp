#include "testbench/workload/import/text_model.h"

#include <format>
#include <ranges>

#include "models/core/parse_number.h"
#include "testbench/workload/import/bounding_box.h"
#include "testbench/workload/trace/line_reader.h"

namespace rastersim {
namespace {

void skip_blanks(std::string_view& text) {
    while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
}

/// Removes the keyword and the coordinates from `line`, if it starts with them.
std::optional<glm::dvec3> consume_vertex(std::string_view& line, std::string_view keyword) {
    std::string_view rest = line;
    if (!keyword.empty() && consume_word(rest) != keyword) return std::nullopt;
    glm::dvec3 position;
    for (int axis = 0; axis < 3; ++axis) position[axis] = try_parse<double>(consume_word(rest)).value_or(NAN);
    if (!std::isfinite(position.x + position.y + position.z)) return std::nullopt;
    line = rest;
    return position;
}

}  // namespace

std::string_view consume_word(std::string_view& text) {
    skip_blanks(text);
    const std::string_view first(
        text.begin(), std::ranges::find_if(text, [](char each) { return each == ' ' || each == '\t'; }));
    text.remove_prefix(first.size());
    skip_blanks(text);
    return first;
}

std::string normalize_lines(std::string_view text) {
    std::string normalized;
    normalized.reserve(text.size() + 1);
    for (line_reader lines(text); lines.read_line();) {
        std::string_view line = lines.get_line();
        skip_blanks(line);
        normalized.append(line).push_back('\n');
    }
    return normalized;
}

void recenter_vertices(std::string& text, std::string_view keyword, std::size_t first_offset,
                       std::size_t end_offset) {
    const std::string_view section = std::string_view(text).substr(first_offset, end_offset - first_offset);
    const auto for_each_line = [&](auto visit) {
        for (const auto characters : std::views::split(section, '\n')) {
            std::string_view rest(characters);
            const std::optional<glm::dvec3> position = consume_vertex(rest, keyword);
            visit(position, rest);
        }
    };
    bounding_box bounds;
    for_each_line([&](const std::optional<glm::dvec3>& position, std::string_view) {
        if (position) bounds.add(*position);
    });
    if (!bounds.is_far_from_origin()) return;
    std::string moved;
    for_each_line([&](const std::optional<glm::dvec3>& position, std::string_view rest) {
        if (position) {
            const glm::dvec3 offset = *position - bounds.get_center();
            moved += std::format("{}{}{:.9g} {:.9g} {:.9g} ", keyword, keyword.empty() ? "" : " ", offset.x,
                                 offset.y, offset.z);
        }
        moved.append(rest).push_back('\n');
    });
    moved.pop_back();
    text.replace(first_offset, section.size(), moved);
}

}  // namespace rastersim
