#pragma once

#include <string>
#include <vector>

#include "models/core/run_record.h"

namespace rastersim {

/// The traffic of a memory or of one of its clients. Bandwidth means the bytes that cross the data lines,
/// which the peak rating bounds; serial-port and block-write bytes are kept apart.
struct traffic {
    std::string name;
    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
    double useful_bytes = 0;         ///< the part of those that the client needed
    std::uint64_t serial_bytes = 0;  ///< read through a VRAM's serial port
    std::uint64_t block_bytes = 0;   ///< filled by block writes
    std::uint64_t accesses = 0;
    std::uint64_t page_hits = 0;
    std::uint64_t page_misses = 0;
    ps latency = 0;  ///< summed over the accesses

    std::uint64_t get_moved_bytes() const { return bytes_read + bytes_written; }
    bool is_idle() const { return get_moved_bytes() + serial_bytes + block_bytes == 0; }
};

struct memory_usage : traffic {
    double peak_bytes_per_second = 0;
    std::vector<traffic> clients;
    ps busy = 0;
    /// The time that rates refer to: the simulated time, or `busy` if that is longer, since an access that is
    /// in progress when the run ends is counted whole.
    ps duration = 0;

    double get_rate(std::uint64_t bytes) const;
};

/// The traffic of each memory that has a peak rating, and of each of its clients.
std::vector<memory_usage> get_memory_usage(const run_record& record);

/// Bytes per second in consecutive intervals from time 0.
struct bandwidth_timeline {
    ps interval = 0;
    std::vector<std::vector<double>> client_rates;  ///< indexed like memory_usage::clients
};

/// Has no intervals if the record lacks the clients' `bytes_over_time` distributions.
bandwidth_timeline get_bandwidth_timeline(const run_record& record, const memory_usage& memory);

}  // namespace rastersim
