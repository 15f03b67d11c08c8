#pragma once

#include <iosfwd>

#include "models/core/component.h"
#include "models/memory/memory_config.h"
#include "models/memory/memory_controller.h"

namespace rastersim {

/// Writes the requests that a memory accepts in the counted frames, a line for each burst.
class memory_trace_writer : public component {
public:
    memory_trace_writer(const sc_core::sc_module_name& name, const memory_config& memory,
                        std::ostream& output);

    request_observer get_observer();
    void end_frame() override;

private:
    struct access {
        ps time;
        std::uint64_t address;
        word bytes;
        bool is_write;
    };

    void write_accesses();

    std::ostream& output_;
    word burst_bytes_;
    ps clock_period_;
    ps origin_ = 0;
    /// They wait for the end of their frame, since the display goes on after the last one.
    std::vector<access> accesses_;
};

}  // namespace rastersim
