#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <format>
#include <numeric>
#include <random>

#include "models/checker/protocol_checker.h"
#include "models/core/link.h"
#include "models/core/memory_port.h"
#include "models/core/simulation.h"
#include "models/core/text.h"
#include "models/memory/banked_memory.h"
#include "tests/support/forked.h"
#include "tests/support/probe_log.h"

namespace rastersim {
namespace {

using testing_support::forked;

class scripted_block : public block {
public:
    scripted_block(const sc_core::sc_module_name& name, word capacity)
        : block(name, "test"), in(this, "in", capacity) {}

    link_in in;
    link_out out{this, "out"};
    std::function<void()> script;

private:
    void run() override { script(); }
};

struct block_pair {
    explicit block_pair(word capacity, bool checked = true) : first("first", 1), second("second", capacity) {
        const auto bind = (checked ? checkers.hooks() : wiring_hooks()).bind;
        bind(first.out.socket, second.in.socket);
        bind(second.out.socket, first.in.socket);
    }
    void end_run() {
        simulation::current().get_recorder().end_frame(second, 0, {});
        simulation::current().finish();
    }

    protocol_checkers checkers;
    scripted_block first;
    scripted_block second;
};

constexpr ps cycle = 57'803;  // 17.3 MHz

struct traffic {
    explicit traffic(unsigned seed) {
        std::mt19937 random(seed);
        capacity = 1 + random() % 12;
        if (seed % 2 == 0) {
            high = random() % capacity;
            low = random() % (high + 1);
        }
        for (int i = 0; i < 2000; ++i) {
            const bool sender_is_slow = i / 100 % 2 == 0;
            gaps.push_back(random() % (sender_is_slow ? 9 : 3));
            services.push_back(random() % (sender_is_slow ? 3 : 9));
            weights.push_back(1 + random() % 4);
        }
    }

