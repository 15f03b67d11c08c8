#pragma once

#include <span>

#include "models/core/units.h"

namespace rastersim {

/// The sizes, in words, with which a queue accepts a tag.
struct message_rule {
    word tag = ~word{0};
    word min_size = 0;
    word max_size = 0;
};

/// Indexed by the tag modulo the size, which is a power of two. An empty table accepts every message.
using message_rules = std::span<const message_rule>;

}  // namespace rastersim
