#pragma once

#include "models/core/memory_access.h"
#include "models/memory/external_client.h"
#include "models/memory/memory_controller.h"

namespace rastersim {

/// One socket of a banked_memory. It moves and counts that client's data; a subclass times it.
// This order of bases needs no thunk.
class memory_client : public tlm::tlm_fw_transport_if<>, public component {
public:
    memory_client(const sc_core::sc_module_name& name, memory_controller& controller,
                  const std::string& label, std::size_t index);

    tlm::tlm_target_socket<> socket{"socket"};

    /// Unless a block has made its handshake here, requests go through the arbiter from now on.
    void arbitrate_if_external();
    /// Brings the counters up to date with what the path of each access leaves for later.
    void update_counters();

    counter bytes_read{this, "bytes_read", "Bytes that this client read, in whole bursts"};
    counter bytes_written{this, "bytes_written", "Bytes that this client wrote, in whole bursts"};
    counter serial_bytes{this, "serial_bytes", "The part of bytes_read that used a VRAM's serial port"};
    counter block_bytes{this, "block_bytes", "The part of bytes_written that block writes filled"};
    counter page_hits{this, "page_hits", "Parts of this client's bursts that found their page open"};
    counter page_misses{this, "page_misses", "Parts of this client's bursts that had to open their page"};
    counter busy{this, "busy_ps", "Time that this client occupied the memory"};
    // The memory reports these, summed over its clients.
    accumulator page_miss_time{this};
    accumulator overhead_time{this};
    accumulator transfer_time{this};
    accumulator masked_bytes{this};

protected:
    using payload_type = tlm::tlm_generic_payload;

    /// Times and counts a valid request that the memory takes at `access.accepted`. Returns its completion
    /// time, or `never` if the subclass will respond later.
    virtual ps schedule(payload_type& payload, memory_access& access, memory_cycle cycle) = 0;
    /// Serves any request that arrives at `time`, and returns as `schedule` does.
    ps serve(payload_type& payload, ps time, memory_access* stated);
    void move_data(const payload_type& payload, const memory_access& access);
    memory_cycle get_cycle(access_hint hint, bool is_write_command) const;

    /// Closes the interval of `bytes_over_time` that `time` has left. Returns the end of the current one.
    ps update_interval(ps time) {
        if (time >= interval_end_) start_interval(time);
        return interval_end_;
    }
    [[gnu::always_inline]] void count_access(memory_cycle cycle, word moved_bytes, word useful_bytes) {
        (is_write(cycle) ? bytes_written : bytes_read) += moved_bytes;
        useful_bytes_ += useful_bytes;
        ++access_count_;
        if (cycle == memory_cycle::transfer) serial_bytes += moved_bytes;
        if (cycle == memory_cycle::block_write) block_bytes += moved_bytes - moved_bytes / block_columns_;
    }
    /// Returns how long the memory was occupied.
    [[gnu::always_inline]] ps count_usage(memory_cycle cycle, const bus_usage& usage) {
        busy += usage.end - usage.ready;
        page_miss_time += usage.start - usage.ready;
        overhead_time += usage.overhead;
        if (cycle == memory_cycle::transfer) transfer_time += usage.end - usage.ready;
        return usage.end - usage.ready;
    }
    void count_segment(bool is_page_hit) { ++segment_counts_[is_page_hit]; }
    [[gnu::always_inline]] void count_latency(ps time) {
        latency_sum_ += time;
        latency_.add(time);
    }
    bool has_bin_for_latency(ps time) const { return latency_.has_bin_for(time); }
    void reset_statistics() override;

    memory_controller& controller_;
    kernel_clock kernel_;
    std::unique_ptr<external_client> external_;

private:
    void b_transport(payload_type& payload, sc_core::sc_time& delay) override;
    unsigned transport_dbg(payload_type& payload) override;
    bool get_direct_mem_ptr(payload_type&, tlm::tlm_dmi& region) override;
    void start_interval(ps time);

    memory_scheduler& scheduler_;
    std::size_t index_;
    word block_columns_;
    bool has_block_ = false;
    ps origin_ = 0;         ///< of `bytes_over_time_`
    ps interval_time_ = 0;  ///< in the current interval, from `origin_`
    ps interval_end_ = 0;
    std::uint64_t binned_bytes_ = 0;
    std::array<std::uint64_t, 2> segment_counts_{};  ///< page misses and hits

    counter useful_bytes_{this, "useful_bytes", "The bytes, read or written, that this client needed"};
    counter access_count_{this, "accesses", "Bursts of this client"};
    counter latency_sum_{this, "latency_ps",
                         "Time from request to completion, summed over this client's bursts"};
    distribution latency_{this, "latency", "ps", 12, 64, "Time from request to completion"};
    distribution bytes_over_time_{this, "bytes_over_time",
                                  "ps", 16,
                                  256,  "Data-line bytes of the accesses that start in each time interval"};
};

}  // namespace rastersim
