#pragma once

#include "models/core/parameter.h"

namespace rastersim {

/// The CPU's use of the shared memory, beside its graphics calls.
struct cpu_config : parameter_group {
    cpu_config() : parameter_group("cpu") {}

    /// After the working set. DMA reads the first half, and writes the second.
    static constexpr std::uint64_t dma_region_bytes = 128 << 10;

    enum class priority_level { low, normal, high, highest };

    parameter<double> bytes_per_second{this, "bytes_per_second", 0, between(0, 1e12),
                                       "Background traffic that the CPU requests of the shared memory"};
    parameter<int> burst_bytes{this, "burst_bytes", 64, power_of_two(4, 1024),
                               "Length of each access, such as a cache line"};
    parameter<double> locality_percent{
        this, "locality_percent", 50, between(0, 100),
        "Accesses that follow the previous one; the others go anywhere in the working set"};
    parameter<double> write_percent{this, "write_percent", 30, between(0, 100), "Accesses that are writes"};
    path_parameter trace{this, "trace", "A request trace, which repeats and replaces the rate"};
    parameter<int> working_set_kib{this, "working_set_kib", 1024, between(1, 1 << 20),
                                   "The CPU's region of the shared memory"};
    parameter<int> requests_in_flight{this, "requests_in_flight", 4, between(1, 64),
                                      "Accesses that may await completion"};
    choice<priority_level> priority{
        this, "priority", priority_level::normal, "low normal high highest",
        "In arbitration: after the graphics blocks, equal to them, before them, or before the display too"};
    parameter<bool> dma_from_shared_memory{
        this, "dma_from_shared_memory", false,
        "Whether DMA transfers use the shared memory, instead of a host memory that never delays them"};
    parameter<int> dma_burst_bytes{this, "dma_burst_bytes", 128, power_of_two(4, 1024),
                                   "Length of each DMA access to the shared memory"};

    bool has_traffic() const { return bytes_per_second > 0 || trace.has_value(); }
    std::uint64_t get_working_set_bytes() const { return std::uint64_t{1024} * working_set_kib; }

    void check() const {
        bytes_per_second.require(bytes_per_second == 0 || bytes_per_second >= 1, "0 or at least 1");
    }
    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(!trace.has_value(), "cpu.trace=none", {&bytes_per_second});
        inactive.require(bytes_per_second > 0 && !trace.has_value(),
                         "cpu.bytes_per_second above 0, and no cpu.trace",
                         {&locality_percent, &write_percent});
        inactive.require(has_traffic(), "cpu.bytes_per_second above 0, or a cpu.trace",
                         {&burst_bytes, &requests_in_flight, &priority});
        inactive.require(has_traffic() || dma_from_shared_memory,
                         "cpu.bytes_per_second above 0, or a cpu.trace", {&working_set_kib});
        inactive.require(dma_from_shared_memory, "cpu.dma_from_shared_memory=true", {&dma_burst_bytes});
    }
};

}  // namespace rastersim
