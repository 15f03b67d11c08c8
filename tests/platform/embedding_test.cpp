// The board inside a user's SystemC platform.
#include <GL/gl.h>
#include <gmock/gmock.h>

#include <format>

#include "models/checker/protocol_checker.h"
#include "models/memory/banked_memory.h"
#include "platform/machine_file.h"
#include "platform/pipeline.h"
#include "testbench/workload/workload.h"
#include "tests/platform/scripted_initiator.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using sc_core::sc_time;
using testing_support::describe;
using testing_support::forked;
using testing_support::scripted_initiator;

struct test_board {
    explicit test_board(const char* name, int frame_count = 3, const wiring_hooks& hooks = {},
                        const std::vector<std::string>& overrides = {}) {
        load_machine(config, "xz", overrides);
        source = open_workload(std::format("synthetic:tmesh,count=200,z,area=400,frames={}", frame_count),
                               config.planes);
        gpu.emplace(name, config, source.get(), hooks);
    }

    pipeline_config config;
    std::unique_ptr<workload> source;
    std::optional<pipeline> gpu;
};

std::string run_alone(
    int frame_count, const std::function<void()>& start = [] { simulation::current().run(); }) {
    return forked([&] {
        const test_board board("gpu", frame_count);
        start();
        return describe(board.gpu->get_record());
    });
}

TEST(embedding, every_way_of_starting_the_kernel_gives_the_same_results) {
    const std::string expected = run_alone(3);
    EXPECT_EQ(run_alone(3, [] { sc_core::sc_start(); }), expected);
    EXPECT_EQ(run_alone(3,
                        [] {
                            for (int step = 1; step <= 100; ++step) {
                                sc_core::sc_start(sc_time(700, sc_core::SC_US));
                                ASSERT_EQ(sc_core::sc_time_stamp(), sc_time(700.0 * step, sc_core::SC_US));
                            }
                        }),
              expected);
    EXPECT_EQ(run_alone(3,
                        [] {
                            sc_core::sc_start(sc_time(1, sc_core::SC_MS));
                            simulation::current().run();
                            simulation::current().run();
                        }),
              expected);
}

TEST(embedding, an_error_in_a_block_comes_out_of_sc_start) {
    const pipeline_config config;
    command_list commands;
    commands.put(op::window, 5000, 5000);
    const pipeline gpu("gpu", config, &commands);
    EXPECT_THAT([] { sc_core::sc_start(); },
                testing::ThrowsMessage<std::exception>(testing::HasSubstr("5000")));
}

TEST(embedding, two_boards_both_finish_and_keep_their_own_results) {
    const std::string expected = run_alone(3) + run_alone(10);
    const test_board first("first", 3);
    const test_board second("second", 10);
    simulation::current().run();
    EXPECT_EQ(describe(first.gpu->get_record()) + describe(second.gpu->get_record()), expected);
}

void draw_frame(scripted_initiator& cpu) {
    cpu.put(op::clear, GL_COLOR_BUFFER_BIT);
    cpu.put(op::swap_buffers);
}

TEST(embedding, an_initiator_that_idles_for_30_seconds_is_no_deadlock) {
    const pipeline_config config;
    pipeline gpu("gpu", config, nullptr);
    scripted_initiator cpu("cpu", [](scripted_initiator& self) {
        self.put(op::window, 16, 16);
        draw_frame(self);
        sc_core::wait(sc_time(30, sc_core::SC_SEC));
        draw_frame(self);
        self.put(op::end_of_stream);
    });
    cpu.socket.bind(gpu.fifo());
    simulation::current().run();
    EXPECT_NEAR(to_seconds(gpu.get_record().frames[1].time), 30, 0.001);
}

TEST(embedding, run_reports_an_initiator_that_ends_without_end_of_stream) {
    const pipeline_config config;
    pipeline gpu("gpu", config, nullptr);
    scripted_initiator cpu("cpu", [](scripted_initiator& self) { self.put(op::window, 16, 16); });
    cpu.socket.bind(gpu.fifo());
    EXPECT_THROW(simulation::current().run(), deadlock);
}

std::string time_lone_memory() {
    const memory_config config("memory", memory_kind::sdram, 32, 1);
    banked_memory memory("memory", config, 1 << 20);
    scripted_initiator cpu("cpu", [](scripted_initiator& self) {
        std::array<byte, 64> data{};
        for (std::uint64_t i = 0; i < 500; ++i)
            self.transport(tlm::TLM_READ_COMMAND, 1000 * i, data.data(), 64, 64);
    });
    cpu.socket.bind(memory.add_client("cpu"));
    sc_core::sc_start();
    return std::format("{:.12f}", sc_core::sc_time_stamp().to_seconds());
}

