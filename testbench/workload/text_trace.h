#pragma once

#include "testbench/workload/trace/trace.h"

namespace rastersim {

/// A text trace with its includes, repeats, display lists and other host commands carried out. Its errors say
/// what is wrong, and where() says where.
std::unique_ptr<workload> open_text_trace(std::unique_ptr<std::istream> input, const std::string& name);

}  // namespace rastersim
