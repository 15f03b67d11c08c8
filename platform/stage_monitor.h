#pragma once

#include <array>
#include <map>

#include "models/core/component.h"
#include "models/core/probe.h"

namespace rastersim {

/// Derives the states, load and waveform of a user's stage from the transactions on its sockets. The stage is
/// blocked or waiting for memory while such a transaction is open, otherwise busy while it has work, and else
/// starved.
class stage_monitor : public component {
public:
    /// The stage is reported under `name`, and its busy time is the load on the resource `key`.
    stage_monitor(const sc_core::sc_module_name& name, const std::string& key);

    /// A reason for `state` starts or ends at `time`, which is not before the kernel's.
    void begin(stage_state state, ps time) { add_edge(state, time, 1); }
    void end(stage_state state, ps time) { add_edge(state, time, -1); }

    void end_frame() override;
    void report(run_record& record) const override;

private:
    void add_edge(stage_state state, ps time, int change);
    void update();

    std::multimap<ps, std::pair<stage_state, int>> edges_;
    sc_core::sc_event edge_due_;
    std::array<int, 4> reason_counts_{};
    stage_state state_ = stage_state::starved;
    ps state_start_ = 0;
    std::array<accumulator, 4> state_times_{accumulator(this), accumulator(this), accumulator(this),
                                            accumulator(this)};
    probe state_probe_{this, "state", 2, "busy starved blocked memory"};
};

}  // namespace rastersim
