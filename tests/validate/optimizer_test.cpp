#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <ranges>

#include "testbench/study/calibrate/fit_analysis.h"

namespace rastersim {
namespace {

using domain = fit_parameter::domain;

/// Residuals of 12 rows, whose times `get_time(values, row)` gives, against those at `hidden`.
residual_function make_residuals(const std::function<double(const number_list&, int)>& get_time,
                                 const number_list& hidden) {
    return [=](const std::vector<number_list>& points) {
        std::vector<std::optional<number_list>> results;
        for (const number_list& values : points) {
            number_list residuals(12);
            for (int row = 0; row < 12; ++row)
                residuals[row] = std::log(get_time(values, row) / get_time(hidden, row));
            results.emplace_back(residuals);
        }
        return results;
    };
}

TEST(optimizer, recovers_random_parameters_behind_a_changing_bottleneck) {
    const std::vector<fit_parameter> parameters{{"clock", 10, 200, 50},
                                                {"setup", 0, 100, 5, domain::integer},
                                                {"width", 1, 64, 4, domain::power_of_two}};
    const auto get_time = [](const number_list& values, int row) {
        const double pixels = std::exp2(row);
        return row % 3 == 0 ? 1 + pixels / values[2] : std::max(values[1], pixels) * 50 / values[0];
    };
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable
    for (int trial = 0; trial < 40; ++trial) {
        const number_list hidden{10.0 + random() % 190, 3.0 + random() % 97, std::exp2(random() % 7)};
        const fit_point fitted = optimizer(parameters, make_residuals(get_time, hidden)).fit(3);
        EXPECT_THAT(fitted.values,
                    testing::ElementsAre(testing::DoubleNear(hidden[0], 0.05), hidden[1], hidden[2]));
    }
}

TEST(optimizer, names_parameters_that_the_data_cannot_determine) {
    const std::vector<fit_parameter> parameters{
        {"a", 1, 50, 5}, {"b", 0, 20, 5}, {"slope", 0.1, 10, 1}, {"unused", 0, 9, 7, domain::integer}};
    const auto get_time = [](const number_list& values, int row) {
        return values[0] + values[1] + values[2] * row;
    };
    const optimizer search(parameters, make_residuals(get_time, {12, 8, 3, 2}));
    const fit_point fitted = search.fit(3);
    EXPECT_NEAR(fitted.values[0] + fitted.values[1], 20, 0.02);
    EXPECT_EQ(fitted.values[3], 7);
    const std::vector<parameter_estimate> estimates = fit_analysis(search, fitted).estimate_parameters();
    EXPECT_THAT(estimates[0].remark, testing::EndsWith("separated from that of b"));
    EXPECT_THAT(estimates[1].remark, testing::EndsWith("separated from that of a"));
    EXPECT_TRUE(estimates[2].is_determined);
    EXPECT_THAT(estimates[3].remark, testing::HasSubstr("no measurement depends"));
}

TEST(optimizer, a_refit_forgets_what_only_the_omitted_row_determined) {
    const std::vector<fit_parameter> parameters{{"shared", 0, 100, 50}, {"row_0_only", 0, 100, 10}};
    const auto get_time = [](const number_list& values, int row) {
        return values[0] + (row == 0 ? values[1] : row);
    };
    const optimizer search(parameters, make_residuals(get_time, {30, 10}));
    const fit_analysis analysis(search, search.fit(1));
    const auto is_near = [](double expected) { return testing::DoubleNear(expected, 0.1); };
    EXPECT_THAT(analysis.refit_without(0), testing::ElementsAre(is_near(30), is_near(50)));
    EXPECT_THAT(analysis.refit_without(1), testing::ElementsAre(is_near(30), is_near(10)));
}

}  // namespace
}  // namespace rastersim
