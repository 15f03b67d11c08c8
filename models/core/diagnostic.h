#pragma once

#include <string>
#include <vector>

namespace rastersim {

/// A condition that a reader of the results must know about.
struct diagnostic {
    std::string code;  ///< a stable snake_case name, such as "display_underflow"
    std::string message;
    /// Whether the metrics fail to describe the workload on a working machine.
    bool invalidates = true;

    bool operator==(const diagnostic&) const = default;
};

/// Distinct diagnostics in order of arrival. Its size is bounded, whatever a workload sends.
class diagnostic_list {
public:
    void add(const diagnostic& added);
    void add(const diagnostic_list& others);

    bool is_valid() const;
    bool empty() const { return entries_.empty(); }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }

private:
    std::vector<diagnostic> entries_;
};

}  // namespace rastersim
