#include "models/memory/timing/dram_scheduler.h"

#include <span>

namespace rastersim {

dram_scheduler::dram_scheduler(const memory_device& device)
    : memory_scheduler(device),
      activates_(device.jedec),
      write_back_interval_(
          std::max(device.jedec.tccd_l, subtract_or_zero(device.modify_cycle, device.page_cycle) *
                                            (device.burst_words / device.words_per_cycle))) {
    for (std::size_t i = 0; i < delays_.size(); ++i) delays_[i] = dram_constraints[i].get_delay(device.jedec);
    for (word i = 0; i < device.bank_count; ++i) banks_[i].group = i % device.group_count;
}

memory_scheduler::row_statistics dram_scheduler::get_row_statistics(ps time, std::uint64_t) const {
    return {activates_.get_count(), active_time_ + subtract_or_zero(time, active_since_)};
}

/// Each open bank is precharged as soon as it may be, and then all are refreshed together.
ps dram_scheduler::execute_refresh(ps time) {
    const std::span banks(banks_.data(), device_.bank_count);
    ps last_precharge = time;
    ps start = time;
    for (bank_state& bank : banks) {
        if (bank.open_page != never) {
            const ps precharge_time = std::max(time, get_ready_time<dram_command::precharge>(bank));
            precharge(bank, precharge_time);
            last_precharge = std::max(last_precharge, precharge_time);
        }
        start = std::max(start, get_ready_time<dram_command::activate>(bank));
    }
    active_time_ += subtract_or_zero(last_precharge, std::exchange(active_since_, never));
    const ps end = std::max(start + device_.refresh_cycle, bus_free_);
    for (bank_state& bank : banks) bank.ready[std::to_underlying(dram_command::activate)] = end;
    return end;
}

}  // namespace rastersim
