#include "models/memory/timing/fr_fcfs_scheduler.h"

#include <bit>

namespace rastersim {

fr_fcfs_scheduler::fr_fcfs_scheduler(const memory_device& device)
    : dram_scheduler(device), queues_(device.bank_count) {
    const word group_size = device.bank_count / device.group_count;
    for (word bank = 0; bank < device.bank_count; ++bank) {
        turns_[bank] = bank % device.group_count * group_size + bank / device.group_count;
        banks_[turns_[bank]].group = bank % device.group_count;
    }
}

ps fr_fcfs_scheduler::enqueue(ps accepted, request& added, std::uint64_t address, word bytes) {
    free_ = accepted;
    added.open_segment_count_ = 1;  // so that it cannot complete between two segments
    map_.for_each_segment(address, bytes, [&](const page_segment& segment) {
        advance_to(free_);
        added.open_segment_count_ += segment.address + segment.bytes != address + bytes;
        add_segment(added, segment);
        while (shared_burst_count_ >= device_.queue_bursts) {
            issue(never, shared_burst_count_ + 1 - device_.queue_bursts);
            free_ = now_ - device_.page_cycle;
        }
    });
    return free_;
}

void fr_fcfs_scheduler::add_segment(request& owner, const page_segment& segment) {
    const word bank = turns_[map_.get_bank(segment.page)];
    const word count = count_columns(owner.cycle, segment);
    bank_queue& queue = queues_[bank];
    now_ = std::max(now_, free_ + device_.page_cycle);
    queue.entries.push_back({&owner, segment, now_, count, 0, is_write(owner.cycle)});
    const bool has_free_slot = queue.burst_count < device_.bank_queue_bursts;
    shared_burst_count_ -= get_overflow(queue);
    queue.burst_count += count;
    shared_burst_count_ += get_overflow(queue);
    waiting_banks_ |= std::uint64_t{1} << bank;
    if (has_free_slot) find_candidates(bank);
}

void fr_fcfs_scheduler::advance_to(ps time) {
    const ps deadline = time + device_.page_cycle;
    while (get_next_command_time() < deadline) issue_next(deadline);
    if (waiting_banks_ == 0) refresh_until(time);
}

ps fr_fcfs_scheduler::drain() {
    while (waiting_banks_ != 0) issue_next(never);
    return bus_free_;
}

ps fr_fcfs_scheduler::get_next_command_time() {
    if (!is_next_valid_) select_command();
    return waiting_banks_ != 0 && may_refresh_ ? std::min(next_.time, next_refresh_) : next_.time;
}

void fr_fcfs_scheduler::find_candidates(word bank) {
    bank_queue& queue = queues_[bank];
    const std::uint64_t open_page = banks_[bank].open_page;
    queue.first_hit = {none, none};
    is_next_valid_ = false;
    // A burst must not pass one of the other direction at the same address.
    const auto has_hazard = [&](const entry& later) {
        const std::uint64_t burst_bytes = device_.get_burst_bytes();
        const auto get_first_burst = [&](const entry& one) {
            return map_.align_to_burst(one.segment.address) + one.issued_count * burst_bytes;
        };
        return std::any_of(std::as_const(queue.entries).data(), &later, [&](const entry& earlier) {
            return earlier.segment.page == open_page &&
                   get_first_burst(later) - get_first_burst(earlier) < earlier.count * burst_bytes;
        });
    };
    word index = 0;
    bool has_hit = false;
    for (word slot_index = 0; slot_index < std::min(queue.burst_count, device_.bank_queue_bursts); ++index) {
        const entry& waiting = queue.entries[index];
        slot_index += waiting.count;
        if (waiting.segment.page != open_page || queue.first_hit[waiting.writes] != none) continue;
        if (!has_hit || !has_hazard(waiting)) queue.first_hit[waiting.writes] = index;
        has_hit = true;
    }
    queue.may_precharge = index > 0 && queue.entries.front().segment.page != open_page &&
                          (!has_hit || queue.row_hit_count >= max_row_hits);
}

/// Among commands that are ready together, that of the oldest entry wins.
[[gnu::always_inline]] inline fr_fcfs_scheduler::command fr_fcfs_scheduler::get_bank_command(
    word bank) const {
    using enum dram_command;
    const bank_state& state = banks_[bank];
    if (state.open_page == never) {
        const ps time =
            std::max(get_ready_time<dram_command::activate>(state), activates_.get_next_time(state.group));
        return {std::max(now_, time), activate, bank};
    }
    const bank_queue& queue = queues_[bank];
    const auto [first_read, first_write] = queue.first_hit;
    command best{never, read, bank};
    if (first_read != none) best.time = std::max(now_, get_ready_time<read>(state));
    if (first_write != none) {
        const ps time = std::max(now_, get_ready_time<write>(state));
        if (time < best.time || (time == best.time && first_write < first_read)) best = {time, write, bank};
    }
    if (queue.may_precharge) {
        const ps time = std::max(now_, get_ready_time<precharge>(state));
        if (time <= best.time) best = {time, precharge, bank};
    }
    return best;
}

void fr_fcfs_scheduler::select_command() {
    command best;
    const int first_bank = static_cast<int>(last_bank_) + 1;
    for (std::uint64_t rest = std::rotr(waiting_banks_, first_bank); rest != 0; rest &= rest - 1) {
        const command candidate = get_bank_command((std::countr_zero(rest) + first_bank) % max_bank_count);
        if (candidate.time < best.time) best = candidate;
    }
    next_ = best;
    is_next_valid_ = true;
}

void fr_fcfs_scheduler::issue(ps deadline, word max_count) {
    if (!is_next_valid_) select_command();
    is_next_valid_ = false;
    if (may_refresh_ && next_refresh_ <= next_.time) {
        now_ = std::max(now_, next_refresh_ + device_.page_cycle);
        may_refresh_ = false;
        return refresh();
    }
    bank_state& state = banks_[next_.bank];
    bank_queue& queue = queues_[next_.bank];
    ps time = next_.time;
    if (next_.type == dram_command::activate) {
        activates_.append(time, state.group);
        activate(state, queue.entries.front().segment.page, time);
        queue.row_hit_count = 0;
    } else if (next_.type == dram_command::precharge) {
        precharge(state, time);
    } else {
        time = issue_columns(next_, std::min(deadline, next_refresh_), max_count);
    }
    now_ = time + device_.page_cycle;
    last_bank_ = next_.bank;
    find_candidates(next_.bank);
}

/// Returns the time of the last command.
ps fr_fcfs_scheduler::issue_columns(const command& next, ps deadline, word max_count) {
    bank_queue& queue = queues_[next.bank];
    const auto position = queue.entries.begin() + queue.first_hit[next.type == dram_command::write];
    entry& served = *position;
    request& owner = *served.owner;
    const ps interval = get_column_interval(owner.cycle);

    // Nothing can pass the oldest entry of the only bank that has work.
    word count = 1;
    if (served.count > 1 && position == queue.entries.begin() && std::has_single_bit(waiting_banks_)) {
        count = std::min(served.count, max_count);
        if (next.time + (count - 1) * interval >= deadline)
            count = static_cast<word>(subtract_or_zero(deadline - 1, next.time) / interval + 1);
    }
    served.count -= count;
    const ps overhead = served.count == 0 ? device_.burst_overhead : 0;
    const ps last = apply_columns(banks_[next.bank], owner.cycle, next.time, count, overhead);
    bus_usage usage =
        use_bus(owner.cycle, served.arrival, next.time, last, overhead, queue.row_hit_count > 0);
    // The gaps that tCCD leaves within a run are no waits, however the run is divided among calls.
    if (std::exchange(served.continuation_time, next.time + count * interval) == next.time)
        usage.start = usage.ready;
    owner.on_transfer(served.segment, usage, next.time, served.issued_count == 0);
    served.issued_count += count;
    queue.row_hit_count += count;
    shared_burst_count_ -= std::min(count, get_overflow(queue));
    queue.burst_count -= count;
    if (queue.burst_count == 0) waiting_banks_ ^= std::uint64_t{1} << next.bank;
    may_refresh_ = true;
    if (served.count == 0) {
        queue.entries.erase(position);
        if (--owner.open_segment_count_ == 0) owner.on_completion(usage.end + device_.extra_latency);
    }
    return next.time + (count - 1) * interval;
}

}  // namespace rastersim
