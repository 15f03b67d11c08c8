#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testbench/study/requirement.h"

namespace rastersim {

constexpr std::size_t max_measurement_count = 10'000;

/// A row of a measurements file. docs/calibration.md describes the columns.
struct measurement {
    enum class relation { equal, at_least, at_most };

    std::string table;     ///< the file, or the name of a built-in table
    std::string location;  ///< "file:line"
    std::string name;
    std::string workload;
    std::string baseline;
    std::string machine;  ///< empty for the command's --machine
    std::vector<std::string> overrides;
    std::optional<std::size_t> frames;
    std::size_t skipped_frames = 0;
    std::string metric;
    double scale = 1;
    std::string unit;
    std::optional<double> measured;
    relation bound = relation::equal;
    double tolerance = 0.1;
    double weight = 1;
    std::vector<requirement> conditions;
    std::string source;
    std::string note;

    /// (modelled - measured) / |measured|. Requires `measured`.
    double get_error(double modelled) const;
    /// The same, but 0 for a bound that is met.
    double get_violation(double modelled) const;
    bool agrees_with(double modelled) const;
};

/// Throws input_error.
std::vector<measurement> parse_measurements(const std::string& table, std::string_view text);

/// The rows of files or built-in tables, or of every built-in table if `tables` is empty.
std::vector<measurement> read_measurements(std::vector<std::string> tables);

}  // namespace rastersim
