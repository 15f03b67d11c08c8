#include "tests/pipeline/board.h"

#include <format>

#include "models/checker/protocol_checker.h"
#include "models/core/simulation.h"
#include "platform/machine_file.h"
#include "platform/pipeline.h"
#include "testbench/run/monitor/monitor.h"
#include "testbench/workload/workload.h"
#include "tests/support/probe_log.h"
#include "tests/support/random_stall_target.h"

namespace rastersim {
namespace {

class reply_keeper : public command_source {
public:
    reply_keeper(command_source& source, board_run& run) : source_(source), run_(run) {}
    bool next(command& out) override { return source_.next(out); }
    void take_reply(const word* words, std::size_t size) override {
        run_.replies.emplace_back(words, words + size);
    }

private:
    command_source& source_;
    board_run& run_;
};

}  // namespace

word board_run::color(int x, int y) const {
    const byte* rgb = frames.back().at(x, frames.back().height - 1 - y);
    return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

std::string board_run::images() const {
    std::string text;
    for (std::size_t i = 0; i < record.frames.size(); ++i)
        text += std::format("frame {:08x}\n", record.frames[i].crc32);
    for (const std::vector<word>& reply : replies) {
        text += std::format("reply {:08x}\n", extend_crc32(0, reply.data(), reply.size() * sizeof(word)));
    }
    return text;
}

board_run run_board(const board_setup& setup) {
    board_run result;
    pipeline_config config;
    load_machine(config, setup.machine, setup.overrides);
    const auto trace = open_trace_text("rastersim-trace 1\n" + setup.trace, config.planes);
    reply_keeper source(*trace, result);

    protocol_checkers checkers;
    testing_support::random_stall_memories random_stalls(1);
    wiring_hooks hooks = setup.checked ? checkers.hooks() : wiring_hooks{};
    if (setup.random_stall_memories) hooks.own_memory = std::ref(random_stalls);
    pipeline board("gpu", config, &source, hooks);
    monitor screen("monitor", monitor::capture::last_frame,
                   [&result](std::size_t, const rgb_image& shown) { result.screen = shown; });
    board.display().video.socket.bind(screen.socket);

    testing_support::probe_log log;
    simulation& kernel = simulation::current();
    kernel.lockstep = setup.lockstep;
    kernel.waveform = setup.waveform ? &log : nullptr;
    kernel.get_recorder().on_frame = [&result](std::size_t, const auto& decode) {
        result.frames.push_back(decode());
    };
    kernel.run();
    if (!setup.random_stall_memories) checkers.check_finished();
    result.record = kernel.record();
    result.waveform = log.checksums();
    return result;
}

}  // namespace rastersim
