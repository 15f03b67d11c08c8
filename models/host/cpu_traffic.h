#pragma once

#include <random>
#include <vector>

#include "models/core/memory_port.h"
#include "models/host/cpu_config.h"
#include "models/memory/request_source.h"

namespace rastersim {

/// The CPU's background accesses to the shared memory. They last until the command stream ends. An access
/// that is late delays those after it, but none is dropped.
class cpu_traffic : public block {
public:
    /// The working set starts at address `base`.
    cpu_traffic(const sc_core::sc_module_name& name, const cpu_config& config, std::uint64_t base,
                ps memory_clock_period);

    memory_port port;
    /// The contents of `cpu.trace`, which the board's owner reads before the simulation starts.
    std::vector<traced_request> trace;

    bool is_free_running() const override { return true; }
    request_priority get_priority() const override;
    void report(run_record& record) const override;

private:
    struct access {
        ps due_time;
        std::uint64_t burst_index;  ///< in the working set
        bool is_write;
    };

    void run() override;
    access generate_access(std::uint64_t index);
    access get_traced_access(std::uint64_t index) const;

    const cpu_config& config_;
    std::uint64_t base_;
    ps memory_clock_period_;
    std::uint64_t burst_count_;
    std::uint64_t burst_index_ = 0;
    std::uint64_t trace_clocks_ = 0;  ///< the period with which the trace repeats
    std::mt19937_64 random_;
    std::vector<byte> data_;
};

}  // namespace rastersim
