#pragma once

#include <optional>
#include <string>
#include <vector>

#include "testbench/results/results.h"
#include "testbench/waveform/waveform_options.h"

namespace rastersim {

/// What to simulate: all that the results depend on.
struct run_request {
    std::string workload;
    std::vector<std::string> program;  ///< instead of a workload
    std::string machine = "xz";
    std::vector<std::string> overrides;  ///< KEY=VALUE
    std::optional<std::size_t> frames;   ///< after the skipped ones
    std::size_t skipped_frames = 0;
    std::optional<int> gl_minor_version{};  ///< of the OpenGL 1.x that a program sees, if not the latest

    /// The words that ask `rastersim run` for this.
    std::vector<std::string> arguments() const;
};

/// Reads the value of an option such as --frames. Throws input_error, which names it.
std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t minimum);

/// Throws input_error if skipping leaves none of a workload's `frame_count` frames.
void check_skipped_frames(std::size_t skipped_frames, std::size_t frame_count);

struct run_options : run_request {
    std::string out = "rastersim-out";
    bool images = true;
    bool timing_only = false;  ///< no images or checksums, and only the colour arithmetic that timing needs
    bool every_screen = false;
    bool report = true;
    bool progress = true;
    bool lockstep = false;
    std::string record;
    std::string memory_trace;
    std::string cost_file;  ///< empty for the built-in model
    waveform_options waveform;
};

struct run_outcome {
    std::string summary;
    std::vector<std::string> inputs;  ///< the files that were read, or looked for and missing
    bool partial = false;
    int exit_status = 0;
};

/// Simulates, and writes the output directory. SystemC elaborates once, so a process can call this once.
/// If it throws, no file has changed.
run_outcome run_simulation(const run_options& options);

/// The settings, ratings and counters of a machine that has not run. It too uses up the process's one
/// elaboration.
run_results idle_results(const run_request& request);

/// Sends spdlog's and SystemC's messages to standard error.
void start_logging();

}  // namespace rastersim
