#include <cstdlib>
#include <sstream>

#include "models/core/error.h"
#include "testbench/workload/requests/request_patterns.h"
#include "testbench/workload/requests/request_trace.h"

/// Any text is refused with input_error, or gives requests within the limits, as a trace and as a pattern.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    const std::string text(reinterpret_cast<const char*>(data), size);
    constexpr request_limits limits{1 << 29, 1'000'000'000};
    for (const bool is_pattern : {false, true}) {
        try {
            const std::unique_ptr<request_source> source =
                is_pattern ? make_request_pattern(text, 16, limits.address_end)
                           : std::make_unique<request_trace_reader>(
                                 "in", std::make_unique<std::istringstream>(text), limits);
            for (int i = 0; i < 2000; ++i) {
                const std::optional<traced_request> request = source->read_request();
                if (!request) break;
                if (request->address >= limits.address_end || request->clock > limits.max_clock) std::abort();
            }
        } catch (const input_error&) {
        }
    }
    return 0;
}
