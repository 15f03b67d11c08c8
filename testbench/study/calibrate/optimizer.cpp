#include "testbench/study/calibrate/optimizer.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <stdexcept>
#include <utility>

namespace rastersim {
namespace {

// Simulated time is a staircase in most parameters, so differences need wide steps.
constexpr double max_difference_step = 0.05;
constexpr double min_difference_step = 0.005;
/// A cost above this share of the previous one is no progress.
constexpr double stall_ratio = 0.98;
constexpr double converged_rms = 1e-5;
constexpr double restart_rms = 5e-5;

double get_distance(const linear_model& model, const number_list& values) {
    const number_list from = model.get_coordinates(model.values);
    const number_list to = model.get_coordinates(values);
    return std::ranges::max(
        std::views::zip_transform([](double a, double b) { return std::abs(a - b); }, from, to));
}

std::vector<linear_model::value_limits> get_trust_region(const linear_model& model, double radius) {
    std::vector<linear_model::value_limits> limits;
    for (const auto& [each, value] : std::views::zip(model.parameters, model.values))
        limits.push_back({each.offset_value(value, -radius), each.offset_value(value, radius)});
    return limits;
}

/// Keeps a parameter where it is unless moving it gains a noticeable share of the cost.
linear_model::prior get_damping(const linear_model& model) {
    return {model.get_coordinates(model.values), 1e-3 * get_squared_norm(model.residuals) + 1e-14};
}

}  // namespace

fit_point optimizer::fit(std::size_t start_count) const {
    fit_point best;
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a resumed fit must repeat its points
    for (std::size_t start = 0; start < start_count && (start == 0 || best.get_rms() > restart_rms);
         ++start) {
        number_list values;
        for (const fit_parameter& each : parameters_) {
            const double coordinate = start == 1 ? 0.5 : static_cast<double>(random()) * 0x1p-32;
            values.push_back(start == 0 ? each.initial : each.to_value(coordinate));
        }
        fit_point point;
        if (!accept_best({values}, HUGE_VAL, point)) {
            if (start == 0) throw std::runtime_error("the initial values of --fit cannot be simulated");
            continue;
        }
        point = descend(point);
        if (start == 0 || point.get_cost() < stall_ratio * best.get_cost()) best = point;
    }
    restore_ineffective_values(best);
    return best;
}

linear_model optimizer::linearize(const fit_point& point, double step) const {
    linear_model model{parameters_, point.values, point.residuals,
                       std::vector(parameters_.size(), number_list(point.residuals.size()))};
    std::vector<bool> is_known(parameters_.size());
    for (const double signed_step : {step, -step}) {
        std::vector<number_list> probes;
        std::vector<std::size_t> indices;
        for (std::size_t i = 0; i < parameters_.size(); ++i) {
            const double value = parameters_[i].offset_value(point.values[i], signed_step);
            if (is_known[i] || value == point.values[i]) continue;
            probes.emplace_back(point.values)[i] = value;
            indices.push_back(i);
        }
        const auto results = evaluate_(probes);
        for (const auto& [i, probe, residuals] : std::views::zip(indices, probes, results)) {
            if (!residuals) continue;
            is_known[i] = true;
            const double distance =
                parameters_[i].to_coordinate(probe[i]) - parameters_[i].to_coordinate(point.values[i]);
            for (std::size_t row = 0; row < residuals->size(); ++row)
                model.columns[i][row] = ((*residuals)[row] - point.residuals[row]) / distance;
        }
    }
    return model;
}

fit_point optimizer::descend(fit_point point) const {
    constexpr int max_iterations = 40;
    double step = max_difference_step;
    bool has_stalled = false;
    for (int iteration = 0; iteration < max_iterations && point.get_rms() > converged_rms; ++iteration) {
        const double progress_cost = stall_ratio * point.get_cost();
        const linear_model model = linearize(point, step);
        follow_model(model, point);
        if (point.get_cost() >= progress_cost) scan_flat_parameters(model, point);
        for (std::size_t i = 0; i < parameters_.size(); ++i) {
            for (const double direction : {-1, 1}) {
                if (parameters_[i].is_discrete() && point.get_cost() >= progress_cost)
                    try_neighbor(model, i, direction, point);
            }
        }
        on_progress(point);
        const bool had_stalled = std::exchange(has_stalled, point.get_cost() >= progress_cost);
        if (has_stalled && had_stalled) break;
        // A stall may come from a change of bottleneck, which differences on the other side can see.
        step = has_stalled ? -std::copysign(std::abs(step) > 0.02 ? 0.01 : max_difference_step, step)
                           : std::clamp(get_distance(model, point.values) / 4, min_difference_step,
                                        max_difference_step);
    }
    return point;
}

void optimizer::follow_model(linear_model model, fit_point& point) const {
    constexpr int max_rejection_count = 3;
    constexpr double reuse_ratio = 0.7;
    double radius = 0.5;
    for (int rejection_count = 0; rejection_count < max_rejection_count && point.get_rms() > converged_rms;) {
        const number_list values = model.minimize(get_trust_region(model, radius), get_damping(model));
        if (values == point.values) return;
        const double previous_cost = point.get_cost();
        if (accept_best({values}, previous_cost, point)) {
            if (point.get_cost() > reuse_ratio * previous_cost) return;
            model.move_to(point.values, point.residuals);
        } else {
            ++rejection_count;
            radius = std::min(radius, get_distance(model, values)) / 3;
        }
    }
}

void optimizer::scan_flat_parameters(const linear_model& model, fit_point& point) const {
    std::vector<number_list> candidates;
    const double strongest = std::ranges::max(model.columns | std::views::transform(get_squared_norm));
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        // A parameter of a stage that is not the bottleneck has no slope here, but may have one elsewhere.
        if (get_squared_norm(model.columns[i]) > 1e-4 * strongest) continue;
        for (const double coordinate : {0.0, 0.25, 0.5, 0.75, 1.0})
            candidates.emplace_back(point.values)[i] = parameters_[i].to_value(coordinate);
    }
    accept_best(candidates, point.get_cost(), point);
}

