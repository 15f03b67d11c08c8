#pragma once

#include <utility>

#include "models/memory/timing/activate_window.h"
#include "models/memory/timing/dram_constraints.h"
#include "models/memory/timing/memory_scheduler.h"

namespace rastersim {

/// The banks and buses of a synchronous DRAM under an open-page policy. Derived classes choose the commands.
class dram_scheduler : public memory_scheduler {
public:
    explicit dram_scheduler(const memory_device& device);

    row_statistics get_row_statistics(ps time, std::uint64_t page_misses) const override;

protected:
    /// The earliest time of each command.
    using ready_times = std::array<ps, 4>;
    /// The same for reads and writes, which are all that the wider scopes constrain.
    using column_times = std::array<ps, 2>;
    struct bank_state {
        ready_times ready{};
        std::uint64_t open_page = never;
        word group = 0;
    };

    /// Without tRRD and tFAW.
    template <dram_command Command>
    [[gnu::always_inline]] ps get_ready_time(const bank_state& bank) const {
        constexpr auto index = std::to_underlying(Command);
        if constexpr (Command == dram_command::activate || Command == dram_command::precharge)
            return bank.ready[index];
        else
            return std::max(bank.ready[index], std::max(groups_[bank.group][index], channel_[index]));
    }
    [[gnu::always_inline]] ps get_column_time(const bank_state& bank, memory_cycle cycle) const {
        return is_write(cycle) ? get_ready_time<dram_command::write>(bank)
                               : get_ready_time<dram_command::read>(bank);
    }
    /// From one column command to the next in the same page.
    ps get_column_interval(memory_cycle cycle) const {
        return cycle == memory_cycle::write_back ? write_back_interval_ : device_.jedec.tccd_l;
    }
    [[gnu::always_inline]] word count_columns(memory_cycle cycle, const page_segment& segment) const {
        const auto bursts = static_cast<word>(map_.count_bursts(segment));
        return cycle == memory_cycle::block_write ? divide_up(bursts, device_.block_columns) : bursts;
    }

    [[gnu::always_inline]] void precharge(bank_state& bank, ps time) {
        apply_constraints<dram_command::precharge>(bank, time);
        bank.open_page = never;
    }
    /// The caller adds it to `activates_`.
    [[gnu::always_inline]] void activate(bank_state& bank, std::uint64_t page, ps time) {
        apply_constraints<dram_command::activate>(bank, time);
        bank.open_page = page;
        active_since_ = std::min(active_since_, time);
    }
    /// Issues `count` column commands from `first` on. Returns the time of the last, plus `overhead`.
    [[gnu::always_inline]] ps apply_columns(bank_state& bank, memory_cycle cycle, ps first, word count,
                                            ps overhead) {
        const ps last = first + count * get_column_interval(cycle) - device_.jedec.tccd_l + overhead;
        is_write(cycle) ? apply_constraints<dram_command::write>(bank, last)
                        : apply_constraints<dram_command::read>(bank, last);
        return last;
    }
    /// Gives the data bus to those commands, whose request could have issued at `arrival`.
    [[gnu::always_inline]] bus_usage use_bus(memory_cycle cycle, ps arrival, ps first, ps last, ps overhead,
                                             bool is_page_hit) {
        const ps latency = is_write(cycle) ? device_.jedec.cwl : device_.jedec.cl;
        const ps ready = std::max(bus_free_, arrival + latency);
        bus_free_ = last + latency + device_.jedec.burst;
        return {ready, first + latency, bus_free_, overhead, is_page_hit};
    }

    ps execute_refresh(ps time) override;

    column_times channel_{};
    std::array<column_times, max_bank_count> groups_{};
    std::array<bank_state, max_bank_count> banks_;
    activate_window activates_;

private:
    /// The table is constant, so the compiler keeps only the rows of `Command`.
    template <dram_command Command>
    [[gnu::always_inline]] void apply_constraints(bank_state& bank, ps time) {
        const std::array scopes{bank.ready.data(), groups_[bank.group].data(), channel_.data()};
#pragma GCC unroll 16
        for (std::size_t i = 0; i < dram_constraints.size(); ++i) {
            const dram_constraint& constraint = dram_constraints[i];
            if (constraint.previous != Command) continue;
            ps& ready = scopes[std::to_underlying(constraint.scope)][std::to_underlying(constraint.next)];
            ready = std::max(ready, time + delays_[i]);
        }
    }

    std::array<ps, dram_constraints.size()> delays_{};
    ps write_back_interval_;
    ps active_since_ = never;
    ps active_time_ = 0;  ///< up to the latest refresh
};

}  // namespace rastersim
