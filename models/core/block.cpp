#include "models/core/block.h"

#include <utility>

#include "models/core/simulation.h"

namespace rastersim {

block::block(const sc_core::sc_module_name& name, std::string key, frame_cut cut)
    : component(name, std::move(key), cut), simulation_(simulation::current()) {
    simulation_.blocks_.push_back(this);
    add_load(this->key(), busy_time());
    SC_THREAD(thread);
    // Workload readers and image writers run on these stacks.
    set_stack_size(std::size_t{8} << 20);
}

void block::thread() {
    simulation_.guard([this] {
        logs_states_ = cut() == frame_cut::by_time || state_.recording();
        spend(stage_state::starved, 0, 0);
        run();
        end_of_thread();
    });
}

void block::end_of_elaboration() {
    for (initiator_port* port : ports_) port->connect();
}

void block::finish() {
    spend(stage_state::starved, work_end(), 0);
    now_ = never;
}

void block::synchronize() {
    if (now_ > kernel_time()) wait(delay_until(now_));
    follow_kernel();
}

/// Another block may have brought the kernel near enough.
void block::limit_lead() {
    now_ >= kernel_time() + simulation_.get_max_lead() ? synchronize() : follow_kernel();
}

void block::follow_kernel() {
    next_synchronization_ = kernel_time() + simulation_.get_max_lead();
    if (!unfolded_.empty()) fold_states();
    simulation_.collect_if_due();
}

void block::suspend(const sc_core::sc_event& event, stage_state cause, const sc_core::sc_object& peer,
                    ps deadline) {
    // The waveform is written as the kernel advances, so it must learn the cause before the wait.
    spend(cause, work_end(), 0);
    if (deadline != never) return wait(delay_until(deadline), event);
    // A caller's thread may wait on behalf of a block whose own thread is already waiting.
    const sc_core::sc_object* const outer = std::exchange(awaited_, &peer);
    &event == thread_event_ ? wait() : wait(event);
    awaited_ = outer;
}

void block::suspend_for_user(const sc_core::sc_event& event, stage_state cause,
                             const sc_core::sc_object& peer, ps deadline) {
    is_waiting_for_user_ = true;
    suspend(event, cause, peer, deadline);
    is_waiting_for_user_ = false;
}

void block::log_state(stage_state state, ps from, ps duration) {
    state_.set(from, static_cast<int>(state));
    if (cut() == frame_cut::by_stream) return;
    state_time_[static_cast<int>(state)] += -duration;  // until the kernel has passed it
    unfolded_.push_back({from, state});
}

void block::log_stall(stage_state cause, ps duration) {
    if (duration > 0) log_state(cause, work_end_ - duration, duration);
}

void block::fold_states() {
    const ps kernel = kernel_time();
    const auto fold_until = [this](ps time) {
        if (time <= folded_.time) return;
        state_time_[static_cast<int>(folded_.state)] += time - std::exchange(folded_.time, time);
    };
    auto next = unfolded_.begin();
    for (; next != unfolded_.end() && next->time < kernel; ++next) {
        fold_until(next->time);
        folded_.state = next->state;
    }
    fold_until(kernel);
    unfolded_.erase(unfolded_.begin(), next);
}

void block::begin_draw(std::uint64_t number, bool is_partial) {
    draw_statistics& statistics = get_recorder().get_draws();
    while (draw_meter_.get_load_count() < loads().size()) [[unlikely]] {
        const load& added = loads()[draw_meter_.get_load_count()];
        draw_meter_.add_load(statistics.find_resource(added.resource), *added.time_in_use);
    }
    draw_meter_.switch_draw(statistics, get_ended_frame_count(), number, is_partial);
    is_in_draw_ = true;
    draw_probe_.set(now_, number);
}

void block::end_draw() {
    if (std::exchange(is_in_draw_, false))
        draw_meter_.switch_draw(get_recorder().get_draws(), get_ended_frame_count(), never, false);
}

void block::end_frame() {
    const bool by_time = cut() == frame_cut::by_time;
    if (by_time) fold_states();
    end_draw();
    draw_meter_.end_frame();
    component::end_frame();
    frame_probe_.set(by_time ? kernel_time() : now_, get_ended_frame_count());
}

void block::report(run_record& record) const {
    component::report(record);
    auto& states = record.stages[basename()];
    ps left = record.simulated;
    for (std::size_t i = 0; i < states.size(); ++i) {
        states[i] = state_time_[i].series(record.frames.size());
        if (states[i].total > left) states[i].set_total(left);
        left -= states[i].total;
    }
    // A block that has passed on the last frame has nothing more to do.
    frame_series& starved = states[static_cast<int>(stage_state::starved)];
    starved.set_total(starved.total + left);
}

}  // namespace rastersim
