#include "tests/support/forked.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <format>
#include <memory>

#include "models/core/rgb_image.h"
#include "models/core/text.h"

namespace rastersim::testing_support {

std::string forked(const std::function<std::string()>& job) {
    const std::unique_ptr<FILE, int (*)(FILE*)> channel(std::tmpfile(), std::fclose);
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        bool failed = true;
        std::string result;
        try {
            const bool failed_before = testing::Test::HasFailure();
            result = job();
            failed = testing::Test::HasFailure() && !failed_before;
        } catch (const std::exception& error) {
            result = error.what();
        }
        std::fwrite(result.data(), 1, result.size(), channel.get());
        std::fflush(nullptr);
        _exit(failed ? 1 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    std::fseek(channel.get(), 0, SEEK_END);
    std::string result(std::ftell(channel.get()), '\0');
    std::rewind(channel.get());
    result.resize(std::fread(result.data(), 1, result.size(), channel.get()));
    if (status != 0)
        throw std::runtime_error(std::format("child ended with status {}: {:.500}", status, result));
    return result;
}

std::string describe(const run_record& record) {
    std::string text = std::format("simulated {} draws {}\n", record.simulated, record.draws);
    const auto line = [&text](const std::string& name, std::uint64_t first,
                              const std::vector<std::uint64_t>& rest) {
        text += std::format("{} {} [{}]\n", name, first, join(rest, " "));
    };
    for (std::size_t i = 0; i < record.frames.size(); ++i)
        line("frame", record.frames[i].time, {record.frames[i].crc32});
    for (const auto& [name, states] : record.stages) {
        for (std::size_t i = 0; i < states.size(); ++i) {
            line(name + "." + stage_state_names[i], states[i].total, states[i].frames.unpacked());
        }
    }
    for (const auto& [name, load] : record.loads) line(name, load.total, load.frames.unpacked());
    for (const auto& [name, count] : record.counters) line(name, count.total, count.frames.unpacked());
    for (const auto& [name, spread] : record.distributions) line(name, spread.bin_width, spread.bins);
    for (const auto& [name, queue] : record.queues) line(name, queue.pushed, queue.time_at_level);
    for (const auto& [name, map] : record.heat_maps) {
        line(name, extend_crc32(0, map.cells.data(), map.cells.size() * sizeof(map.cells[0])), {});
    }
    for (const draw_record& draw : record.costliest_draws) {
        for (const auto& [resource, load] : draw.load)
            line("draw." + resource, draw.number, {draw.frame, load});
    }
    return text;
}

}  // namespace rastersim::testing_support
