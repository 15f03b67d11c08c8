#include "models/core/stepwise_block.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "models/core/simulation.h"

namespace rastersim {

stepwise_block::stepwise_block(const sc_core::sc_module_name& name, std::string key)
    : block(name, std::move(key)),
      blocks_(simulation::current().stepwise_blocks_),
      ready_flag_(blocks_.add(*this)) {
    sensitive << own_thread_event_;
    ready_flag_.set();
}

void stepwise_block::set_input(message_queue* input) {
    input_ = input;
    if (input != nullptr) input->set_ready_flag(ready_flag_);
}

inline stepwise_block* stepwise_block::take_ready_block() const {
    return blocks_.take([](const stepwise_block& candidate) { return candidate.is_ready(); });
}

/// There are as many threads as unfinished blocks, and a thread with no block waits for one delta cycle only.
/// So the kernel's time never passes a block that no thread runs.
void stepwise_block::run() {
    if (simulation::current().lockstep) {
        while (step()) continue;
        return finish();
    }
    for (stepwise_block* current = nullptr;; current = take_ready_block()) {
        if (current == nullptr) [[unlikely]] {
            wait(sc_core::SC_ZERO_TIME);
            current = take_ready_block();
            if (current == nullptr)
                current = *std::ranges::find(blocks_.get_members() | std::views::reverse, false,
                                             &stepwise_block::is_claimed_);
        }
        current->is_claimed_ = true;
        current->thread_event_ = &own_thread_event_;
        if (!current->step()) return current->finish();
        current->is_claimed_ = false;
        if (current->is_ready()) current->ready_flag_.set();
    }
}

}  // namespace rastersim
