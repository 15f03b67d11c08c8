#include <format>

#include "models/core/simulation.h"
#include "models/memory/banked_memory.h"
#include "models/small/vector/analog_generator.h"
#include "models/small/vector/digital_generator.h"
#include "testbench/run/small/beam_monitor.h"
#include "testbench/run/small/kinds.h"
#include "testbench/run/small/small_harness.h"
#include "testbench/run/small/vector_logs.h"
#include "testbench/run/small/vector_program.h"

namespace rastersim {
namespace {

class vector_harness : public small_harness {
public:
    vector_harness(const avg_config& config, harness_context& run_context)
        : vector_harness(config, run_context, std::make_unique<analog_generator>("avg", config), true) {}
    vector_harness(const dvg_config& config, harness_context& run_context)
        : vector_harness(config, run_context, std::make_unique<digital_generator>("dvg", config), false) {}

    void finish() override {
        if (beam_log_) beam_log_->flush();
    }

private:
    vector_harness(const vector_config& config, harness_context& run_context,
                   std::unique_ptr<vector_generator> generator, bool analog)
        : small_harness(run_context),
          set_(config.instructions),
          analog_(analog),
          generator_(std::move(generator)),
          write_time_(config.write_ticks * generator_->tick_time()),
          memory_("vector_memory", config.memory, 2ULL * set_.memory_words),
          tube_("tube", config.screen_pixels) {
        host_.bus.socket.bind(generator_->cpu.socket);
        generator_->memory.socket.bind(memory_.add_client("list"));
        generator_->beam.socket.bind(tube_.socket);
        if (context.workload.empty()) return;

        program_ = load_vector_program(set_, context.workload);
        context.inputs.insert(context.inputs.end(), program_.files.begin(), program_.files.end());
        const std::vector<byte> image = program_.image();
        std::copy(image.begin(), image.end(), memory_.contents().data());
        instruction_log_.emplace(context.open_output("instructions.csv"), analog);
        beam_log_.emplace(context.open_output("beam.csv"), analog);
        generator_->on_instruction = [this](const executed_instruction& row) { instruction_log_->add(row); };
        generator_->on_pins = [this](const beam_pins& pins) { return beam_log_->add(pins); };
        generator_->on_halt = [this] { end_beam_log(); };
        generator_->on_frame = [this] { return capture_frame(); };
    }

    void play_actions() {
        const auto write = [&](word address, word value) {
            const auto data = static_cast<byte>(value);
            host_.write(address, &data, 1, write_time_);
        };
        for (const vector_program::action& action : program_.actions) {
            host_.stall_until(action.time_us * ps_per_us, stage_state::starved);
            if (action.kind == action.write) {
                write(set_.memory_address + 2 * action.address, action.value);
                write(set_.memory_address + 2 * action.address + 1, action.value >> 8);
            } else {
                write(action.kind == action.go ? set_.go_address : set_.reset_address, 0);
            }
        }
        actions_end_ = program_.actions.empty() ? 0 : host_.now() - write_time_;
    }

    /// With the first pass that shows all that the host did.
    bool workload_ends() const override {
        return !context.frames && generator_->pass_start() >= actions_end_;
    }

    void end_beam_log() {
        // The AVG takes two more ticks to blank and centre the beam.
        beam_log_->end_after(analog_ ? generator_->now() / generator_->period() +
                                           2 * vector_generator::clocks_per_tick
                                     : generator_->now() / generator_->tick_time());
    }

    bool capture_frame() {
        tube_.develop();
        const std::size_t frame = simulation::current().get_recorder().get_frame_count();
        const bool goes_on = end_frame(*generator_, tube_.crc32(), [this] { return tube_.screen(); });
        if (context.images && !goes_on && frame >= context.skipped_frames)
            tube_.write_svg(
                context.open_output(std::format("screen-{:04}.svg", frame - context.skipped_frames)));
        return goes_on;
    }

    const instruction_set& set_;
    const bool analog_;
    scripted_host host_{"host", frame_cut::by_time, [this] { play_actions(); }};
    std::unique_ptr<vector_generator> generator_;
    const ps write_time_;
    banked_memory memory_;
    beam_monitor tube_;
    vector_program program_;
    ps actions_end_ = never;
    std::optional<instruction_log> instruction_log_;
    std::optional<beam_log> beam_log_;
};

}  // namespace

machine_kind avg_kind() {
    return small_kind<avg_config, vector_harness>("avg");
}

machine_kind dvg_kind() {
    return small_kind<dvg_config, vector_harness>("dvg");
}

}  // namespace rastersim
