#pragma once

#include <systemc>

#include "models/core/simulation.h"

namespace rastersim {

/// A machine with frames and results of its own. Components outside every board count for the first.
class board_module : public sc_core::sc_module {
public:
    explicit board_module(const sc_core::sc_module_name& name)
        : sc_module(name), recorder_(simulation::current().add_board()) {}

    run_recorder& get_recorder() const { return recorder_; }
    /// The metrics up to the end of this board's last frame.
    run_record get_record() const { return recorder_.get_record(); }

    static run_recorder& find_recorder(const sc_core::sc_object& object) {
        for (const sc_object* parent = &object; parent != nullptr; parent = parent->get_parent_object()) {
            if (const auto* found = dynamic_cast<const board_module*>(parent)) return found->recorder_;
        }
        return simulation::current().get_recorder();
    }

private:
    run_recorder& recorder_;
};

}  // namespace rastersim
