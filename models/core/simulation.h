#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

#include "models/core/ready_set.h"
#include "models/core/run_recorder.h"

namespace sc_core {
class sc_event;
}

namespace rastersim {

class delta_barrier;
class probe;
class probe_sink;
class stepwise_block;
class watchdog;

/// Its message says who waits for whom.
class deadlock : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What the models of one process share. `run` and SystemC's own sc_start both start it.
class simulation {
public:
    static simulation& current();

    /// Turns every scheduling optimisation off: each block has its own thread, and waits for its local time
    /// before each transaction. The results are the same.
    bool lockstep = false;
    probe_sink* waveform = nullptr;

    /// Runs until every board has ended its stream, or until `finish`. Throws what a block threw, or
    /// `deadlock`.
    void run();
    /// Makes `run` or sc_start return.
    void finish();
    /// That of the first board.
    run_recorder& get_recorder() { return recorders_.front(); }
    run_record record() const { return recorders_.front().get_record(); }

    // The rest is for the models.

    /// Calls `action` from a process. An exception ends the run, and comes out of `run` or sc_start.
    void guard(const std::function<void()>& action);
    /// Starts a guarded thread that calls `action` whenever `trigger` is notified.
    void on(const sc_core::sc_event& trigger, std::function<void()> action);
    /// Returns once nothing else can happen at this kernel time, lower ranks first.
    void settle(int rank);
    static constexpr int arbitration_rank = 0;
    static constexpr int frame_end_rank = 100;
    /// For a process that samples the board's state: a register access, or RTL after a clock edge.
    static constexpr int sampling_rank = 200;

    run_recorder& add_board();
    void end_board_stream();
    bool has_ended() const { return board_count_ > 0 && ended_board_count_ == board_count_; }

private:
    friend class block;
    friend class component;
    friend class probe;
    friend class run_recorder;
    friend class stepwise_block;

    simulation();
    void start();
    void close_waveform();
    /// Passes what lies before `time`, which the kernel has reached, to the histograms and the waveform.
    void collect_before(ps time);
    void collect_if_due();
    /// How far a block may run ahead before it lets the kernel catch up.
    ps get_max_lead() const;

    std::deque<run_recorder> recorders_{1};
    std::vector<const block*> blocks_;
    std::vector<probe*> probes_;
    ready_set<stepwise_block> stepwise_blocks_;
    std::size_t board_count_ = 0;
    std::size_t ended_board_count_ = 0;
    ps next_collection_ = 0;
    bool is_started_ = false;
    bool is_in_run_ = false;
    bool is_finished_ = false;
    std::exception_ptr error_;
    std::unique_ptr<delta_barrier> barrier_;
    std::unique_ptr<watchdog> watchdog_;
};

}  // namespace rastersim
