#pragma once

#include <memory>
#include <string_view>

#include "models/memory/request_source.h"

namespace rastersim {

/// `specification` follows "synthetic:", as in "rmw_4,count=1000". Addresses are multiples of `burst_bytes`,
/// and wrap at `address_end`. Throws input_error.
std::unique_ptr<request_source> make_request_pattern(std::string_view specification, word burst_bytes,
                                                     std::uint64_t address_end);

}  // namespace rastersim
