#pragma once

#include <nlohmann/json_fwd.hpp>

#include "testbench/study/validate/case_runner.h"

namespace rastersim {

/// Measurements beside the model's values, as text, validation.csv and the report's data.
class validation_table {
public:
    /// `held_out_values` is empty, or has for each row its value under a fit that left it out (NaN if none).
    validation_table(const std::vector<measurement>& rows, std::vector<case_result> results,
                     const std::vector<double>& held_out_values = {});

    std::size_t count_failures() const;
    std::string format_text() const;
    void write_csv(std::ostream& out) const;
    nlohmann::json get_page_data(const std::string& title) const;

private:
    struct entry : case_result {
        const measurement* row = nullptr;
        double held_out_value = NAN;

        bool has_failed() const;
        std::string get_status() const;
    };

    /// The mean and worst error of each table, leaving out bounds.
    std::vector<std::string> summarize_errors() const;
    std::string get_verdict() const;

    std::vector<entry> entries_;
    bool is_cross_validated_;
};

}  // namespace rastersim
