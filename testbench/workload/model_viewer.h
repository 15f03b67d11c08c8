#pragma once

#include "models/graphics/framebuffer/planes_config.h"
#include "testbench/workload/model.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {

/// Shows a model file, framed and lit, making one turn over the frames.
std::unique_ptr<workload> open_model_viewer(const std::string& path, const std::string& options,
                                            const planes_config& planes, std::optional<std::size_t> frames);

}  // namespace rastersim
