#pragma once

#include <functional>

#include "models/core/rgb_image.h"
#include "models/core/run_record.h"
#include "models/protocol/command.h"
#include "platform/pipeline_config.h"

namespace rastersim {

/// Runs commands on the model as a program that links the library would, once in a process. `on_frame` gets
/// each frame's image.
run_record run_in_library(const pipeline_config& config, command_source& source,
                          const std::function<void(const rgb_image&)>& on_frame = {});

}  // namespace rastersim
