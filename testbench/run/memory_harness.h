#pragma once

#include "testbench/run/harness.h"

namespace rastersim {

/// `shared_memory` alone, driven by a request trace or pattern.
machine_kind memory_machine_kind();

}  // namespace rastersim
