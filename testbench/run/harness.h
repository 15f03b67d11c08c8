#pragma once

#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/core/diagnostic.h"
#include "models/core/machine_config.h"
#include "models/core/rgb_image.h"

namespace rastersim {

/// What a harness is asked to run, and where its own outputs go.
class harness_context {
public:
    virtual ~harness_context() = default;

    std::string workload;
    std::vector<std::string> program;      ///< instead of a workload: an OpenGL program and its arguments
    std::string record;                    ///< where to save the command stream, if anywhere
    std::optional<std::size_t> frames;     ///< the skipped ones included
    std::size_t skipped_frames = 0;        ///< a harness adds to both those that its trace marks as skipped
    std::ostream* memory_trace = nullptr;  ///< takes the shared memory's requests
    int gl_minor_version = 5;              ///< of the OpenGL 1.x that the program sees
    bool images = true;
    bool timing_only = false;
    bool every_screen = false;  ///< a screen image for every frame, not only the last
    /// A harness adds each file that it read, by `finish`, so that no output replaces one and sweeps see a
    /// change.
    std::vector<std::string> inputs;
    /// What the workload reported, or what the harness found.
    diagnostic_list diagnostics;

    /// After Ctrl-C a harness ends the frame that it is in, and then the run.
    virtual bool interrupted() const = 0;
    /// Writes screen-NNNN.png.
    virtual void save_screen(std::size_t frame, const rgb_image& screen) = 0;
    /// A further file in the output directory, which appears under its name once the run has succeeded.
    virtual std::ostream& open_output(const std::string& name) = 0;
};

/// A machine with its workload and monitors, ready for simulation::run.
class harness {
public:
    virtual ~harness() = default;
    /// Called after the simulation, to write what is left.
    virtual void finish() {}
    /// The share of the workload that has been read, if that is known.
    virtual std::optional<double> progress() const { return std::nullopt; }
    /// The exit status of the program, for a harness that ran one.
    virtual int exit_status() const { return 0; }
    /// What to say in place of a report, if a program never used the machine.
    virtual std::optional<std::string> why_unused() const { return std::nullopt; }
};

/// One kind of machine: its parameters, and how to build it. With no workload and no program, `make_harness`
/// builds the machine only so that its counters can be listed.
struct machine_kind {
    const char* name;
    std::unique_ptr<machine_config> (*make_config)();
    std::unique_ptr<harness> (*make_harness)(const machine_config&, harness_context&);
};

}  // namespace rastersim
