// The FIFO port and the ring against the built-in host.
#include <format>
#include <regex>

#include "testbench/bench/register_host/register_host.h"
#include "testbench/workload/workload.h"
#include "tests/pipeline/random_design.h"
#include "tests/registers/register_harness.h"
#include "tests/support/forked.h"
#include "tests/support/probe_log.h"

namespace rastersim {
namespace {

using testing_support::forked;

/// Returns the images and replies, a blank line, and all else that was measured.
std::string play_scene(unsigned seed, std::optional<submission> route, bool lockstep) {
    pipeline_config config;
    std::vector<std::string> overrides = random_timing(seed);
    overrides.insert(overrides.end(), {"geometry.location=card", "tiling.location=card"});
    load_machine(config, "xz", overrides);
    const std::string text =
        "rastersim-trace 1\n" + std::regex_replace(random_scene(seed), std::regex("\naccum .*"), "") +
        "get_raster_pos\nread_pixels 0 0 90 60 rgba unsigned_byte\nfinish\nswap_buffers\n";
    command_list commands;
    const auto trace = open_trace_text(text, config.planes);
    for (command next; trace->next(next);) commands.write(next);

    protocol_checkers checkers;
    std::optional<pipeline> hosted;
    std::optional<register_board> board;
    std::optional<register_host> cpu;
    if (route) {
        board.emplace("gpu", config, register_options{}, checkers.hooks());
        cpu.emplace("cpu", *board, commands, *route, seed % 2 == 0 ? 7 : 5000);
    } else {
        hosted.emplace("gpu", config, &commands);
    }
    testing_support::probe_log log;
    simulation::current().waveform = seed % 3 == 0 ? &log : nullptr;
    simulation::current().lockstep = lockstep;
    simulation::current().run();

    const run_record record = simulation::current().record();
    EXPECT_FALSE(std::ranges::contains(record.diagnostics, "register_interface_error", &diagnostic::code));
    std::string result;
    for (std::size_t i = 0; i < record.frames.size(); ++i)
        result += std::format("{:08x} ", record.frames[i].crc32);
    for (const auto& reply : commands.replies) result += std::format("{} ", reply);
    return result + "\n\n" + testing_support::describe(record) + log.checksums();
}

class register_submission : public testing::TestWithParam<submission> {};

TEST_P(register_submission, gives_the_hosts_images_and_replies_and_equals_lockstep) {
    for (unsigned seed = 0; seed < 16; ++seed) {
        const std::string hosted = forked([&] { return play_scene(seed, std::nullopt, false); });
        const std::string actual = forked([&] { return play_scene(seed, GetParam(), false); });
        EXPECT_EQ(actual.substr(0, actual.find("\n\n")), hosted.substr(0, hosted.find("\n\n")))
            << "seed " << seed;
        EXPECT_EQ(actual, forked([&] { return play_scene(seed, GetParam(), true); })) << "seed " << seed;
    }
}

INSTANTIATE_TEST_SUITE_P(routes, register_submission,
                         testing::Values(submission::fifo_port, submission::ring), [](const auto& route) {
                             return route.param == submission::ring ? "ring" : "fifo_port";
                         });

/// Writes words by non-blocking transport, each after the previous response.
struct non_blocking_cpu : sc_core::sc_module {
    SC_HAS_PROCESS(non_blocking_cpu);
    non_blocking_cpu(const sc_core::sc_module_name& name, std::vector<word> stream)
        : sc_module(name), words(std::move(stream)) {
        socket.register_nb_transport_bw(this, &non_blocking_cpu::take_response);
        SC_THREAD(run);
    }

    void run() {
        for (word& value : words) {
            payload.set_write();
            payload.set_address(RASTERSIM_REG_FIFO_PORT);
            payload.set_data_ptr(reinterpret_cast<byte*>(&value));
            payload.set_data_length(4);
            payload.set_streaming_width(4);
            payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
            tlm::tlm_phase phase = tlm::BEGIN_REQ;
            sc_core::sc_time delay;
            if (socket->nb_transport_fw(payload, phase, delay) != tlm::TLM_COMPLETED) wait(responded);
            EXPECT_TRUE(payload.is_response_ok());
        }
    }
    tlm::tlm_sync_enum take_response(tlm::tlm_generic_payload&, tlm::tlm_phase&, sc_core::sc_time& delay) {
        responded.notify(delay);
        return tlm::TLM_COMPLETED;
    }

    tlm_utils::simple_initiator_socket<non_blocking_cpu> socket{"socket"};
    std::vector<word> words;
    tlm::tlm_generic_payload payload;
    sc_core::sc_event responded;
};

TEST(register_transport, non_blocking_writes_work_with_no_dma_memory_and_no_aperture) {
    const pipeline_config config;
    register_board board("gpu", config);
    non_blocking_cpu cpu(
        "cpu",
        {RASTERSIM_HEADER(RASTERSIM_CMD_WINDOW, 2), 8, 8, RASTERSIM_HEADER(RASTERSIM_CMD_FILL_RECTANGLE, 4),
         0, 0, 3, 5, RASTERSIM_CMD_FINISH, RASTERSIM_CMD_SWAP_BUFFERS, RASTERSIM_CMD_END_OF_STREAM});
    cpu.socket.bind(board.get_register_socket());
    EXPECT_THROW(board.get_aperture_socket(), std::logic_error);
    simulation::current().run();
    EXPECT_EQ(board.get_record().counters.at("raster.fragments").total, 15U);
}

}  // namespace
}  // namespace rastersim
