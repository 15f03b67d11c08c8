#pragma once

#include <string>
#include <string_view>

namespace rastersim {

/// Removes and returns the first word of `text`.
std::string_view consume_word(std::string_view& text);

/// The text with no byte-order mark, LF line ends and no indentation. Throws input_error unless it is UTF-8.
std::string normalize_lines(std::string_view text);

/// Moves a model that lies far from the origin to the origin, in double precision, before Assimp rounds its
/// coordinates to floats. `text` has normalized lines, of which those from `first_offset` to `end_offset`
/// that start with `keyword` continue with x, y and z.
void recenter_vertices(std::string& text, std::string_view keyword, std::size_t first_offset = 0,
                       std::size_t end_offset = std::string::npos);

}  // namespace rastersim
