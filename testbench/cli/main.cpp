#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>
#include <sysc/kernel/sc_externs.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <system_error>

#include "models/core/error.h"
#include "testbench/cli/commands.h"
#include "testbench/output/output_set.h"

namespace {

/// Page faults would take a quarter of a short run. So images come from the heap, which keeps what is freed
/// and starts in huge pages. The blocks' stacks are larger, and stay out of it.
void spare_page_faults() {
    mallopt(M_MMAP_THRESHOLD, 6 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 32 << 20);
    char* const old_end = static_cast<char*>(sbrk(0));
    void* volatile growth = std::malloc(1 << 20);
    std::free(growth);
    madvise(old_end, static_cast<char*>(sbrk(0)) - old_end, MADV_HUGEPAGE);
}

}  // namespace

int sc_main(int argc, char* argv[]) {
    using namespace rastersim;
    start_logging();
    try {
        const std::optional<command_line> line = parse_command_line(argc, argv);
        if (line && line->verbose) spdlog::set_level(spdlog::level::debug);
        const int status = line ? line->command(*line) : 0;
        if (!std::cout.flush())
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        return status;
    } catch (const input_error& error) {
        std::cerr << error.what() << '\n';  // bare, so that editors recognise "file:line:"
        return 2;
    } catch (const std::bad_alloc&) {
        spdlog::error("out of memory");
    } catch (const std::exception& error) {
        spdlog::error("{}", with_final_names(error.what()));
    }
    return 1;
}

int main(int argc, char* argv[]) {
    spare_page_faults();
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
    return sc_core::sc_elab_and_sim(argc, argv);
}
