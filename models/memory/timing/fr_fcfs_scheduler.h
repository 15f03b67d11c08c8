#pragma once

#include <vector>

#include "models/memory/timing/dram_scheduler.h"

namespace rastersim {

/// First-ready, first-come first-served. A shared queue of `queue_bursts` feeds `bank_queue_bursts` command
/// slots for each bank. The first command that is ready issues, and the banks take turns among equals.
/// A request can affect commands from one clock after it is accepted, so the schedule is computed lazily.
class fr_fcfs_scheduler final : public dram_scheduler {
public:
    /// A request outlives its last `on_transfer`.
    class request {
    public:
        /// Some bursts of `segment` issued from `time` on. `is_first` marks the first of the segment.
        virtual void on_transfer(const page_segment& segment, const bus_usage& usage, ps time,
                                 bool is_first) = 0;
        /// All have issued, and the response reaches the client at `done`.
        virtual void on_completion(ps done) = 0;

        memory_cycle cycle = memory_cycle::read;

    protected:
        ~request() = default;

    private:
        friend class fr_fcfs_scheduler;
        word open_segment_count_ = 0;
    };

    explicit fr_fcfs_scheduler(const memory_device& device);

    /// Returns when the queue can accept another request.
    ps enqueue(ps accepted, request& added, std::uint64_t address, word bytes);
    /// `never` if the queue is empty.
    ps get_next_command_time();
    /// Issues the next command, and any that follow it in the same segment before `deadline`.
    void issue_next(ps deadline) { issue(deadline, ~word{0}); }

    void advance_to(ps time) override;
    ps drain() override;

private:
    static constexpr word none = ~word{0};
    /// A row miss may close a page with waiting hits once the page has served this many bursts.
    static constexpr word max_row_hits = 4;

    /// The bursts of one segment that have not issued.
    struct entry {
        request* owner;
        page_segment segment;
        ps arrival;
        word count;
        word issued_count;
        bool writes;
        ps continuation_time = never;  ///< of its next burst, if that follows with no pause
    };
    /// Only the first `bank_queue_bursts` are in command slots. The others wait in the shared queue.
    struct bank_queue {
        std::vector<entry> entries;
        word burst_count = 0;
        word row_hit_count = 0;
        std::array<word, 2> first_hit{none, none};  ///< the entry of the first read and write that may issue
        bool may_precharge = false;
    };
    struct command {
        ps time = never;
        dram_command type = dram_command::activate;
        word bank = 0;
    };

    void add_segment(request& owner, const page_segment& segment);
    void find_candidates(word bank);
    command get_bank_command(word bank) const;
    void select_command();
    void issue(ps deadline, word max_count);
    ps issue_columns(const command& next, ps deadline, word max_count);
    word get_overflow(const bank_queue& queue) const {
        return queue.burst_count - std::min(queue.burst_count, device_.bank_queue_bursts);
    }

    /// Banks take turns group by group, and this class indexes them in that order.
    std::array<word, max_bank_count> turns_{};
    std::vector<bank_queue> queues_;
    std::uint64_t waiting_banks_ = 0;  ///< a bit for each queue that is not empty
    word shared_burst_count_ = 0;
    word last_bank_ = 0;
    ps now_ = 0;  ///< no command issues before this
    command next_;
    bool is_next_valid_ = false;
    bool may_refresh_ = true;  ///< at least one burst moves between two refreshes
};

}  // namespace rastersim
