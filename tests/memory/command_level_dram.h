#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace rastersim {

/// The oracle for the synchronous schedulers. It steps clock by clock, issues at most one command in each,
/// and checks that command against the history of earlier ones. It shares no code with the model.
class command_level_dram {
public:
    /// In clocks.
    struct parameters {
        long groups, cl, cwl, trcd, trp, tras, trtp, twr, tccd_s, tccd_l, trrd_s, trrd_l, twtr_s, twtr_l,
            tfaw, trfc, trefi;
    };
    static constexpr parameters ddr3_1600{1, 11, 8, 11, 11, 28, 6, 12, 4, 4, 5, 5, 6, 6, 32, 208, 6240};
    static constexpr parameters ddr4_2400{2, 17, 12, 17, 17, 39, 9, 18, 4, 6, 7, 8, 3, 9, 36, 312, 9360};

    struct request {
        std::uint64_t burst;
        bool is_write;
        long clock = 0;

        int get_bank() const { return static_cast<int>(burst / 128 % bank_count); }
        long get_row() const { return static_cast<long>(burst / 1024); }
    };
    struct result {
        long clocks = 0, activates = 0, refreshes = 0;
    };

    explicit command_level_dram(const parameters& timing) : t_(timing) {}

    result run(const std::vector<request>& requests, bool is_fr_fcfs) {
        auto next = requests.begin();
        const auto has_arrived = [&] { return next != requests.end() && next->clock <= now_; };
        for (; served_count_ < requests.size(); ++now_) {
            if (now_ > 0 && now_ % t_.trefi == 0) is_refresh_due_ = true;
            if (!is_fr_fcfs) {
                while (queue_.size() < 8 && has_arrived()) queue_.push_back(*next++);
            } else if (queue_.size() < 32 && has_arrived()) {
                queue_.push_back(*next++);
            }
            is_refresh_due_ ? step_refresh() : is_fr_fcfs ? step_fr_fcfs() : step_in_order();
            if (is_fr_fcfs) fill_command_slot();
        }
        return result_;
    }

private:
    static constexpr int bank_count = 8;
    static constexpr long burst_clocks = 4;
    static constexpr long long_ago = -100000;

    struct bank {
        long row = -1;
        long activated = long_ago, precharged = long_ago, read = long_ago, written = long_ago;
        int hit_count = 0;
        std::deque<request> slots;
    };

    bool has_passed(long time, long delay) const { return now_ >= time + delay; }
    bool is_same_group(int a, int b) const { return a % t_.groups == b % t_.groups; }

    bool try_precharge(bank& target) {
        if (target.row < 0 || !has_passed(target.activated, t_.tras) || !has_passed(target.read, t_.trtp) ||
            !has_passed(target.written, t_.cwl + burst_clocks + t_.twr))
            return false;
        target.row = -1;
        target.precharged = now_;
        return true;
    }

    bool try_activate(const request& next) {
        bank& target = banks_[next.get_bank()];
        if (target.row >= 0 || !has_passed(target.precharged, t_.trp) || !has_passed(refreshed_, t_.trfc) ||
            !has_passed(activate_times_.front(), t_.tfaw))
            return false;
        for (int i = 0; i < bank_count; ++i) {
            if (!has_passed(banks_[i].activated, is_same_group(i, next.get_bank()) ? t_.trrd_l : t_.trrd_s))
                return false;
        }
        target.row = next.get_row();
        target.activated = now_;
        target.hit_count = 0;
        activate_times_.pop_front();
        activate_times_.push_back(now_);
        ++result_.activates;
        return true;
    }

    bool try_column(const request& next) {
        bank& target = banks_[next.get_bank()];
        if (target.row != next.get_row() || !has_passed(target.activated, t_.trcd)) return false;
        for (int i = 0; i < bank_count; ++i) {
            const bool is_near = is_same_group(i, next.get_bank());
            const long tccd = is_near ? t_.tccd_l : t_.tccd_s;
            const long twtr = is_near ? t_.twtr_l : t_.twtr_s;
            if (!has_passed(banks_[i].read, next.is_write ? t_.cl + burst_clocks - t_.cwl + 1 : tccd) ||
                !has_passed(banks_[i].written, next.is_write ? tccd : t_.cwl + burst_clocks + twtr))
                return false;
        }
        (next.is_write ? target.written : target.read) = now_;
        ++target.hit_count;
        ++served_count_;
        result_.clocks = now_ + (next.is_write ? t_.cwl : t_.cl) + burst_clocks;
        return true;
    }

    void step_refresh() {
        for (bank& each : banks_) {
            if (try_precharge(each)) return;
        }
        const auto is_idle = [this](const bank& each) {
            return each.row < 0 && has_passed(each.precharged, t_.trp);
        };
        if (!std::ranges::all_of(banks_, is_idle)) return;
        refreshed_ = now_;
        is_refresh_due_ = false;
        ++result_.refreshes;
    }

    void step_in_order() {
        if (!queue_.empty() && try_column(queue_.front())) return queue_.pop_front();
        bool is_claimed[bank_count] = {};
        for (const request& next : queue_) {
            bank& target = banks_[next.get_bank()];
            if (std::exchange(is_claimed[next.get_bank()], true) || target.row == next.get_row()) continue;
            if (try_precharge(target) || try_activate(next)) return;
        }
    }

    bool step_bank(bank& target) {
        const auto is_hit = [&](const request& next) { return next.get_row() == target.row; };
        for (auto next = target.slots.begin(); next != target.slots.end(); ++next) {
            const auto has_same_address = [&](const request& other) { return other.burst == next->burst; };
            if (is_hit(*next)) {
                if (std::any_of(target.slots.begin(), next, has_same_address) || !try_column(*next)) continue;
                target.slots.erase(next);
                return true;
            }
            if (next != target.slots.begin()) continue;
            const bool may_close = target.hit_count >= 4 || std::ranges::none_of(target.slots, is_hit);
            if (try_activate(*next) || (may_close && try_precharge(target))) return true;
        }
        return false;
    }

    /// The banks take turns group by group.
    void step_fr_fcfs() {
        const long group_size = bank_count / t_.groups;
        for (int i = 0; i < bank_count; ++i) {
            turn_ = (turn_ + 1) % bank_count;
            if (step_bank(banks_[turn_ % group_size * t_.groups + turn_ / group_size])) return;
        }
    }

    void fill_command_slot() {
        const auto next = std::ranges::find_if(
            queue_, [this](const request& waiting) { return banks_[waiting.get_bank()].slots.size() < 8; });
        if (next == queue_.end()) return;
        banks_[next->get_bank()].slots.push_back(*next);
        queue_.erase(next);
    }

    parameters t_;
    long now_ = 0;
    bank banks_[bank_count];
    std::deque<request> queue_;
    std::deque<long> activate_times_{long_ago, long_ago, long_ago, long_ago};
    long refreshed_ = long_ago;
    bool is_refresh_due_ = false;
    int turn_ = 0;
    std::size_t served_count_ = 0;
    result result_;
};

}  // namespace rastersim
