#include "testbench/run/memory_trace_writer.h"

#include <ostream>

#include "models/core/run_recorder.h"
#include "testbench/workload/requests/request_trace.h"

namespace rastersim {

memory_trace_writer::memory_trace_writer(const sc_core::sc_module_name& name, const memory_config& memory,
                                         std::ostream& output)
    : component(name, "memory_trace"),
      output_(output),
      burst_bytes_(memory.get_device().get_full_burst_bytes()),
      clock_period_(memory.get_device().page_cycle) {}

request_observer memory_trace_writer::get_observer() {
    return [this](ps time, bool is_write, std::uint64_t address, word bytes) {
        constexpr std::size_t max_buffered_accesses = 1 << 20;
        if (get_ended_frame_count() < get_recorder().skipped_frames) return;
        accesses_.push_back({time, address, bytes, is_write});
        if (accesses_.size() == max_buffered_accesses) write_accesses();
    };
}

void memory_trace_writer::end_frame() {
    write_accesses();
    component::end_frame();
    if (get_ended_frame_count() == get_recorder().skipped_frames) origin_ = kernel_time();
}

void memory_trace_writer::write_accesses() {
    std::string lines;
    for (const access& next : accesses_) {
        lines.clear();
        const std::uint64_t clock = (next.time - origin_) / clock_period_;
        for (std::uint64_t address = next.address - next.address % burst_bytes_;
             address < next.address + next.bytes; address += burst_bytes_)
            append_request_line(lines, {address, next.is_write, clock});
        output_ << lines;
    }
    accesses_.clear();
}

}  // namespace rastersim
