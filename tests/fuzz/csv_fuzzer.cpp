#include "models/core/error.h"
#include "testbench/run/small/tables.h"
#include "testbench/run/small/vector_program.h"

// Any text is either read or refused with input_error.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    for (int format = 0; format < 4; ++format) {
        try {
            if (format == 0) read_fill_shapes("in", text, fill_circuit::triangle);
            if (format == 1) read_triangles("in", text, 128);
            if (format == 2) read_buttons("in", text);
            if (format == 3) read_word_csv(avg_instructions(), "in", text);
        } catch (const input_error&) {
        }
    }
    return 0;
}
