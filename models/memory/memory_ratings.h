#pragma once

#include <map>
#include <string>

#include "models/memory/timing/dram_constraints.h"

namespace rastersim {

/// What a memory can do at most, by rating name. Cost models need these, since a setting of 0 leaves the
/// value to the memory's part.
inline std::map<std::string, double> get_memory_ratings(const memory_device& device) {
    const double availability = device.refresh_interval > 0 ? 1 - to_seconds(device.refresh_cycle) /
                                                                      to_seconds(device.refresh_interval)
                                                            : 1;
    const ps burst_tail = (device.burst_words - 1) * device.page_cycle / device.words_per_cycle;
    const ps packet_overheads = device.latency[0] + device.latency[1] + device.gap[0] + device.gap[1];
    const ps random_access = device.row_cycle + device.dirty_miss + device.burst_overhead +
                             packet_overheads / 2 + device.jedec.cl + burst_tail + device.extra_latency +
                             device.turnaround;
    const ps read_and_write = device.is_synchronous
                                  ? get_read_to_write(device.jedec) +
                                        get_write_to_read(device.jedec, device.jedec.twtr_l) +
                                        subtract_or_zero(device.modify_cycle, 2 * device.page_cycle)
                                  : 2 * (device.page_cycle + device.turnaround) + packet_overheads;
    const bool modifies = device.modify_cycle > 0 && !device.is_synchronous;
    const word queued_bursts = !device.is_synchronous ? 0
                               : device.scheduler == scheduler_kind::in_order
                                   ? device.lookahead_bursts
                                   : device.queue_bursts + device.bank_count * device.bank_queue_bursts;
    return {
        {"peak_bytes_per_second", device.get_peak_bytes_per_second()},
        {"peak_fill_bytes_per_second", 1.0 * device.word_bytes * device.lane_count * device.words_per_cycle *
                                           device.block_columns / to_seconds(device.page_cycle)},
        {"peak_random_accesses_per_second", availability / to_seconds(random_access)},
        {"peak_modify_cycles_per_second", 1 / to_seconds(modifies ? device.modify_cycle : read_and_write)},
        {"open_page_bytes", device.has_pages ? 1.0 * device.bank_count * device.get_page_bytes() : 0},
        {"queue_bytes", 1.0 * queued_bursts * device.get_full_burst_bytes()},
        {"capacity_bytes", static_cast<double>(device.get_capacity())}};
}

}  // namespace rastersim
