#pragma once

#include <memory>
#include <optional>
#include <string>

#include "testbench/workload/workload.h"

namespace rastersim {

/// `synthetic:screen`: primitives at exact pixel coordinates, as hardware timing tests draw them. Throws
/// input_error for a bad entry of `option_list`.
std::unique_ptr<workload> open_screen_generator(const std::string& spec, std::string_view option_list,
                                                const planes_config& planes,
                                                std::optional<std::size_t> frames);

}  // namespace rastersim
