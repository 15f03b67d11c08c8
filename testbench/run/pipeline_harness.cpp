#include "testbench/run/pipeline_harness.h"

#include <format>

#include "models/core/error.h"
#include "models/core/text.h"
#include "models/display/display_checker.h"
#include "models/memory/banked_memory.h"
#include "models/protocol/diagnostic_command.h"
#include "platform/pipeline.h"
#include "testbench/opengl/live/live_program.h"
#include "testbench/run/memory_trace_writer.h"
#include "testbench/run/monitor/monitor.h"
#include "testbench/run/monitor/video_source.h"
#include "testbench/run/plane_usage_checker.h"
#include "testbench/workload/frame_skipper.h"
#include "testbench/workload/requests/request_trace.h"
#include "testbench/workload/workload.h"

namespace rastersim {
namespace {

/// The pipeline between a workload or a program, and a monitor. It stands in the command stream itself, to
/// record it and to cut it short after Ctrl-C.
class pipeline_harness : public harness, command_source {
public:
    pipeline_harness(const pipeline_config& config, harness_context& context)
        : context_(context),
          skipper_(*this),
          board_("gpu", config, &skipper_),
          monitor_(
              "monitor", monitor::capture_for(context.images, context.every_screen),
              [&context](std::size_t frame, const rgb_image& screen) { context.save_screen(frame, screen); }),
          studio_("studio", config.display, board_.display()),
          display_checker_(config.display, config.planes),
          plane_usage_checker_(config.planes, context.diagnostics) {
        board_.display().video.socket.bind(monitor_.socket);
        if (!context.record.empty()) recording_ = open_trace_writer(context.record);
        if (context.memory_trace != nullptr) {
            memory_trace_.emplace("memory_trace", config.memories.shared_memory, *context.memory_trace);
            board_.get_shared_memory().set_request_observer(memory_trace_->get_observer());
        }
        if (config.has_cpu_traffic() && config.cpu.trace.has_value()) {
            const ps clock_period = config.memories.shared_memory.get_device().page_cycle;
            board_.set_cpu_trace(
                read_request_trace(config.cpu.trace.text(), {never, max_trace_time / clock_period}));
            context.inputs.push_back(config.cpu.trace.text());
        }
        if (!context.workload.empty()) {
            workload_ =
                open_workload(context.workload, config.planes, context.frames, context.skipped_frames + 1);
            source_ = workload_.get();
            board_.present_no_pixels();
            if (context.timing_only) board_.skip_checksums();
            if (context.timing_only && !may_read_colors(context.workload, config.planes, context.frames))
                board_.skip_colors();
            const std::size_t marked_frames = skipper_.take_marked_frames();
            context.skipped_frames += marked_frames;
            if (context.frames) *context.frames += marked_frames;
            skipper_.skip_frames(context.skipped_frames);
        } else if (!context.program.empty()) {
            const video_mode mode = config.display.timing();
            program_ = std::make_unique<live_program>(
                context.program, config.planes, context.frames, [&context] { return context.interrupted(); },
                driver_options{config.texture.texel_bits, context.gl_minor_version, mode.horizontal.active,
                               mode.vertical.active});
            source_ = program_.get();
        }
    }

    void finish() override {
        if (recording_) recording_->close();
        if (!workload_) return;
        for (const std::string& file : workload_->files()) context_.inputs.push_back(file);
    }
    std::optional<double> progress() const override {
        return workload_ ? workload_->progress() : std::nullopt;
    }
    int exit_status() const override { return program_ ? program_->exit_status() : 0; }
    std::optional<std::string> why_unused() const override {
        return program_ ? program_->why_nothing_was_drawn() : std::nullopt;
    }

private:
    bool next(command& out) override {
        if (workload_ && context_.interrupted()) {
            if (!in_begin_) return false;
            out = {op::end, 0, nullptr};
        } else if (!source_->next(out)) {
            return false;
        }
        if (out.code == op::begin || out.code == op::end) in_begin_ = out.code == op::begin;
        if (out.code == op::diagnostic) context_.diagnostics.add(decode_diagnostic(out));
        if (workload_ && !in_begin_) check_for_display(out);
        if (!in_begin_ || out.code == op::begin) plane_usage_checker_.check(out);
        if (recording_) recording_->write(out);
        return true;
    }
    void check_for_display(const command& next) try {
        display_checker_.check(next);
    } catch (const input_error& cause) {
        throw input_error(workload_->where(), cause.what());
    }
    void allow_vertex_runs() override {
        if (!recording_) source_->allow_vertex_runs();
    }
    void take_reply(const word* words, std::size_t size) override { source_->take_reply(words, size); }

    harness_context& context_;
    frame_skipper skipper_;
    pipeline board_;
    monitor monitor_;
    video_source studio_;
    display_checker display_checker_;
    plane_usage_checker plane_usage_checker_;
    std::unique_ptr<trace_writer> recording_;
    std::optional<memory_trace_writer> memory_trace_;
    std::unique_ptr<workload> workload_;
    std::unique_ptr<live_program> program_;
    command_source* source_ = nullptr;
    bool in_begin_ = false;
};

}  // namespace

machine_kind pipeline_kind() {
    return {
        "pipeline", []() -> std::unique_ptr<machine_config> { return std::make_unique<pipeline_config>(); },
        [](const machine_config& config, harness_context& context) -> std::unique_ptr<harness> {
            return std::make_unique<pipeline_harness>(static_cast<const pipeline_config&>(config), context);
        }};
}

const planes_config& get_planes(const machine& board) {
    if (const auto* config = dynamic_cast<const pipeline_config*>(board.config.get())) return config->planes;
    throw input_error(
        std::format("programs and traces require a machine of kind pipeline, got --machine {} of kind {}",
                    board.file.name, board.file.kind));
}

bool is_trace_name(const std::string& name) {
    return lower_case(name).ends_with(".cmds") || lower_case(name).ends_with(".cmdz");
}

std::string stage_trace(output_set& outputs, const std::string& name) {
    if (!is_trace_name(name))
        throw input_error(name, "the name of a trace must end in .cmds for text or .cmdz for binary");
    return outputs.stage(name);
}

}  // namespace rastersim
