#pragma once

#include <span>
#include <vector>

#include "testbench/study/calibrate/fit_parameter.h"

namespace rastersim {

using number_list = std::vector<double>;

double get_squared_norm(const number_list& numbers);

/// Residuals as a linear function of the parameters' coordinates, around one simulated point.
struct linear_model {
    /// A penalty of `weight` times the squared distance from the coordinates `center`.
    struct prior {
        number_list center;
        double weight;
    };
    struct value_limits {
        double minimum;
        double maximum;
    };

    std::span<const fit_parameter> parameters;
    number_list values;
    number_list residuals;
    std::vector<number_list> columns;  ///< of the Jacobian, by parameter

    number_list get_coordinates(const number_list& point) const;
    /// The allowed values within `limits` that minimise the squared residuals plus the penalty.
    number_list minimize(std::vector<value_limits> limits, const prior& penalty) const;
    /// Moves to another simulated point, and corrects the Jacobian along the step (Broyden's update).
    void move_to(const number_list& new_values, const number_list& new_residuals);
    /// The inverse of the normal matrix: the coordinates' covariance for residuals of unit variance. It is
    /// very large, but finite, in directions that change no residual.
    std::vector<number_list> get_covariance() const;
};

}  // namespace rastersim
