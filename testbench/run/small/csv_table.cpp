#include "testbench/run/small/csv_table.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <format>
#include <ranges>
#include <utility>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

constexpr std::size_t absent = ~std::size_t{0};

/// "Word addr (hex)" and "word_addr_hex" are one name.
std::string normalize_name(std::string_view text) {
    std::string name = lower_case(text);
    std::erase_if(name, [](unsigned char character) { return std::isalnum(character) == 0; });
    return name;
}

bool matches_name(const std::string& heading, const csv_column& column) {
    return std::ranges::contains(split(column.names, ' '), heading, normalize_name);
}

bool resembles_name(const std::string& heading, const csv_column& column) {
    const auto resembles_stem = [&](const std::string& stem) {
        return heading.contains(stem) ||
               (heading[0] == stem[0] && edit_distance(heading, stem) <= stem.size() / 2);
    };
    return std::ranges::any_of(split(column.stems, ' '), resembles_stem);
}

/// Accepts "12.0", "12,00" and "1.2E+01" too, but not "1.000", which could be a thousand, or "1.26E+07",
/// which has lost digits.
std::optional<std::int64_t> parse_spreadsheet_integer(std::string_view text, int base) {
    if (const auto value = try_parse_integer(text, base)) return value;
    const std::size_t point = text.find_last_not_of('0');
    if (point < text.size() && text.size() - point <= 3 && (text[point] == '.' || text[point] == ','))
        return try_parse_integer(text.substr(0, point), base);
    const auto value = try_parse<double>(text, std::chars_format::scientific);
    if (base != 10 || !value || !(std::abs(*value) < 1e15)) return {};
    const auto integer = static_cast<std::int64_t>(*value);
    const bool keeps_every_digit =
        integer < 1000 || text.find_first_of("eE") > std::to_string(integer).size();
    return *value == std::floor(*value) && keeps_every_digit ? std::optional(integer) : std::nullopt;
}

/// Removes thousands separators where they cannot be a decimal mark: "1,234.5", "1.234.567" and "1 234".
bool remove_digit_grouping(std::string& number) {
    const std::size_t first = number.find_first_not_of("+-0123456789");
    if (first == 0 || first > 4 || !std::string_view(",. '").contains(number[first])) return false;
    const char separator = number[first];
    std::size_t end = first;
    while (end < number.size() && number[end] == separator &&
           std::min(number.find_first_not_of("0123456789", end + 1), number.size()) == end + 4)
        end += 4;
    const bool may_be_decimal_mark =
        (separator == ',' || separator == '.') && end == first + 4 && number.find_first_of(".,", end) != end;
    if (end == first || may_be_decimal_mark || number.find(separator, end) != std::string::npos) return false;
    std::erase(number, separator);
    return true;
}

bool is_number_or_boolean(std::string_view cell) {
    constexpr std::string_view booleans[] = {"true", "false", "high", "low"};
    return cell.find_first_of("0123456789") == 0 || try_parse<double>(cell) || try_parse_integer(cell) ||
           std::ranges::contains(booleans, lower_case(cell));
}

/// A spreadsheet's error values, such as #DIV/0!, #N/A and ###, start like comments.
bool is_error_value(std::string_view cell) {
    return !cell.contains(' ') && (cell == "#N/A" || std::strchr("!?#", cell.back()) != nullptr);
}

}  // namespace

csv_table::csv_table(const std::string& name, std::string_view text, std::vector<csv_column> columns,
                     int standard_column_count, content cell_content)
    : lines_(name, text),
      columns_(std::move(columns)),
      standard_column_count_(standard_column_count),
      content_(cell_content) {
    constexpr int max_title_lines = 1000;
    for (int line = 0; line < max_title_lines && read_record(); ++line) {
        for (char separator : {',', ';', '\t', '|'}) {
            separator_ = separator;
            split_record();
            if (parse_header()) return;
            if (cells_.size() < 2 || !is_numeric_row()) continue;
            // A header that was skipped as a title could have had another order.
            if (std::ssize(cells_) != standard_column_count_ || !header_.empty())
                throw_error(std::format(
                    "no header above this row of {} cells names the columns; expected {}{}", cells_.size(),
                    format_standard_header(), header_.empty() ? "" : ", got " + quote_token(header_)));
            row_width_ = standard_column_count_;
            for (std::size_t column = 0; column < cell_indices_.size(); ++column)
                cell_indices_[column] = column < row_width_ ? column : absent;
            unknown_columns_.clear();
            has_pending_row_ = true;
            return;
        }
    }
    throw input_error(name, "found no header; expected " + format_standard_header());
}

