#pragma once

#include <string>
#include <vector>

#include "models/core/rgb_image.h"
#include "models/core/run_record.h"
#include "models/protocol/command.h"

namespace rastersim::image_bench {

using settings = std::vector<std::string>;

/// What a stream gave on the model or on Mesa.
struct outcome {
    std::vector<rgb_image> frames;
    std::vector<std::vector<word>> replies;
    run_record record;

    std::uint64_t count(const std::string& counter) const { return record.counters.at(counter).total; }
};

/// A text trace without its first line.
command_list parse(const std::string& trace);

/// On the `generic` machine. Each call takes the process's one simulation.
outcome simulate(command_list commands, const settings& overrides = {}, bool random_stall_memories = false);
outcome play_on_mesa(command_list commands);

/// The counter, or for "time" the simulated picoseconds, of a run in a child process.
std::uint64_t measure(const command_list& commands, const std::string& counter,
                      const settings& overrides = {});

}  // namespace rastersim::image_bench
