#pragma once

#include "models/core/memory_port.h"
#include "testbench/run/harness.h"
#include "testbench/run/monitor/monitor.h"

namespace rastersim {

/// The CPU, or the fingers, that drive a small machine.
class scripted_host : public block {
public:
    scripted_host(const sc_core::sc_module_name& name, frame_cut cut, std::function<void()> script)
        : block(name, "host", cut), script_(std::move(script)) {}

    memory_port bus{this, "bus", 1, stage_state::blocked};

    /// Is busy for `duration`, and then waits until the machine has answered.
    void write(std::uint64_t address, const void* data, word bytes, ps duration);

private:
    void run() override { script_(); }

    std::function<void()> script_;
};

/// What the rigs of the small machines share: the monitor, and the end of a frame and of the run.
class small_harness : public harness {
public:
    std::optional<double> progress() const override;

protected:
    explicit small_harness(harness_context& run_context);

    /// The workload's text. Throws input_error if it cannot be read.
    std::string read_workload();
    /// Ends a frame at the local time of `last`, and shows it on the monitor. The run ends too at the frame
    /// limit, after an interrupt, or with the workload. Returns whether it goes on.
    bool end_frame(block& last, word crc32, const std::function<rgb_image()>& decode);
    virtual bool workload_ends() const;

    harness_context& context;
    /// How many frames the workload has, if that is known.
    std::optional<std::size_t> workload_frames;

private:
    struct video_cable : sc_core::sc_module {
        explicit video_cable(const sc_core::sc_module_name& name) : sc_module(name) {}
        video_out out{"out"};
    } video_{"video"};
    monitor monitor_;
};

template <class Config, class Rig>
machine_kind small_kind(const char* name) {
    return {name, []() -> std::unique_ptr<machine_config> { return std::make_unique<Config>(); },
            [](const machine_config& config, harness_context& context) -> std::unique_ptr<harness> {
                return std::make_unique<Rig>(static_cast<const Config&>(config), context);
            }};
}

}  // namespace rastersim
