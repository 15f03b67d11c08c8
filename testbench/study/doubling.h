#pragma once

#include <string>
#include <vector>

#include "models/core/machine_config.h"
#include "models/core/run_record.h"

namespace rastersim {

/// Settings that give a machine twice as much of one thing.
struct doubling {
    std::string name;                    ///< a resource, or the key of a count or size
    std::vector<std::string> overrides;  ///< KEY=VALUE
    bool is_resource = true;
};

/// One for each resource that did work in `record`, which makes it twice as fast at everything it does; then
/// one for each count and size of the machine that is worth a try.
std::vector<doubling> doublings(const machine_config& config, const run_record& record);

}  // namespace rastersim
