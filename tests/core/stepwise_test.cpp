#include <gtest/gtest.h>

#include <deque>
#include <format>
#include <random>

#include "models/core/link.h"
#include "models/core/simulation.h"
#include "models/core/stepwise_block.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

constexpr word messages = 5000;

/// Works for a random time on each message. The first in a chain makes them, and the last ends the run.
class relay : public stepwise_block {
public:
    relay(const sc_core::sc_module_name& name, int index, bool is_last, word max_copies)
        : stepwise_block(name, "test"),
          random_(index),
          is_first_(index == 0),
          is_last_(is_last),
          max_copies_(max_copies) {
        if (!is_first_) set_input(&in);
    }

    link_in in{this, "in", 3};
    link_out out{this, "out"};
    static inline int thread_switches = 0;

private:
    bool step() override {
        const word tag = is_first_ ? vertex_count_++ : in.receive().tag;
        const sc_core::sc_process_handle running = sc_core::sc_get_current_process_handle();
        thread_switches +=
            std::exchange(last_running, running.get_process_object()) != running.get_process_object();
        work(random_() % 5 * ps_per_ns);
        for (word copies = tag == messages ? 1 : 1 + random_() % max_copies_; !is_last_ && copies > 0;
             --copies)
            out.send(tag);
        if (tag != messages) return true;
        if (is_last_) {
            simulation::current().get_recorder().end_frame(*this, 0, {});
            simulation::current().finish();
        } else {
            end_frame();
        }
        return false;
    }

    static inline const sc_core::sc_object* last_running = nullptr;
    std::mt19937 random_;
    bool is_first_;
    bool is_last_;
    word max_copies_;
    word vertex_count_ = 0;
};

std::string run_chain(word max_copies, bool lockstep) {
    constexpr int length = 3;
    std::deque<relay> chain;
    for (int i = 0; i < length; ++i)
        chain.emplace_back(std::format("relay_{}", i).c_str(), i, i == length - 1, max_copies);
    for (int i = 0; i < length; ++i) chain[i].out.socket.bind(chain[(i + 1) % length].in.socket);
    simulation::current().lockstep = lockstep;
    simulation::current().run();
    return testing_support::describe(simulation::current().record());
}

TEST(stepwise_blocks, pass_messages_down_a_chain_with_few_thread_switches) {
    run_chain(1, false);
    EXPECT_LT(relay::thread_switches, messages / 50);
}

TEST(stepwise_blocks, whose_steps_overfill_a_queue_give_the_same_results_as_in_lockstep) {
    for (const word max_copies : {1, 5}) {
        EXPECT_EQ(testing_support::forked([&] { return run_chain(max_copies, false); }),
                  testing_support::forked([&] { return run_chain(max_copies, true); }));
    }
}

}  // namespace
}  // namespace rastersim
