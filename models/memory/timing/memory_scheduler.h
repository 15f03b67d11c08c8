#pragma once

#include <functional>

#include "models/memory/timing/address_map.h"

namespace rastersim {

/// How one segment, or some of its bursts, used the data bus. The times do not decrease.
struct bus_usage {
    ps ready;     ///< the bus is free, and waits for the page or a turnaround
    ps start;     ///< that wait ends
    ps end;       ///< the bus is free again
    ps overhead;  ///< the part from `start` to `end` that moves no data
    bool is_page_hit;
};

/// Decides when a memory serves its requests. This base class keeps the refresh timer.
class memory_scheduler {
public:
    struct slot {
        ps free;  ///< when the memory can accept another request
        ps done;  ///< when the response reaches the client
    };

    explicit memory_scheduler(const memory_device& device)
        : device_(device),
          map_(device),
          next_refresh_(device.refresh_interval > 0 ? device.refresh_interval : never) {}
    virtual ~memory_scheduler() = default;

    const memory_device& get_device() const { return device_; }
    const address_map& get_map() const { return map_; }
    ps get_acceptance_time(ps arrival) const { return std::max(arrival, free_); }
    ps get_next_refresh() const { return next_refresh_; }
    std::uint64_t get_refresh_count() const { return refresh_count_; }
    /// Includes the wait for open pages to close.
    ps get_refresh_time() const { return refresh_time_; }

    /// Executes what is due by `time`. No request may arrive before `time` afterwards.
    virtual void advance_to(ps time) { refresh_until(time); }
    /// Executes every accepted request, and returns when the data bus is free.
    virtual ps drain() { return bus_free_; }

    struct row_statistics {
        std::uint64_t activates;
        ps active_time;  ///< with a page open
    };
    /// Up to `time`. A page-mode device activates once for each page miss, and has one standby current.
    virtual row_statistics get_row_statistics(ps /*time*/, std::uint64_t page_misses) const {
        return {page_misses, 0};
    }

    /// If set, it is called for each refresh.
    std::function<void(ps from, ps until)> on_refresh;

protected:
    void refresh_until(ps time);
    /// Executes the next refresh.
    void refresh();
    /// Prepares the banks for a refresh that is due at `time`, and returns when it ends.
    virtual ps execute_refresh(ps time) = 0;

    memory_device device_;
    address_map map_;
    ps next_refresh_;
    ps free_ = 0;
    ps bus_free_ = 0;

private:
    std::uint64_t refresh_count_ = 0;
    ps refresh_time_ = 0;
};

}  // namespace rastersim