bool csv_table::read_record() {
    const bool has_line = lines_.read_line();
    record_ = lines_.get_line();
    return has_line;
}

void csv_table::split_record() {
    constexpr std::size_t max_cells = 16384;
    cells_.clear();
    cell_ends_.clear();
    bool is_quoted = false;
    std::optional<bool> began_with_quote;  // known from the first quote in the cell
    for (std::size_t start = 0, end = 0; end <= record_.size(); ++end) {
        if (end == record_.size() && is_quoted && !record_.starts_with('#')) {  // a line break in a cell
            if (!lines_.read_line())
                throw_error("the file ends inside a quoted cell: " + quote_token(record_.substr(start)));
            record_.append("\n").append(lines_.get_line());
        }
        if (end < record_.size() && record_[end] == '"') {
            if (!began_with_quote) began_with_quote = record_.find_first_not_of(" \t", start) == end;
            is_quoted = *began_with_quote && !is_quoted;
        }
        if (end < record_.size() && (is_quoted || record_[end] != separator_)) continue;
        if (cell_ends_.size() == max_cells)
            throw_error(std::format("the row exceeds the limit of {} cells", max_cells));
        cell_ends_.push_back(end);
        start = end + 1;
        began_with_quote.reset();
    }
    for (std::size_t start = 0; const std::size_t end : cell_ends_) {
        std::string_view cell = trim_blanks(std::string_view(record_).substr(start, end - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trim_blanks(cell.substr(1, cell.size() - 2));
        cells_.push_back(cell);
        start = end + 1;
    }
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool csv_table::parse_header() {
    cell_indices_.assign(columns_.size(), absent);
    unknown_columns_.clear();
    int match_count = 0;
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        const std::string heading = normalize_name(cells_[index]);
        if (heading.empty()) continue;
        const auto found = std::ranges::find_if(
            columns_, [&](const csv_column& column) { return matches_name(heading, column); });
        if (found == columns_.end()) {
            unknown_columns_.emplace_back(index, std::string(cells_[index]));
            continue;
        }
        const auto column = static_cast<int>(found - columns_.begin());
        if (cell_indices_[column] != absent)
            throw_error(std::format("two columns give {}: {} and {}", get_name(column),
                                    quote_token(cells_[cell_indices_[column]]), quote_token(cells_[index])));
        cell_indices_[column] = index;
        ++match_count;
    }
    row_width_ = cells_.size();
    header_location_ = lines_.get_location();
    // NumPy writes its header as a comment.
    const bool is_header = match_count >= (is_comment() ? standard_column_count_ : 2);
    const bool may_be_header =
        std::ssize(cells_) >= standard_column_count_ && !is_numeric_row() && !is_comment();
    if (is_header || may_be_header) header_ = record_;
    return is_header;
}

void csv_table::report_unknown_column(const unknown_column& unknown) const {
    for (int column = 0; column < std::ssize(columns_); ++column) {
        if (has_column(column) || columns_[column].stems.empty()) continue;
        if (column < standard_column_count_ ||
            resembles_name(normalize_name(unknown.heading), columns_[column]))
            throw input_error(
                header_location_,
                std::format("unknown column {0}, and no column {1}; rename it to {1} or remove it",
                            quote_token(unknown.heading), get_name(column)));
    }
    const auto get_column_name = [this](std::size_t column) { return get_name(static_cast<int>(column)); };
    spdlog::warn("{}: ignoring unknown column {}; the known columns are {}", header_location_,
                 quote_token(unknown.heading),
                 join(std::views::iota(0UZ, columns_.size()) | std::views::transform(get_column_name), ", "));
}

bool csv_table::is_comment() const {
    return !cells_.empty() && cells_[0].starts_with("#") &&
           (cells_.size() == 1 || !is_error_value(cells_[0]));
}

bool csv_table::is_numeric_row() const {
    return parse_spreadsheet_integer(cells_[0], 10) && std::ranges::all_of(cells_, [](std::string_view cell) {
               return parse_spreadsheet_integer(cell, 10) || try_parse_integer(cell, 16);
           });
}

bool csv_table::read_row() {
    if (std::exchange(has_pending_row_, false)) return true;
    while (read_record()) {
        split_record();
        if (cells_.empty() || is_comment() || record_ == header_) continue;
        if (cells_.size() > row_width_)
            throw_error(std::format(
                "the row has {} cells, expected at most {}{}", cells_.size(), row_width_,
                content_ == content::text
                    ? std::format("; put double quotes around a cell that contains '{}'", separator_)
                    : ""));
        std::erase_if(unknown_columns_, [this](const unknown_column& unknown) {
            const std::string_view cell =
                unknown.cell_index < cells_.size() ? cells_[unknown.cell_index] : "";
            const bool has_data = content_ == content::text ? !cell.empty() : is_number_or_boolean(cell);
            if (has_data) report_unknown_column(unknown);
            return has_data;
        });
        return true;
    }
    return false;
}

std::string_view csv_table::get_cell(int column) const {
    return cell_indices_[column] < cells_.size() ? cells_[cell_indices_[column]] : std::string_view();
}

std::string csv_table::get_text(int column) const {
    return join(get_cell(column) | std::views::split(std::string_view("\"\"")) |
                    std::views::transform([](auto piece) { return std::string_view(piece); }),
                "\"");
}

double csv_table::parse_real(int column, std::string_view text) const {
    std::string digits(trim_blanks(text));
    const bool was_grouped = remove_digit_grouping(digits);
    // Semicolons separate the cells where the comma is the decimal mark. Elsewhere 1,234 could be a thousand.
    const std::size_t comma = digits.find(',');
    if (comma != std::string::npos &&
        (was_grouped || separator_ == ';' || digits.size() - comma != 4 || digits.starts_with("0,")))
        digits[comma] = '.';
    const std::optional<double> value = try_parse<double>(digits);
    if (value && std::isfinite(*value)) return *value;
    throw_error(std::format("{} must be a number with no unit or ambiguous thousands separator, got {}",
                            get_name(column), quote_token(get_cell(column))));
}

void csv_table::require_column(int column) const {
    if (!has_column(column))
        throw_error(std::format("missing column {}; expected the header {}, got {}", get_name(column),
                                format_standard_header(), quote_token(header_)));
}

std::int64_t csv_table::get_integer(int column, std::int64_t minimum, std::int64_t maximum, int base) const {
    require_column(column);
    const std::optional<std::int64_t> value = parse_spreadsheet_integer(get_cell(column), base);
    if (value && *value >= minimum && *value <= maximum) return *value;
    const std::string expected =
        base == 16
            ? std::format("a hexadecimal number from {:X} to {:X} (formatted as text in a spreadsheet)",
                          minimum, maximum)
            : std::format("an integer from {} to {} in plain digits", minimum, maximum);
    throw_error(std::format("{} must be {}, got {}", get_name(column), expected,
                            has_value(column) ? quote_token(get_cell(column)) : "an empty cell"));
}

std::string_view csv_table::get_name(int column) const {
    return columns_[column].names.substr(0, columns_[column].names.find(' '));
}

std::string csv_table::format_standard_header() const {
    const auto get_column_name = [this](int column) { return get_name(column); };
    return join(std::views::iota(0, standard_column_count_) | std::views::transform(get_column_name), ",");
}

}  // namespace rastersim