    word capacity;
    word high = ~word{0};
    word low = 0;
    std::vector<word> gaps, services, weights;
};

/// A queue stepped cycle by cycle. Returns the cycles of each push and pop.
std::string naive_queue(const traffic& input) {
    std::vector<ps> pushes, pops;
    word level = 0;
    bool draining = false;
    for (ps now = 0, offer = input.gaps[0], ready = 0; pops.size() < input.gaps.size(); ++now) {
        for (bool moved = true; moved;) {
            moved = false;
            for (; pops.size() < pushes.size() && ready <= now; pops.push_back(now)) {
                level -= input.weights[pops.size()];
                ready = now + input.services[pops.size()];
            }
            draining = level > input.high || (draining && level > input.low);
            if (pushes.size() == input.gaps.size() || offer > now || draining) break;
            if (level > 0 && level + input.weights[pushes.size()] > input.capacity) break;
            level += input.weights[pushes.size()];
            pushes.push_back(now);
            if (pushes.size() < input.gaps.size()) offer = now + input.gaps[pushes.size()];
            moved = true;
        }
    }
    return std::format("{}\n{}", join(pushes, " "), join(pops, " "));
}

std::string real_queue(const traffic& input, bool lockstep) {
    block_pair pair(input.capacity);
    pair.second.in.set_water_marks(input.high, input.low);
    std::vector<ps> pushes, pops;
    pair.first.script = [&] {
        for (word i = 0; i < input.gaps.size(); ++i) {
            pair.first.work(input.gaps[i] * cycle);
            pair.first.out.send(i, &i, 1, input.weights[i]);
            pushes.push_back(pair.first.now() / cycle);
        }
        pair.first.end_frame();
    };
    pair.second.script = [&] {
        for (word i = 0; i < input.gaps.size(); ++i) {
            EXPECT_EQ(pair.second.in.receive().as<word>(), i);
            pops.push_back(pair.second.now() / cycle);
            pair.second.work(input.services[i] * cycle);
        }
        pair.end_run();
    };
    simulation::current().lockstep = lockstep;
    simulation::current().run();

    // Little's law: the area under the level is the time that all words spent inside.
    const run_record record = simulation::current().record();
    const std::vector<ps>& time_at_level = record.queues.at("second.in").time_at_level;
    ps area = 0;
    ps residence = 0;
    for (std::size_t level = 0; level < time_at_level.size(); ++level) area += level * time_at_level[level];
    for (std::size_t i = 0; i < pops.size(); ++i) {
        residence += (pops[i] - pushes[i]) * cycle * std::min(input.weights[i], input.capacity);
    }
    EXPECT_EQ(area, residence);
    const ps worked = std::accumulate(input.services.begin(), input.services.end(), ps{0}) * cycle;
    EXPECT_EQ(record.stages.at("second")[0].total, worked);
    EXPECT_EQ(record.stages.at("second")[1].total, record.simulated - worked);
    EXPECT_EQ(record.stages.at("first")[2].total,
              (pushes.back() - std::accumulate(input.gaps.begin(), input.gaps.end(), ps{0})) * cycle);
    return std::format("{}\n{}", join(pushes, " "), join(pops, " "));
}

TEST(queue, agrees_with_a_naive_one_to_the_cycle_and_obeys_littles_law) {
    for (unsigned seed = 1; seed <= 24; ++seed) {
        const traffic input(seed);
        ASSERT_EQ(forked([&] { return real_queue(input, seed % 3 == 0); }), naive_queue(input))
            << "seed " << seed;
    }
}

class memory_user : public scripted_block {
public:
    explicit memory_user(const sc_core::sc_module_name& name) : scripted_block(name, 2) {}
    memory_port port{this, "port", 3};
};

/// Two blocks on one memory, on a common clock so that they often tie. Returns all that can be observed.
std::string contend(unsigned seed, bool lockstep, bool second_starts_first) {
    const memory_config config("memory", seed % 2 == 0 ? memory_kind::dram : memory_kind::sram, 32, 2);
    banked_memory memory("memory", config, 1 << 16);
    arbiter& lines = memory.get_arbiter();
    lines.set_policy(seed % 3 == 0 ? arbiter::policy::fixed_priority : arbiter::policy::round_robin);
    std::deque<memory_user> built;
    for (int i = 0; i < 2; ++i) built.emplace_back(i == second_starts_first ? "first" : "second");
    memory_user* const users[] = {&built[second_starts_first], &built[!second_starts_first]};
    protocol_checkers checkers;
    std::array<word, 2> seen{};
    for (int i = 0; i < 2; ++i) {
        memory_user& user = *users[i];
        checkers.bind(user.port.socket, memory.add_client(user.basename()));
        lines.join(user);
        checkers.bind(user.out.socket, users[1 - i]->in.socket);
        user.script = [&, i] {
            std::mt19937 random(2 * seed + i);
            for (word step = 1; step <= 600; ++step) {
                user.work(random() % 4 * 50 * ps_per_ns);
                word data = step << i;
                auto* const bytes = reinterpret_cast<byte*>(&data);
                const word address = random() % 8 * 4096;
                const auto ticket = random() % 2 == 0 ? user.port.read(address, bytes, 4)
                                                      : user.port.write(address, bytes, 4);
                if (random() % 2 == 0) user.port.finish(ticket);
                seen[i] = extend_crc32(seen[i], &data, sizeof data);
                if (step % 50 == 0) i == 0 ? user.out.send(0) : void(user.in.receive());
            }
            if (i == 0) return user.end_frame();
            simulation::current().get_recorder().end_frame(user, 0, {});
            simulation::current().finish();
        };
    }
    testing_support::probe_log log;
    simulation::current().waveform = second_starts_first ? nullptr : &log;
    simulation::current().lockstep = lockstep;
    simulation::current().run();
    return testing_support::describe(simulation::current().record()) +
           std::format("{} {}\n", seen[0], seen[1]) + log.checksums();
}

TEST(shared_memory, gives_the_same_results_in_lockstep_and_in_any_process_order) {
    for (unsigned seed = 1; seed <= 12; ++seed) {
        const std::string oracle = forked([&] { return contend(seed, true, false); });
        ASSERT_EQ(forked([&] { return contend(seed, false, false); }), oracle);
        ASSERT_THAT(oracle, testing::StartsWith(forked([&] { return contend(seed, false, true); })));
    }
}

TEST(count_list, and_its_copies_behave_as_vectors_over_many_pages) {
    std::mt19937_64 random(1);
    std::array<std::pair<count_list, std::vector<std::uint64_t>>, 3> lists;
    for (int step = 0; step < 200; ++step) {
        auto& [list, expected] = lists[random() % 3];
        if (step % 5 == 3) std::tie(list, expected) = lists[random() % 3];
        if (step % 7 == 6) expected.resize(random() % (2 * expected.size() + 1));
        list.resize(expected.size());
        for (auto more = random() % 900; more > 0; --more)
            list.push_back(expected.emplace_back(step % 4 == 0 ? 0 : random() >> more % 64));
        for (const auto& [each, its_counts] : lists) ASSERT_EQ(each.unpacked(), its_counts);
        ASSERT_EQ(list[expected.size()], 0U);
    }
}

TEST(count_list, of_a_forked_child_leaves_those_of_its_parent_alone) {
    const auto from = [](std::size_t first) {
        return count_list::of(5000, [=](auto i) { return first + i; });
    };
    const count_list inherited = from(1);
    std::array<int, 2> parent_wrote{};
    ASSERT_EQ(pipe(parent_wrote.data()), 0);
    const pid_t child = fork();
    if (child == 0) {
        char nothing = 0;
        _exit(read(parent_wrote[0], &nothing, 1) == 1 && from(7)[0] == 7 && inherited[0] == 1 ? 0 : 1);
    }
    const count_list later = from(3);
    ASSERT_EQ(write(parent_wrote[1], "", 1), 1);
    int status = 1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(later[0], 3U);
}

TEST(watchdog, says_who_waits_for_whom) {
    block_pair pair(1);
    pair.first.script = [&] { pair.first.in.receive(); };
    pair.second.script = [&] { pair.second.in.receive(); };
    EXPECT_THAT([] { simulation::current().run(); }, testing::ThrowsMessage<deadlock>(testing::AllOf(
                                                         testing::HasSubstr("first waits for second"),
                                                         testing::HasSubstr("second waits for first"))));
}

TEST(watchdog, lets_long_work_finish) {
    block_pair pair(1);
    pair.first.script = [&] {
        pair.first.work(100 * ps_per_second);
        pair.first.out.send(0);
    };
    pair.second.script = [&] {
        pair.second.in.receive();
        pair.end_run();
    };
    simulation::current().run();
    EXPECT_EQ(simulation::current().record().simulated, 100 * ps_per_second);
}

TEST(draws, are_ranked_by_their_greatest_load) {
    block_pair pair(1);
    pair.first.script = [] {};
    pair.second.script = [&] {
        for (word draw = 0; draw < 1000; ++draw) {
            pair.second.begin_draw(draw);
            pair.second.work(draw == 700 ? 5000 : draw);
        }
        pair.end_run();
    };
    simulation::current().run();
    const run_record record = simulation::current().record();
    EXPECT_EQ(record.draws, 1000U);
    EXPECT_EQ(record.costliest_draws.at(0).number, 700U);
    EXPECT_EQ(record.costliest_draws.at(1).load.at("test"), 999U);
}

}  // namespace
}  // namespace rastersim
