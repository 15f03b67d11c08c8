#include <cstdint>

#include "models/core/error.h"
#include "testbench/study/validate/measurement.h"

// Any text is either read or refused with input_error.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        rastersim::parse_measurements("in", {reinterpret_cast<const char*>(data), size});
    } catch (const rastersim::input_error&) {
    }
    return 0;
}
