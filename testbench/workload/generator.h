#pragma once

#include "models/graphics/framebuffer/planes_config.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {

/// `spec` is "synthetic:KIND,OPTION,...". The same spec always gives the same commands.
std::unique_ptr<workload> open_generator(const std::string& spec, const planes_config& planes,
                                         std::optional<std::size_t> frames);

}  // namespace rastersim
