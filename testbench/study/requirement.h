#pragma once

#include <string>

namespace rastersim {

/// A bound on a metric or counter, such as "fps>=60" or "pixels_per_second > 20M".
class requirement {
public:
    /// Throws input_error.
    explicit requirement(const std::string& text);

    const std::string& metric() const { return metric_; }
    const std::string& text() const { return text_; }
    const std::string& get_operator() const { return operator_; }
    double get_bound() const { return bound_; }
    bool met_by(double value) const;

private:
    std::string text_;
    std::string metric_;
    std::string operator_;
    double bound_ = 0;
};

}  // namespace rastersim
