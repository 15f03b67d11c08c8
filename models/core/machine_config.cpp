#include "models/core/machine_config.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "models/core/error.h"
#include "models/core/text.h"

namespace rastersim {

parameter_base& machine_config::at(std::string_view key) const {
    const std::string expected = lower_case(key);
    auto parameters = groups() | std::views::transform(&parameter_group::parameters) | std::views::join;
    std::vector<std::string> keys;
    for (parameter_base* candidate : parameters) {
        if (candidate->key() == expected) return *candidate;
    }
    for (const parameter_base* candidate : parameters) keys.push_back(candidate->key());
    const parameter_base& nearest = at(nearest_name(key, keys));
    throw input_error(std::format("unknown key '{}'; the nearest is {}, which takes {}", key, nearest.key(),
                                  nearest.allowed()));
}

inactive_parameters machine_config::find_inactive() const {
    inactive_parameters inactive;
    for (const parameter_group* group : groups()) group->find_inactive(inactive);
    return inactive;
}

}  // namespace rastersim
