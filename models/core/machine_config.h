#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/core/parameter.h"

namespace rastersim {

/// Every parameter of one kind of machine. It needs no SystemC, so a process may hold any number.
class machine_config {
public:
    virtual ~machine_config() = default;

    /// "pipeline", "fillrect", ...
    virtual const char* kind() const = 0;
    virtual std::vector<const parameter_group*> groups() const = 0;
    /// Throws input_error if the values, each allowed alone, do not make a machine together.
    virtual void check() const {}

    /// Throws input_error for an unknown key, naming the nearest one.
    parameter_base& at(std::string_view key) const;
    void set(std::string_view key, std::string_view value) { at(key).set(value); }
    /// Sets a value that the user gave with --set or --vary.
    virtual void apply_override(std::string_view key, std::string_view value) { set(key, value); }

    virtual inactive_parameters find_inactive() const;
};

}  // namespace rastersim
