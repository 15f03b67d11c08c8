#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/workload/workload.h"

/// A text trace, or the text of a generator. Run it in an empty directory, with traces/ as the seeds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    static const planes_config planes;
    const std::string text(reinterpret_cast<const char*>(data), size);
    if (text.find('/') != std::string::npos) return 0;  // so that it names no file outside the directory
    try {
        const auto source =
            text.starts_with("synthetic:") ? open_workload(text, planes) : open_trace_text(text, planes);
        command next;
        for (int i = 0; i < 2000 && source->next(next); ++i) to_text(next);
    } catch (const input_error&) {
    }
    return 0;
}
