#include "models/memory/timing/in_order_scheduler.h"

namespace rastersim {

inline ps in_order_scheduler::find_activate_time(ps time, word group) const {
    for (;;) {
        const ps allowed = activates_.find_time(time, group);
        time = avoid_columns(allowed);
        if (time == allowed) return time;
    }
}

/// Issues the first part of `rest`. At least one burst moves between two refreshes, however short their
/// interval.
bus_usage in_order_scheduler::issue_until_refresh(column_run& rest) {
    bank_state& bank = *rest.bank;
    undo_record& record = get_record(0);
    for (ps deadline = next_refresh_;; deadline = never, refresh()) {
        const bool is_hit = bank.open_page == rest.page;
        const ps activate_time = is_hit ? 0 : find_activate_time(close_page(rest), bank.group);
        if (activate_time >= deadline) continue;
        if (!is_hit) {
            const bool delays_others = activates_.would_delay_others(activate_time, bank.group);
            if (delays_others) activates_.remove_after(activate_time);
            activates_.insert(activate_time, bank.group);
            if (delays_others) reschedule_after(activate_time);
        }
        record.run = rest;
        record.activate_time = activate_time;
        save_state(record, bank);
        if (!is_hit) activate(bank, rest.page, activate_time);

        const ps first = get_first_time(rest);
        if (first >= deadline) continue;
        column_run& run = record.run;
        const ps interval = get_column_interval(run.cycle);
        if (run.count > 1 && first + (run.count - 1) * interval >= next_refresh_) {
            run.count = static_cast<word>(subtract_or_zero(next_refresh_ - 1, first) / interval + 1);
            run.overhead = 0;
        }
        rest.count -= run.count;
        ++record_count_;
        return use_bus(run.cycle, run.arrival, first, issue_columns(run, first), run.overhead, is_hit);
    }
}

/// Undoes the runs from the first whose activate came after `time`, and issues them again.
void in_order_scheduler::reschedule_after(ps time) {
    word oldest = device_.lookahead_bursts - 1;
    while (oldest > 0 && get_record(oldest).activate_time <= time) --oldest;
    for (word age = 1; age <= oldest; ++age) {
        const undo_record& record = get_record(age);
        *record.run.bank = record.bank;
        groups_[record.bank.group] = record.group;
        channel_ = record.channel;
        column_count_ = record.column_count;
    }
    for (word age = oldest; age > 0; --age) {
        undo_record& record = get_record(age);
        bank_state& bank = *record.run.bank;
        const bool is_hit = bank.open_page == record.run.page;
        const ps ready = is_hit ? 0 : close_page(record.run);
        if (record.activate_time > time) {
            // These do not delay each other again, which bounds the work.
            ps candidate = find_activate_time(std::max(ready, time), bank.group);
            while (activates_.would_delay_others(candidate, bank.group))
                candidate = find_activate_time(candidate + device_.page_cycle, bank.group);
            activates_.insert(record.activate_time = candidate, bank.group);
        }
        save_state(record, bank);
        if (!is_hit) activate(bank, record.run.page, record.activate_time);
        issue_columns(record.run, get_first_time(record.run));
    }
}

}  // namespace rastersim
