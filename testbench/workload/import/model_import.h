#pragma once

#include "testbench/workload/model.h"

namespace rastersim {

/// Reads a model file in this process, which Assimp may crash. Throws input_error.
model import_model(const std::string& path);

}  // namespace rastersim
