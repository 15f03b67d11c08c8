#include <cstdlib>
#include <sstream>

#include "models/core/error.h"
#include "testbench/run/small/vector_program.h"

// Any text is either refused with input_error, or comes back the same through the disassembler.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    for (const instruction_set* set : {&avg_instructions(), &dvg_instructions()}) {
        vector_program program;
        try {
            program = assemble(*set, "in", {reinterpret_cast<const char*>(data), size});
        } catch (const input_error&) {
            continue;
        }
        std::ostringstream listing;
        disassemble(listing, *set, program);
        const vector_program again = assemble(*set, "listing", listing.str());
        if (again.words != program.words || again.actions.size() != program.actions.size()) std::abort();
    }
    return 0;
}
