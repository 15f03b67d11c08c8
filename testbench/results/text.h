#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/core/text.h"
#include "models/core/units.h"

namespace rastersim {

/// Rounded to `digits` significant digits, with no exponent for ordinary magnitudes.
std::string format_significant(double value, int digits);
/// Significant digits and an SI prefix: "1.25 M", or with the unit "B/s", "1.25 MB/s".
std::string si_text(double value, std::string_view unit = "", int digits = 3);
/// "1.25 M pixels/s"
std::string rate_text(double per_second, std::string_view things);
/// "16.7 ms"
std::string time_text(ps time);
/// 0.253 gives "25%", and 0.042 gives "4.2%".
std::string percent_text(double share);
/// "1 frame", "2 frames"
std::string count_text(std::uint64_t count, std::string_view noun);

/// Indented rows. The first `text_columns` columns are aligned left and the others right.
std::string table_text(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns = 1);

}  // namespace rastersim
