#pragma once

#include <systemc>
// After <systemc>, which it needs.
#include <sysc/kernel/sc_spawn.h>

namespace rastersim {

/// Starts a method process that runs whenever `trigger` is notified, or with no trigger once at the start.
template <class Action>
void spawn_method(Action action, const sc_core::sc_event* trigger = nullptr) {
    sc_core::sc_spawn_options options;
    options.spawn_method();
    if (trigger != nullptr) {
        options.dont_initialize();
        options.set_sensitivity(trigger);
    }
    sc_core::sc_spawn(action, sc_core::sc_gen_unique_name("rastersim_method"), &options);
}

}  // namespace rastersim
