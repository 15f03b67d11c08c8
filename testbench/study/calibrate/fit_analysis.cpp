#include "testbench/study/calibrate/fit_analysis.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "models/core/text.h"

namespace rastersim {
namespace {

constexpr double analysis_step = 0.03;
/// The least standard deviation that a measurement is taken to have.
constexpr double min_noise = 0.002;
/// A quarter of the range: about as wide as knowing only the range.
constexpr double max_coordinate_error = 0.25;
/// Above this variance inflation factor, other parameters reproduce all but 3% of a parameter's effect.
constexpr double max_inflation = 1000;

bool is_flat(const number_list& column) {
    return std::sqrt(get_squared_norm(column)) < min_noise;
}

}  // namespace

fit_analysis::fit_analysis(const optimizer& search, const fit_point& point)
    : above_(search.linearize(point, analysis_step)),
      below_(search.linearize(point, -analysis_step)),
      central_(above_) {
    for (auto&& [central, below] : std::views::zip(central_.columns, below_.columns))
        std::ranges::transform(central, below, central.begin(),
                               [](double a, double b) { return (a + b) / 2; });
}

std::vector<parameter_estimate> fit_analysis::estimate_parameters() const {
    const std::span<const fit_parameter> parameters = central_.parameters;
    const auto degrees_of_freedom = std::max(std::ssize(central_.residuals) - std::ssize(parameters), 1Z);
    const double noise = std::max(
        std::sqrt(get_squared_norm(central_.residuals) / static_cast<double>(degrees_of_freedom)), min_noise);
    const std::vector<number_list> covariance = central_.get_covariance();
    const auto get_inflation = [&](std::size_t i) {
        return covariance[i][i] * get_squared_norm(central_.columns[i]);
    };

    std::vector<parameter_estimate> estimates;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const double value = central_.values[i];
        const double coordinate_error = noise * std::sqrt(covariance[i][i]);
        std::vector<std::string> partners;
        for (std::size_t j = 0; j < parameters.size(); ++j) {
            // The share of parameter i's effect that parameter j reproduces.
            const double share =
                std::abs(covariance[i][j]) / covariance[i][i] *
                std::sqrt(get_squared_norm(central_.columns[j]) / get_squared_norm(central_.columns[i]));
            if (j != i && share > 0.1) partners.push_back(parameters[j].key);
        }
        parameter_estimate estimate{coordinate_error * parameters[i].get_slope(value), false, ""};
        if (is_flat(central_.columns[i])) {
            estimate.remark = "no measurement depends on it near this value";
        } else if (get_inflation(i) > max_inflation) {
            estimate.remark =
                std::format("its effect cannot be separated from that of {}", join(partners, ", "));
        } else if (is_flat(above_.columns[i]) || is_flat(below_.columns[i])) {
            estimate.remark =
                std::format("{} values fit equally well", is_flat(above_.columns[i]) ? "greater" : "smaller");
        } else if (coordinate_error > max_coordinate_error) {
            estimate.remark = "its standard error exceeds a quarter of its range";
        } else {
            estimate.is_determined = true;
            if (value == parameters[i].minimum || value == parameters[i].maximum)
                estimate.remark = "at an end of its range";
        }
        estimates.push_back(estimate);
    }
    return estimates;
}

number_list fit_analysis::refit_without(std::size_t index) const {
    linear_model model = central_;
    model.residuals[index] = 0;
    std::vector<linear_model::value_limits> limits;
    for (number_list& column : model.columns) column[index] = 0;
    for (const fit_parameter& each : model.parameters) limits.push_back({each.minimum, each.maximum});
    // What only the omitted measurement determined must forget its fitted value, so it falls to mid-range.
    return model.minimize(limits, {number_list(limits.size(), 0.5), min_noise * min_noise});
}

}  // namespace rastersim
