#include "testbench/study/calibrate/linear_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <ranges>

namespace rastersim {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

Eigen::Map<const VectorXd> view_as_vector(const number_list& numbers) {
    return {numbers.data(), std::ssize(numbers)};
}

MatrixXd build_normal_matrix(const std::vector<number_list>& columns, double ridge) {
    MatrixXd normal(columns.size(), columns.size());
    for (Index i = 0; i < normal.rows(); ++i) {
        for (Index j = 0; j < normal.cols(); ++j)
            normal(i, j) = view_as_vector(columns[i]).dot(view_as_vector(columns[j]));
        normal(i, i) += ridge + 1e-12 * normal(i, i);
    }
    return normal;
}

/// Minimises x'Hx / 2 + g'x within a box, by the active-set method. `hessian` is positive definite.
VectorXd minimize_quadratic(const MatrixXd& hessian, const VectorXd& linear, const VectorXd& lower,
                            const VectorXd& upper) {
    const Index size = linear.size();
    VectorXd x = VectorXd::Zero(size).cwiseMax(lower).cwiseMin(upper);
    std::vector<bool> is_fixed(size);
    for (Index iteration = 0; iteration < 20 * size; ++iteration) {
        MatrixXd reduced = hessian;
        VectorXd descent = -(hessian.lazyProduct(x) + linear);
        for (Index i = 0; i < size; ++i) {
            if (!is_fixed[i]) continue;
            reduced.row(i).setZero();
            reduced.col(i).setZero();
            reduced(i, i) = 1;
            descent(i) = 0;
        }
        const VectorXd step = reduced.ldlt().solve(descent);
        double fraction = 1;
        Index blocking = -1;
        for (Index i = 0; i < size; ++i) {
            const double distance = (step(i) > 0 ? upper(i) : lower(i)) - x(i);
            if (step(i) == 0 || distance / step(i) >= fraction) continue;
            fraction = distance / step(i);
            blocking = i;
        }
        x += fraction * step;
        if (blocking >= 0) {
            x(blocking) = step(blocking) > 0 ? upper(blocking) : lower(blocking);
            is_fixed[blocking] = true;
            continue;
        }
        const VectorXd gradient = hessian.lazyProduct(x) + linear;
        const auto indices = std::views::iota(Index{0}, size);
        const auto released = std::ranges::find_if(indices, [&](Index i) {
            return is_fixed[i] && (gradient(i) > 0 ? x(i) > lower(i) : gradient(i) < 0 && x(i) < upper(i));
        });
        if (released == indices.end()) break;
        is_fixed[*released] = false;
    }
    return x;
}

}  // namespace

double get_squared_norm(const number_list& numbers) {
    return view_as_vector(numbers).squaredNorm();
}

number_list linear_model::get_coordinates(const number_list& point) const {
    return {std::from_range, std::views::zip_transform(&fit_parameter::to_coordinate, parameters, point)};
}

number_list linear_model::minimize(std::vector<value_limits> limits, const prior& penalty) const {
    const Index size = std::ssize(parameters);
    const number_list origin = get_coordinates(values);
    const MatrixXd hessian = build_normal_matrix(columns, penalty.weight);
    VectorXd linear = penalty.weight * (view_as_vector(origin) - view_as_vector(penalty.center));
    for (Index i = 0; i < size; ++i) linear(i) += view_as_vector(columns[i]).dot(view_as_vector(residuals));
    // Discrete parameters are rounded one at a time, so that the others can compensate.
    for (number_list result(size);;) {
        VectorXd lower(size);
        VectorXd upper(size);
        for (Index i = 0; i < size; ++i) {
            lower(i) = parameters[i].to_coordinate(limits[i].minimum) - origin[i];
            upper(i) = parameters[i].to_coordinate(limits[i].maximum) - origin[i];
        }
        const VectorXd step = minimize_quadratic(hessian, linear, lower, upper);
        Index rounded = -1;
        for (Index i = 0; i < size; ++i) {
            result[i] = step(i) == 0 ? values[i] : parameters[i].to_value(origin[i] + step(i));
            const bool needs_rounding = parameters[i].is_discrete() && limits[i].minimum < limits[i].maximum;
            if (needs_rounding && (rounded < 0 || hessian(i, i) > hessian(rounded, rounded))) rounded = i;
        }
        if (rounded < 0) return result;
        limits[rounded] = {result[rounded], result[rounded]};
    }
}

void linear_model::move_to(const number_list& new_values, const number_list& new_residuals) {
    const number_list from = get_coordinates(values);
    const number_list to = get_coordinates(new_values);
    VectorXd step = view_as_vector(to) - view_as_vector(from);
    VectorXd mismatch = view_as_vector(new_residuals) - view_as_vector(residuals);
    for (Index i = 0; i < step.size(); ++i) mismatch -= step(i) * view_as_vector(columns[i]);
    step /= step.squaredNorm();
    for (Index i = 0; i < step.size(); ++i)
        Eigen::Map<VectorXd>(columns[i].data(), mismatch.size()) += step(i) * mismatch;
    values = new_values;
    residuals = new_residuals;
}

std::vector<number_list> linear_model::get_covariance() const {
    constexpr double ridge = 1e-12;
    const Eigen::LDLT<MatrixXd> factors(build_normal_matrix(columns, ridge));
    std::vector<number_list> covariance;
    for (Index i = 0; i < factors.cols(); ++i) {
        const VectorXd unit = VectorXd::Unit(factors.cols(), i);
        const VectorXd column = factors.solve(unit);
        covariance.emplace_back(column.begin(), column.end());
    }
    return covariance;
}

}  // namespace rastersim
