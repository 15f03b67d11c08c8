#pragma once

#include <memory>
#include <optional>
#include <string>

#include "models/graphics/framebuffer/planes_config.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {

/// Opens a text or binary trace, a model file, or a generator such as "synthetic:tmesh,area=50,lit". The
/// stream is checked against `planes`, which must outlive it, and ends after `frames` frames. Bad input
/// throws input_error, here or from next(). A generator or model with no frame count of its own makes
/// `frames`, or else `default_frame_count`.
std::unique_ptr<workload> open_workload(const std::string& spec, const planes_config& planes,
                                        std::optional<std::size_t> frames = std::nullopt,
                                        std::size_t default_frame_count = 1);

/// Whether the workload may read colours back in its first `frames` frames. If so, they can reach a test or
/// a reply. This reads a trace through, and is true for a pipe, which can be read only once.
bool may_read_colors(const std::string& spec, const planes_config& planes, std::optional<std::size_t> frames);

/// Opens a text trace in memory. Errors call it `name`.
std::unique_ptr<workload> open_trace_text(const std::string& text, const planes_config& planes,
                                          const std::string& name = "trace");

/// The generators and their options, for --help.
std::string generator_help();

}  // namespace rastersim
