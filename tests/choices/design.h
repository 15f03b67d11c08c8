#pragma once

#include <gmock/gmock.h>

#include "testbench/output/shell.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/metrics.h"
#include "tests/analysis/sample.h"

namespace rastersim::choices {

// Settings that put a part of the XZ so far ahead that it costs next to nothing.
inline const std::string fast_front =
    " host.clock_mhz=100000 bus.clock_mhz=10000 command.clock_mhz=10000 geometry.clock_mhz=10000 ";
inline const std::string fast_feed = " host.clock_mhz=100000 bus.clock_mhz=10000 command.clock_mhz=10000 ";
inline const std::string fast_raster = " raster.clock_mhz=5000 ";
inline std::string fast_memory(const std::string& name) {
    return " " + name + ".kind=sram " + name + ".page_cycle_ns=0.01 ";
}
inline const std::string fast_color = fast_memory("color_memory");
inline const std::string fast_depth = fast_memory("depth_memory");
inline const std::string fast_texture = fast_memory("texture_memory");
inline const std::string fast_memories = fast_color + fast_depth + fast_texture;

/// The words of `rastersim COMMAND` on a generator, with `sets` separated by spaces.
inline std::vector<std::string> command_words(const char* command, const std::string& generator,
                                              const std::string& overrides, const std::string& out) {
    std::vector<std::string> words{RASTERSIM_PROGRAM, command, "synthetic:" + generator, "--out", out};
    std::istringstream list(overrides);
    for (std::string set; list >> set;) words.insert(words.end(), {"--set", set});
    return words;
}

/// What a user's `rastersim run` on the XZ leaves in results.json.
struct measured : run_record {
    measured(const std::string& generator, const std::string& overrides) {
        const analysis_sample::scratch_directory directory;
        std::vector<std::string> words = command_words("run", generator, overrides, directory / "out");
        words.emplace_back("--no-images");
        const program_result run = run_program(words);
        if (run.status != 0) throw std::runtime_error(run.output);
        static_cast<run_record&>(*this) = read_results(directory / "out").record;
    }

    double seconds() const { return to_seconds(simulated); }
    double operator[](const std::string& counter) const {
        return static_cast<double>(counters.at(counter).total);
    }
    double rate(const std::string& counter) const { return (*this)[counter] / seconds(); }
    double bytes(const std::string& memory) const {
        return (*this)[memory + ".bytes_read"] + (*this)[memory + ".bytes_written"];
    }
    std::string limit() const { return get_bottleneck(run_ranking(*this)); }
};

inline auto within(double percent, double expected) {
    return testing::DoubleNear(expected, expected * percent / 100);
}

}  // namespace rastersim::choices
