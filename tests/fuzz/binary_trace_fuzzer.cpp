#include <zstd.h>

#include <sstream>

#include "models/core/error.h"
#include "testbench/workload/trace/binary_trace.h"
#include "testbench/workload/trace/stream_checker.h"

/// A binary trace as it is, and as the content of one, so that changes get past zstd.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    static const planes_config planes;
    std::string packed(ZSTD_compressBound(size), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), data, size, 1));
    for (const std::string& file : {packed, std::string(reinterpret_cast<const char*>(data), size)}) {
        try {
            const auto source = open_binary_reader(std::make_unique<std::istringstream>(file), "trace");
            stream_checker checker(planes);
            for (command next; source->next(next); to_text(next)) checker.check(next);
            checker.check_end();
        } catch (const input_error&) {
        }
    }
    return 0;
}
