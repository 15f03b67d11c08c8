#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace rastersim {

/// A change below this share is printed as +0.0%, and does not count as a change of a metric.
constexpr double min_metric_change = 0.0005;

/// A metric or counter of two runs. A run may lack it, which counts as 0.
struct value_change {
    std::string name;
    std::array<std::optional<double>, 2> values;

    /// Whether the values differ by more than `tolerance`, as a share of the first.
    bool exceeds(double tolerance) const;
    /// Nothing if the first value is 0 or either is absent.
    std::optional<double> get_relative_change() const;
    /// The name, both values and the change, each with enough digits to show a difference.
    std::vector<std::string> format_cells() const;
};

}  // namespace rastersim
