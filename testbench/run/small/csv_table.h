#pragma once

#include <vector>

#include "testbench/run/small/text_input.h"

namespace rastersim {

struct csv_column {
    /// Separated by spaces, the standard name first.
    std::string_view names;
    /// For an optional column, whose absence is no error: the words, separated by spaces, that mark an
    /// unknown heading as a misnaming of it.
    std::string_view stems = {};
};

/// A table of numbers as a spreadsheet saves it. Columns are found by name, in any order and letter case.
/// Titles above the header, empty rows, `#` comments and columns of text are skipped. An unknown column of
/// numbers is an error if it may stand for an absent one, and is otherwise skipped with a warning.
class csv_table {
public:
    /// In a table of text, an unknown column of text is treated like an unknown column of numbers.
    enum class content { numbers, text };

    /// A file with no header holds exactly the first `standard_column_count` columns. `text` must outlive the
    /// table.
    csv_table(const std::string& name, std::string_view text, std::vector<csv_column> columns,
              int standard_column_count, content cell_content = content::numbers);

    /// Moves to the next row that is not empty.
    bool read_row();
    bool has_column(int column) const { return cell_indices_[column] < row_width_; }
    bool has_value(int column) const { return !get_cell(column).empty(); }
    std::string_view get_cell(int column) const;
    /// The cell with its doubled quotes undone.
    std::string get_text(int column) const;
    /// Throws input_error if the header lacks the column.
    void require_column(int column) const;
    /// Parses `text`, which is all or part of the cell, as a finite number. Throws input_error.
    double parse_real(int column, std::string_view text) const;
    /// Throws input_error unless the cell holds an integer from `minimum` to `maximum`.
    std::int64_t get_integer(int column, std::int64_t minimum, std::int64_t maximum, int base = 10) const;
    std::string_view get_name(int column) const;
    std::string get_location() const { return lines_.get_location(); }
    [[noreturn]] void throw_error(const std::string& cause) const { lines_.throw_error(cause); }

private:
    struct unknown_column {
        std::size_t cell_index;
        std::string heading;
    };

    bool read_record();
    void split_record();
    bool parse_header();
    void report_unknown_column(const unknown_column& unknown) const;
    bool is_comment() const;
    bool is_numeric_row() const;
    std::string format_standard_header() const;

    source_lines lines_;
    std::vector<csv_column> columns_;
    int standard_column_count_;
    content content_;
    std::vector<std::size_t> cell_indices_;        ///< by column
    std::vector<unknown_column> unknown_columns_;  ///< that have held no number so far
    std::size_t row_width_ = 0;
    std::string header_;
    std::string header_location_;
    char separator_ = ',';
    std::string record_;  ///< a line, or several if a quoted cell has line breaks
    std::vector<std::size_t> cell_ends_;
    std::vector<std::string_view> cells_;  ///< without the empty ones at the end
    bool has_pending_row_ = false;
};

}  // namespace rastersim
