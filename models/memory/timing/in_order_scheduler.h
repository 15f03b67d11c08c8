#pragma once

#include "models/memory/timing/dram_scheduler.h"

namespace rastersim {

/// Issues column commands in request order. A burst may precharge and activate its bank once it is among the
/// next `lookahead_bursts`. Each request is timed as it is accepted.
///
/// An early activate can delay those of older requests through tRRD and tFAW. These are then timed again, so
/// the delay reaches every later request, though their own responses have already been sent.
class in_order_scheduler final : public dram_scheduler {
public:
    using dram_scheduler::dram_scheduler;

    bool is_one_segment(const page_segment& access) const { return map_.is_one_segment(access); }

    /// Calls `observe(bus_usage)`, again after each refresh that interrupts the segment.
    template <class Observe>
    [[gnu::always_inline]] slot serve(ps accepted, memory_cycle cycle, const page_segment& segment,
                                      Observe observe) {
        const column_run run{
            &banks_[map_.get_bank(segment.page)], segment.page, accepted, device_.burst_overhead,
            count_columns(cycle, segment),        cycle};
        // The latest first command with which the run ends before the refresh.
        const ps deadline = subtract_or_zero(next_refresh_, run.count * get_column_interval(cycle));
        ps first = get_first_time(run);
        const bool is_hit = run.bank->open_page == run.page;
        if (first < deadline && (is_hit ? accepted >= activates_.get_last_time()
                                        : try_append_activate(run, deadline, first))) [[likely]] {
            observe(use_bus(cycle, accepted, first, issue_columns(run, first), run.overhead, is_hit));
        } else {
            for (column_run rest = run; rest.count > 0;) observe(issue_until_refresh(rest));
        }
        return {free_, bus_free_ + device_.extra_latency};
    }

private:
    /// Consecutive column commands in one page.
    struct column_run {
        bank_state* bank;
        std::uint64_t page;
        ps arrival;
        ps overhead;
        word count;
        memory_cycle cycle;
    };
    /// A run that may have to be timed again, and the state before its activate or first column command.
    struct undo_record {
        column_run run;
        ps activate_time;  ///< 0 for a page hit
        bank_state bank;
        column_times group;
        column_times channel;
        std::uint64_t column_count;
    };

    bus_usage issue_until_refresh(column_run& rest);
    ps find_activate_time(ps time, word group) const;
    void reschedule_after(ps time);

    undo_record& get_record(word age) { return records_[(record_count_ - age) % max_lookahead_bursts]; }
    [[gnu::always_inline]] void save_state(undo_record& record, const bank_state& bank) const {
        record.bank = bank;
        record.group = groups_[bank.group];
        record.channel = channel_;
        record.column_count = column_count_;
    }

    /// A row command gives way to a column command in the same clock. Back-to-back bursts of one clock are
    /// one long burst, which needs no further commands.
    [[gnu::always_inline]] ps avoid_columns(ps time) const {
        const ps clock = device_.page_cycle;
        if (!has_idle_clocks_) return time;
        for (word age = 1; age <= device_.lookahead_bursts; ++age) {
            const ps end = column_end_times_[(column_count_ - age) % max_lookahead_bursts];
            if (end <= time) break;
            if (end < time + 2 * clock) return end;
        }
        return time;
    }
    /// Returns when the bank may be activated.
    [[gnu::always_inline]] ps close_page(const column_run& run) {
        bank_state& bank = *run.bank;
        if (bank.open_page != never)
            precharge(bank,
                      avoid_columns(std::max(run.arrival, get_ready_time<dram_command::precharge>(bank))));
        return std::max(run.arrival, get_ready_time<dram_command::activate>(bank));
    }
    /// The usual page miss, whose activate follows all others and so can delay none. It moves `first`, the
    /// time of the first column command, which must stay before `deadline`.
    [[gnu::always_inline]] bool try_append_activate(const column_run& run, ps deadline, ps& first) {
        bank_state& bank = *run.bank;
        const ps ready = close_page(run);
        if (ready < activates_.get_last_time()) return false;
        ps time = std::max(ready, activates_.get_next_time(bank.group));
        for (ps later = 0; (later = avoid_columns(time)) != time;) time = later;
        first = std::max(first, time + device_.jedec.trcd);
        if (first >= deadline) return false;
        activates_.append(time, bank.group);
        undo_record& record = records_[record_count_++ % max_lookahead_bursts];
        record.run = run;
        record.activate_time = time;
        save_state(record, bank);
        activate(bank, run.page, time);
        return true;
    }

    [[gnu::always_inline]] ps get_first_time(const column_run& run) const {
        return std::max(run.arrival, get_column_time(*run.bank, run.cycle));
    }
    /// Returns the time from which the last burst's data is timed.
    [[gnu::always_inline]] ps issue_columns(const column_run& run, ps first) {
        // Each command admits the burst that is `lookahead_bursts` after it.
        const ps interval = get_column_interval(run.cycle);
        const word skipped = run.count - std::min(run.count, device_.lookahead_bursts);
        ps time = first + skipped * interval + device_.page_cycle;
        std::uint64_t index = column_count_ + skipped;
        const std::uint64_t end = column_count_ += run.count;
        do {
            column_end_times_[index % max_lookahead_bursts] = time;
            time += interval;
        } while (++index != end);
        free_ =
            std::max(run.arrival, column_end_times_[(end - device_.lookahead_bursts) % max_lookahead_bursts]);
        return apply_columns(*run.bank, run.cycle, first, run.count, run.overhead);
    }

    const bool has_idle_clocks_ = device_.jedec.tccd >= 2 * device_.page_cycle;  ///< between column commands
    std::uint64_t column_count_ = 0;
    std::array<ps, max_lookahead_bursts> column_end_times_{};  ///< one clock after each command
    std::uint64_t record_count_ = 0;
    std::array<undo_record, max_lookahead_bursts> records_{};
};

}  // namespace rastersim
