#pragma once

#include "platform/machine_file.h"
#include "testbench/run/harness.h"

namespace rastersim {

/// A machine of any kind, with every parameter resolved.
struct machine {
    /// Throws input_error.
    explicit machine(const std::string& name_or_file, const std::vector<std::string>& overrides = {})
        : machine(read_machine_file(name_or_file), overrides) {}
    machine(machine_file description, const std::vector<std::string>& overrides);

    machine_file file;
    machine_kind kind;
    std::unique_ptr<machine_config> config;
};

}  // namespace rastersim
