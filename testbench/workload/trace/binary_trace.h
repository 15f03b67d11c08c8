#pragma once

#include "testbench/workload/trace/trace.h"

// A binary trace is one zstd frame of little-endian words: "RSIM", "CMDZ", the format, the commands, and a
// zero. A command is a word with its code in the low byte and its length above, then its operands. A length
// too great for that is all ones there, and follows in a word of its own.
namespace rastersim {

/// Its errors say what is wrong, and where() says where.
std::unique_ptr<workload> open_binary_reader(std::unique_ptr<std::istream> input, const std::string& name);
std::unique_ptr<trace_writer> open_binary_writer(const std::string& path);

}  // namespace rastersim
