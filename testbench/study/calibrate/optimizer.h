#pragma once

#include <cmath>
#include <functional>
#include <optional>

#include "testbench/study/calibrate/linear_model.h"

namespace rastersim {

/// For each point, its residuals, or nothing if it cannot be simulated. Points may run in parallel.
using residual_function =
    std::function<std::vector<std::optional<number_list>>(const std::vector<number_list>&)>;

struct fit_point {
    number_list values;
    number_list residuals;

    double get_cost() const { return get_squared_norm(residuals); }
    double get_rms() const { return std::sqrt(get_cost() / static_cast<double>(residuals.size())); }
};

/// Bounded least squares over real and discrete parameters: Gauss-Newton in a trust region. It is
/// deterministic, so a repeated fit asks for the same points.
class optimizer {
public:
    optimizer(std::span<const fit_parameter> parameters, residual_function evaluate)
        : parameters_(parameters), evaluate_(std::move(evaluate)) {}

    /// Starts from the initial values, which must be feasible, and then from up to `start_count` - 1 others.
    fit_point fit(std::size_t start_count) const;
    /// Finite differences over `step` in coordinates, or the other way where that is infeasible.
    linear_model linearize(const fit_point& point, double step) const;

    /// Called with the current point after each iteration.
    std::function<void(const fit_point&)> on_progress = [](const fit_point&) {};

private:
    fit_point descend(fit_point point) const;
    void follow_model(linear_model model, fit_point& point) const;
    void scan_flat_parameters(const linear_model& model, fit_point& point) const;
    /// Moves the discrete parameter `index` one value up or down, if that lowers the cost.
    void try_neighbor(linear_model model, std::size_t index, double direction, fit_point& point) const;
    /// Replaces `point` if the best of `candidates` costs less than `max_cost`.
    bool accept_best(const std::vector<number_list>& candidates, double max_cost, fit_point& point) const;
    void restore_ineffective_values(fit_point& point) const;

    std::span<const fit_parameter> parameters_;
    residual_function evaluate_;
};

}  // namespace rastersim
