#include "platform/stage_monitor.h"

#include <utility>

#include "models/core/spawn.h"

namespace rastersim {

stage_monitor::stage_monitor(const sc_core::sc_module_name& name, const std::string& key)
    : component(name, key) {
    add_load(key, state_times_[std::to_underlying(stage_state::busy)]);
    spawn_method([this] {
        update();
        sc_core::next_trigger(edge_due_);
    });
}

void stage_monitor::add_edge(stage_state state, ps time, int change) {
    edges_.emplace(time, std::pair(state, change));
    edge_due_.notify(delay_until(time));
}

void stage_monitor::update() {
    const ps now = kernel_time();
    state_times_[std::to_underlying(state_)] += now - std::exchange(state_start_, now);
    for (; !edges_.empty() && edges_.begin()->first <= now; edges_.erase(edges_.begin())) {
        const auto [state, change] = edges_.begin()->second;
        reason_counts_[std::to_underlying(state)] += change;
    }
    state_ = stage_state::starved;
    for (const stage_state candidate : {stage_state::busy, stage_state::memory, stage_state::blocked}) {
        if (reason_counts_[std::to_underlying(candidate)] > 0) state_ = candidate;
    }
    state_probe_.set(now, std::to_underlying(state_));
    if (!edges_.empty()) edge_due_.notify(delay_until(edges_.begin()->first));
}

void stage_monitor::end_frame() {
    update();
    component::end_frame();
}

void stage_monitor::report(run_record& record) const {
    component::report(record);
    for (std::size_t i = 0; i < state_times_.size(); ++i)
        record.stages[basename()][i] = state_times_[i].series(record.frames.size());
}

}  // namespace rastersim
