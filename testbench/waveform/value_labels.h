#pragma once

#include <map>
#include <string>

#include "models/core/probe.h"

namespace rastersim {

using value_labels = std::map<std::uint64_t, std::string>;

/// The name of every tag that a link carries: the commands, and the messages between blocks.
const value_labels& get_tag_labels();

/// Empty for a signal that is shown as a number.
value_labels get_value_labels(const probe& signal);

}  // namespace rastersim
