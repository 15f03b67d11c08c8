#pragma once

#include "models/graphics/framebuffer/planes_config.h"
#include "testbench/output/output_set.h"
#include "testbench/run/machine.h"

namespace rastersim {

machine_kind pipeline_kind();

/// Throws input_error for a machine that takes no command stream.
const planes_config& get_planes(const machine& board);

bool is_trace_name(const std::string& name);

/// Where to write the trace that the user named. Throws input_error unless the name says which format.
std::string stage_trace(output_set& outputs, const std::string& name);

}  // namespace rastersim
