#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "models/memory/memory_config.h"

namespace rastersim {

/// The oracle for page-mode devices: a memory simulated tick by tick and word by word, with counters that
/// count down, and with none of the real model's formulas. All its times must be whole ticks.
class naive_memory {
public:
    enum class action { read, write, write_back, block_write, transfer, refresh };
    struct request {
        ps arrival;
        action what;
        std::uint64_t address;
        word bytes;
        ps accepted = 0;
        ps done = 0;
    };

    naive_memory(const memory_device& device, ps tick)
        : device_(device), tick_(tick), open_(device.bank_count, -1) {}

    void run(std::vector<request>& requests) {
        auto next = requests.begin();
        for (now_ = 0; next != requests.end() || !jobs_.empty(); now_ += tick_) {
            if (now_ > 0 && device_.refresh_interval > 0 && now_ % device_.refresh_interval == 0)
                jobs_.emplace_back();
            for (start_jobs(); next != requests.end() && next->arrival <= now_ && can_accept(); start_jobs())
                accept(*next++);
            count_down();
        }
    }

    std::uint64_t page_misses = 0;

private:
    /// A refresh, or the part of a request that lies in one page.
    struct job {
        request* owner = nullptr;
        action what = action::refresh;
        long page = -1;
        int internal_bank = -1;
        std::vector<int> words;  // left in each bank
        bool page_checked = false;
        ps opening_left = 0;
        bool moving = false;
        ps cycle_left = 0;
    };

    bool can_accept() const {
        return std::none_of(jobs_.begin(), jobs_.end(), [](const job& one) { return one.owner != nullptr; });
    }

    void accept(request& taken) {
        taken.accepted = now_;
        const word burst = device_.word_bytes * device_.burst_words;
        std::uint64_t first = taken.address;
        std::uint64_t end = taken.address + taken.bytes;
        while (first % burst != 0) --first;
        while (end % burst != 0) ++end;
        for (std::uint64_t address = first; address < end; address += device_.word_bytes) {
            const long page = static_cast<long>(address / device_.get_page_bytes());
            if (address == first || page != jobs_.back().page) {
                jobs_.push_back({&taken, taken.what, page,
                                 static_cast<int>(page / device_.pages_in_sequence % device_.bank_count),
                                 std::vector<int>(device_.lane_count)});
            }
            ++jobs_.back().words[address / device_.word_bytes % device_.lane_count];
        }
    }

    void start_jobs() {
        if (!jobs_.empty() && !jobs_.front().page_checked) check_page(jobs_.front());
        if (jobs_.empty() || jobs_.front().moving || jobs_.front().opening_left > 0) return;
        job& head = jobs_.front();
        if (head.what == action::read || head.what == action::write || head.what == action::block_write) {
            if ((head.what != action::read) != writing_ && lines_idle_for_ < device_.turnaround) return;
            writing_ = head.what != action::read;
        }
        head.moving = true;
        start_cycle(head);
    }

    void check_page(job& one) {
        one.page_checked = true;
        if (one.what == action::refresh) return std::fill(open_.begin(), open_.end(), -1);
        if (one.what == action::write_back || !device_.has_pages) return;
        long& open = open_[one.internal_bank];
        if (one.what == action::transfer) {
            open = -1;
            ++page_misses;
        } else if (open != one.page) {
            open = one.page;
            one.opening_left = device_.row_cycle - device_.page_cycle;
            ++page_misses;
        }
    }

    void start_cycle(job& head) const {
        head.cycle_left = head.what == action::refresh      ? device_.refresh_cycle
                          : head.what == action::transfer   ? device_.row_cycle
                          : head.what == action::write_back ? device_.modify_cycle - device_.page_cycle
                                                            : device_.page_cycle;
        const int step = static_cast<int>(device_.words_per_cycle *
                                          (head.what == action::block_write ? device_.block_columns : 1));
        for (int& left : head.words) left = head.what == action::transfer ? 0 : std::max(left - step, 0);
    }

    void count_down() {
        lines_idle_for_ += tick_;
        for (job& one : jobs_) one.opening_left -= std::min(one.opening_left, tick_);
        if (jobs_.empty() || !jobs_.front().moving) return;
        job& head = jobs_.front();
        lines_idle_for_ = 0;
        if ((head.cycle_left -= tick_) > 0) return;
        if (std::any_of(head.words.begin(), head.words.end(), [](int left) { return left > 0; }))
            return start_cycle(head);
        if (head.owner != nullptr) head.owner->done = now_ + tick_ + device_.extra_latency;
        jobs_.pop_front();
    }

    memory_device device_;
    ps tick_;
    ps now_ = 0;
    std::deque<job> jobs_;
    std::vector<long> open_;
    bool writing_ = false;
    ps lines_idle_for_ = 0;
};

}  // namespace rastersim
