#pragma once

#include <string>

#include "models/core/machine_config.h"

namespace rastersim {

/// A parameter to fit. The search uses a coordinate from 0 at `minimum` to 1 at `maximum`, which is
/// logarithmic if `minimum` is positive.
struct fit_parameter {
    enum class domain { real, integer, power_of_two };

    std::string key;
    double minimum = 0;
    double maximum = 1;
    double initial = 0;  ///< the machine's value, moved into the range
    domain type = domain::real;

    bool is_discrete() const { return type != domain::real; }
    double to_coordinate(double value) const;
    /// The nearest allowed value.
    double to_value(double coordinate) const;
    /// The allowed value that lies `step` away in coordinates, and at least one increment away unless the
    /// range ends at `value`.
    double offset_value(double value, double step) const;
    /// The derivative of the value by the coordinate.
    double get_slope(double value) const;
};

/// Reads "KEY=LOW..HIGH". Throws input_error.
fit_parameter parse_fit_parameter(const std::string& text, machine_config& config);

}  // namespace rastersim
