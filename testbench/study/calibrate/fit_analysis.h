#pragma once

#include "testbench/study/calibrate/optimizer.h"

namespace rastersim {

struct parameter_estimate {
    double standard_error = 0;  ///< in the parameter's unit
    bool is_determined = true;
    std::string remark;  ///< why it is undetermined, or that it lies at an end of its range
};

/// What the measurements say about a finished fit, from central differences around it.
class fit_analysis {
public:
    fit_analysis(const optimizer& search, const fit_point& point);

    std::vector<parameter_estimate> estimate_parameters() const;
    /// The parameter values of a fit to every residual but `index`.
    number_list refit_without(std::size_t index) const;

private:
    linear_model above_;
    linear_model below_;
    linear_model central_;
};

}  // namespace rastersim
