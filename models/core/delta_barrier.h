#pragma once

#include <memory>
#include <systemc>
#include <vector>

namespace rastersim {

/// Holds threads until nothing else can happen at the current kernel time.
class delta_barrier {
public:
    delta_barrier();

    /// Lower ranks are released first, each once all that the one before caused has happened.
    void wait(int rank);

private:
    struct waiter {
        int rank;
        sc_core::sc_event* released;
    };

    void release_first();

    sc_core::sc_event has_waiters_;
    std::vector<waiter> waiters_;
    std::vector<std::unique_ptr<sc_core::sc_event>> spare_events_;
};

}  // namespace rastersim