TEST(embedding, a_finer_time_resolution_gives_the_same_times) {
    for (const double femtoseconds : {1, 100}) {
        EXPECT_EQ(run_alone(3), forked([&] {
                      sc_core::sc_set_time_resolution(femtoseconds, sc_core::SC_FS);
                      const test_board board("gpu");
                      simulation::current().run();
                      return describe(board.gpu->get_record());
                  }));
        EXPECT_EQ(forked(time_lone_memory), forked([&] {
                      sc_core::sc_set_time_resolution(femtoseconds, sc_core::SC_FS);
                      return time_lone_memory();
                  }));
    }
}

TEST(embedding, a_coarser_time_resolution_is_refused) {
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    EXPECT_THAT(time_lone_memory,
                testing::ThrowsMessage<std::exception>(testing::HasSubstr("1 ps or finer, got 1 ns")));
}

/// The latencies of a CPU that shares the board's memory, and the board's results.
std::string share_memory(bool lockstep) {
    const memory_config chips("dram", memory_kind::sdram, 128, 1);
    banked_memory memory("dram", chips, 1 << 28);
    protocol_checkers checkers;
    wiring_hooks hooks = checkers.hooks();
    hooks.own_memory = [&](const memory_connection& connection) {
        return &memory.add_client(connection.client);
    };
    const test_board board("gpu", 3, hooks, {"memory.organization=shared"});
    double sum_ns = 0;
    double max_ns = 0;
    scripted_initiator cpu("cpu", [&](scripted_initiator& self) {
        std::array<byte, 32> data{};
        for (std::uint64_t i = 0; i < 2000; ++i) {
            sc_core::wait(sc_time(1003, sc_core::SC_NS));
            const double start_seconds = sc_core::sc_time_stamp().to_seconds();
            self.transport(tlm::TLM_READ_COMMAND, (1 << 27) + 32 * i, data.data(), 32, 32);
            const double latency_ns = (sc_core::sc_time_stamp().to_seconds() - start_seconds) * 1e9;
            sum_ns += latency_ns;
            max_ns = std::max(max_ns, latency_ns);
        }
    });
    checkers.bind(cpu.socket, memory.add_client("cpu"));
    simulation::current().lockstep = lockstep;
    simulation::current().run();
    EXPECT_GT(max_ns, 200);
    EXPECT_LT(max_ns, 6000);
    return std::format("{} {}\n", sum_ns, max_ns) + describe(board.gpu->get_record());
}

TEST(embedding, an_outside_client_of_a_shared_memory_has_the_latency_of_lockstep) {
    EXPECT_EQ(forked([] { return share_memory(false); }), forked([] { return share_memory(true); }));
}

TEST(embedding, the_fifo_answers_bad_transactions_with_errors) {
    const pipeline_config config;
    pipeline gpu("gpu", config, nullptr);
    scripted_initiator cpu("cpu", [](scripted_initiator& self) {
        std::array<word, 16> data{16, 16};
        const auto write = [&](std::uint64_t address, unsigned length, unsigned width) {
            return self.transport(tlm::TLM_WRITE_COMMAND, address, data.data(), length, width);
        };
        const word window = tag_of(op::window);
        for (const std::uint64_t address :
             {0UL, 255UL, 0x1000UL, window + (1UL << 16), window + (1UL << 32), 1UL * tag_of(op::batch)})
            EXPECT_EQ(write(address, 8, 8), tlm::TLM_ADDRESS_ERROR_RESPONSE) << address;
        for (const unsigned length : {0, 1, 4, 9, 64})
            EXPECT_EQ(write(window, length, length), tlm::TLM_BURST_ERROR_RESPONSE) << length;
        EXPECT_EQ(write(window, 8, 4), tlm::TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(self.transport(tlm::TLM_READ_COMMAND, window, data.data(), 8, 8),
                  tlm::TLM_COMMAND_ERROR_RESPONSE);
        EXPECT_EQ(write(window, 8, 8), tlm::TLM_OK_RESPONSE);
        draw_frame(self);
        self.put(op::end_of_stream);
    });
    cpu.socket.bind(gpu.fifo());
    simulation::current().run();
    EXPECT_EQ(gpu.get_record().counters.at("command.commands").total, 3);
}

}  // namespace
}  // namespace rastersim
