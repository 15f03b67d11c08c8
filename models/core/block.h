#pragma once

#include <algorithm>
#include <utility>

#include "models/core/component.h"
#include "models/core/draw_meter.h"
#include "models/core/handshake.h"
#include "models/core/local_time.h"
#include "models/core/probe.h"

namespace rastersim {

class simulation;

/// A pipeline stage: one thread with its own local time, which never falls below the kernel's.
/// The block spends time with `work`; its links and ports charge the time that it waits.
class block : public component, public local_time {
public:
    /// The stage is reported under `name`, and its busy time is the load on the resource `key`.
    block(const sc_core::sc_module_name& name, std::string key, frame_cut cut = frame_cut::by_stream);

    /// Is busy for `duration`.
    void work(ps duration) {
        start_work(duration);
        now_ = work_end_;
    }
    /// Starts work after any earlier work, without waiting for its end. Waits that it covers cost nothing.
    [[gnu::always_inline]] void start_work(ps duration) {
        now_ = work_end_;
        work_end_ += duration;
        spend(stage_state::busy, now_, duration);
    }
    /// When the work that has been started ends, or `now` if it has.
    ps work_end() const { return work_end_; }

    /// Moves local time up to `time`, and returns how much of that was charged to `cause`.
    [[gnu::always_inline]] ps stall_until(ps time, stage_state cause) {
        return move_on(std::max(now_, time), cause, state_time_[static_cast<int>(cause)]);
    }

    /// For a block that others' calls drive: tells the waveform what the wait that starts now is for.
    void expect(stage_state cause) { spend(cause, work_end(), 0); }

    /// Waits until the kernel reaches local time.
    void synchronize();
    /// Called before each transaction: synchronises in lockstep, and otherwise now and then.
    void synchronize_if_due() {
        if (now_ >= next_synchronization_) [[unlikely]]
            limit_lead();
    }
    void suspend(const sc_core::sc_event& event, stage_state cause, const sc_core::sc_object& peer,
                 ps deadline = never) final;
    /// The same for an event that the user's initiator causes. It may idle for any time.
    void suspend_for_user(const sc_core::sc_event& event, stage_state cause, const sc_core::sc_object& peer,
                          ps deadline = never);

    /// From here on this block's loads belong to draw `number`, until the next call or the frame's end.
    /// A draw that `is_partial` may be begun again in the same frame, and its loads add up.
    void begin_draw(std::uint64_t number, bool is_partial = false);
    /// A block that waits for its frame to end calls this first, so that its last draw is counted in that
    /// frame.
    void end_draw();
    void end_frame() override;
    void report(run_record& record) const override;

    void add_port(initiator_port& port) { ports_.push_back(&port); }
    bool is_finished() const { return now_ == never; }
    const sc_core::sc_object* get_awaited() const { return awaited_; }
    bool is_waiting_for_user() const { return is_waiting_for_user_; }

protected:
    /// The thread. An exception ends the simulation and comes out of simulation::run.
    virtual void run() = 0;
    virtual void end_of_thread() { finish(); }
    void end_of_elaboration() override;
    /// The block does nothing more.
    void finish();

    const accumulator& busy_time() const { return state_time_[0]; }

private:
    friend class memory_port;
    SC_HAS_PROCESS(block);
    /// `stall_until` for a time that has not passed, and with the accumulator of `cause` at hand.
    [[gnu::always_inline]] ps move_on(ps time, const stage_state& cause, accumulator& account) {
        now_ = time;
        const ps end = std::max(work_end_, time);
        const ps charged = end - std::exchange(work_end_, end);
        account += charged;
        if (logs_states_) [[unlikely]]
            log_stall(cause, charged);
        return charged;
    }
    void thread();
    void limit_lead();
    void follow_kernel();
    void spend(stage_state state, ps from, ps duration) {
        state_time_[static_cast<int>(state)] += duration;
        if (logs_states_) [[unlikely]]
            log_state(state, from, duration);
    }
    void log_state(stage_state state, ps from, ps duration);
    void log_stall(stage_state cause, ps duration);
    void fold_states();

    ps next_synchronization_ = 0;
    ps work_end_ = 0;
    bool logs_states_ = true;
    std::array<accumulator, 4> state_time_{accumulator(this), accumulator(this), accumulator(this),
                                           accumulator(this)};
    // A block that is cut by time adds up its states only as far as the kernel has come.
    struct state_change {
        ps time;
        stage_state state;
    };
    std::vector<state_change> unfolded_;
    state_change folded_{0, stage_state::starved};
    probe state_{this, "state", 2, "busy starved blocked memory"};
    probe draw_probe_{this, "draw", 32};
    probe frame_probe_{this, "frame", 32};
    simulation& simulation_;
    const sc_core::sc_object* awaited_ = nullptr;
    bool is_waiting_for_user_ = false;
    std::vector<initiator_port*> ports_;
    bool is_in_draw_ = false;
    draw_meter draw_meter_;
};

}  // namespace rastersim