void optimizer::try_neighbor(linear_model model, std::size_t index, double direction,
                             fit_point& point) const {
    constexpr int max_step_count = 3;
    const double value = parameters_[index].offset_value(point.values[index], direction * 1e-12);
    if (value == point.values[index]) return;
    // The other parameters need several steps to compensate, before which the neighbour looks worse than it
    // is.
    fit_point neighbor = point;
    double max_cost = HUGE_VAL;
    for (int step = 0; step < max_step_count; ++step) {
        model.values = neighbor.values;
        model.residuals = neighbor.residuals;
        auto limits = get_trust_region(model, 0.25);
        limits[index] = {value, value};
        if (!accept_best({model.minimize(limits, get_damping(model))}, max_cost, neighbor)) break;
        max_cost = stall_ratio * neighbor.get_cost();
    }
    if (neighbor.get_cost() < point.get_cost()) point = neighbor;
}

bool optimizer::accept_best(const std::vector<number_list>& candidates, double max_cost,
                            fit_point& point) const {
    bool is_replaced = false;
    const auto results = evaluate_(candidates);
    for (const auto& [values, residuals] : std::views::zip(candidates, results)) {
        if (!residuals || get_squared_norm(*residuals) >= max_cost) continue;
        point = {values, *residuals};
        max_cost = point.get_cost();
        is_replaced = true;
    }
    return is_replaced;
}

void optimizer::restore_ineffective_values(fit_point& point) const {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        number_list values = point.values;
        values[i] = parameters_[i].initial;
        if (values != point.values) accept_best({values}, 1.001 * point.get_cost() + 1e-18, point);
    }
}

}  // namespace rastersim
