#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/core/machine_config.h"

namespace rastersim {

/// A preset or a user's machine file, with its bases folded in.
struct machine_file {
    struct setting {
        std::string key;
        std::string value;
        std::string where;
        int depth = 0;  ///< 0 for the file itself, 1 for its base, and so on
    };

    std::string name;
    std::string kind = "pipeline";
    std::string kind_where;
    std::string description;
    std::vector<setting> settings;   ///< a base's first
    std::vector<std::string> paths;  ///< the files that were read

    /// Applies the settings, then `sets` ("KEY=VALUE"), and checks the whole. Throws input_error.
    void configure(machine_config& config, const std::vector<std::string>& overrides = {}) const;
};

std::vector<std::string> preset_names();
bool is_preset(const std::string& name);

/// Throws input_error.
machine_file read_machine_file(const std::string& name_or_file);

inline void load_machine(machine_config& config, const std::string& name_or_file,
                         const std::vector<std::string>& overrides = {}) {
    read_machine_file(name_or_file).configure(config, overrides);
}

/// A machine file that gives every parameter.
std::string machine_toml(const machine_config& config);

/// Splits "KEY=VALUE". Throws input_error, which names `option`.
std::pair<std::string, std::string> split_setting(const std::string& setting, const char* option);

}  // namespace rastersim
