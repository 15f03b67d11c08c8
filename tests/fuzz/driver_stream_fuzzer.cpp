#include <algorithm>
#include <cstdlib>

#include "models/core/error.h"
#include "testbench/opengl/live/wire_reader.h"
#include "testbench/workload/trace/stream_checker.h"
#include "testbench/workload/trace/trace.h"

/// What a program sends. It arrives in pieces that split words, and each command must be the bytes that were
/// sent.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    static const planes_config planes;
    std::size_t sent = 0;
    wire_reader reader([&](byte* to, std::size_t capacity) {
        const std::size_t piece = std::min({capacity, size - sent, 1 + size % 61});
        std::copy_n(data + sent, piece, to);
        sent += piece;
        return piece;
    });
    try {
        stream_checker checker(planes);
        const std::uint8_t* expected = data;
        for (command next; reader.next(next); expected += next.size * sizeof(word)) {
            expected += 2 * sizeof(word);
            if (std::memcmp(next.words, expected, next.size * sizeof(word)) != 0) std::abort();
            checker.check(next);
            to_text(next);
        }
    } catch (const input_error&) {
    }
    return 0;
}
