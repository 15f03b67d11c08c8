#include "tests/images/image_bench.h"

#include "models/checker/protocol_checker.h"
#include "models/core/simulation.h"
#include "models/graphics/image/image_operands.h"
#include "platform/machine_file.h"
#include "platform/pipeline.h"
#include "testbench/bench/reference/reference_player.h"
#include "testbench/workload/workload.h"
#include "tests/support/forked.h"
#include "tests/support/random_stall_target.h"

namespace rastersim::image_bench {
namespace {

/// Of 8-bit components only.
std::vector<word> mesa_reply(const command& next) {
    image_operands image(next);
    if (next.code == op::get_tex_image) {
        glGetTexLevelParameteriv(next.u(0), next.i(1), GL_TEXTURE_WIDTH,
                                 reinterpret_cast<GLint*>(&image.width));
        glGetTexLevelParameteriv(next.u(0), next.i(1), GL_TEXTURE_HEIGHT,
                                 reinterpret_cast<GLint*>(&image.height));
    }
    std::vector<word> reply(divide_up<std::size_t>(image.bytes(), 4));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    if (next.code == op::get_tex_image)
        glGetTexImage(next.u(0), next.i(1), next.u(2), next.u(3), reply.data());
    else
        glReadPixels(next.i(0), next.i(1), next.i(2), next.i(3), next.u(4), next.u(5), reply.data());
    return reply;
}

}  // namespace

command_list parse(const std::string& trace) {
    pipeline_config config;
    load_machine(config, "generic", {});
    const auto source = open_trace_text("rastersim-trace 1\n" + trace, config.planes);
    command_list commands;
    for (command next; source->next(next);) commands.write(next);
    return commands;
}

outcome simulate(command_list commands, const settings& overrides, bool random_stall_memories) {
    pipeline_config config;
    load_machine(config, "generic", overrides);
    testing_support::random_stall_memories memories(1);
    protocol_checkers checkers;
    wiring_hooks hooks = checkers.hooks();
    if (random_stall_memories) hooks.own_memory = std::ref(memories);
    const pipeline board("board", config, &commands, hooks);
    outcome result;
    simulation::current().get_recorder().on_frame = [&](std::size_t, const auto& decode) {
        result.frames.push_back(decode());
    };
    simulation::current().run();
    result.record = simulation::current().record();
    result.replies = std::move(commands.replies);
    return result;
}

outcome play_on_mesa(command_list commands) {
    reference_player mesa;
    outcome result;
    for (command next; commands.next(next);) {
        if (get_flags(next.code) & command_flags::reply)
            result.replies.push_back(mesa_reply(next));
        else
            mesa.write(next);
        if (next.code == op::swap_buffers) result.frames.push_back(mesa.frame());
    }
    return result;
}

std::uint64_t measure(const command_list& commands, const std::string& counter, const settings& overrides) {
    return std::stoull(testing_support::forked([&] {
        const outcome result = simulate(commands, overrides);
        return std::to_string(counter == "time" ? result.record.simulated : result.count(counter));
    }));
}

}  // namespace rastersim::image_bench
