#include "testbench/run/run.h"

#include <spdlog/spdlog.h>

#include <format>
#include <fstream>
#include <future>
#include <sstream>

#include "models/core/component.h"
#include "models/core/error.h"
#include "models/core/simulation.h"
#include "testbench/output/output_directory.h"
#include "testbench/output/png.h"
#include "testbench/output/shell.h"
#include "testbench/output/terminal.h"
#include "testbench/results/report/report.h"
#include "testbench/results/warm_up.h"
#include "testbench/run/inactive_overrides.h"
#include "testbench/run/pipeline_harness.h"
#include "testbench/study/cost_model.h"
#include "testbench/waveform/waveform_recorder.h"

namespace rastersim {
namespace {

/// Gives a harness the output directory and the terminal.
class directory_context : public harness_context {
public:
    directory_context(const run_options& options, output_directory& directory)
        : directory_(directory), progress_(options.progress && options.program.empty()) {
        workload = options.workload;
        program = options.program;
        skipped_frames = options.skipped_frames;
        gl_minor_version = options.gl_minor_version.value_or(gl_minor_version);
        if (options.frames) frames = skipped_frames + *options.frames;
        images = options.images && !options.timing_only;
        timing_only = options.timing_only;
        every_screen = options.every_screen;
    }

    bool interrupted() const override {
        if (progress_.due() && watched) show_progress();
        return was_interrupted();
    }
    void save_screen(std::size_t frame, const rgb_image& screen) override {
        if (images && frame >= skipped_frames) save(image_name("screen", frame - skipped_frames), screen);
    }
    std::ostream& open_output(const std::string& name) override { return directory_.open(name); }

    void save(const std::string& name, rgb_image image) {
        if (image.rgb.empty()) return;
        write_pending_image();
        pending_name_ = name;
        encoding_ = std::async(std::launch::async, [this, image = std::move(image)]() mutable {
            if (image.width != last_image_.width || image.rgb != last_image_.rgb)
                last_png_ = encode_png(image);
            last_image_ = std::move(image);
        });
    }
    /// The last image is encoded on another thread, while the simulation continues.
    void write_pending_image() {
        if (!encoding_.valid()) return;
        encoding_.get();
        saved_images.add({pending_name_, directory_.write_image(pending_name_, last_png_)});
    }
    void end_progress() { progress_.erase(); }

    const harness* watched = nullptr;
    image_sample saved_images;

private:
    void show_progress() const {
        const std::size_t done = simulation::current().get_recorder().get_frame_count();
        std::optional<double> share = watched->progress();
        if (frames)
            share = std::max(share.value_or(0), static_cast<double>(done) / static_cast<double>(*frames));
        progress_.show(std::format("frame {}, {:.3f} s simulated", done, to_seconds(kernel_time())), share);
    }

    output_directory& directory_;
    mutable progress_line progress_;
    rgb_image last_image_;
    std::string last_png_;
    std::string pending_name_;
    std::future<void> encoding_;  ///< last, since its destructor waits for the thread
};

/// For a machine that is built but never run.
class idle_context : public harness_context {
    bool interrupted() const override { return true; }
    void save_screen(std::size_t, const rgb_image&) override {}
    std::ostream& open_output(const std::string&) override { return ignored_; }
    std::ostringstream ignored_;
};

run_info describe_run(const run_request& options, const machine& board, const std::string& recording = "") {
    run_info info;
    info.workload = options.program.empty() ? options.workload : shell_line(options.program);
    info.machine = board.file.name;
    info.kind = board.kind.name;
    info.settings = settings_of(*board.config);
    run_request repeated = options;
    // A program need not draw the same again.
    if (!options.program.empty() && !recording.empty()) {
        repeated.workload = recording;
        repeated.program.clear();
        repeated.gl_minor_version.reset();
    }
    info.arguments = shell_line(repeated.arguments());
    info.partial = was_interrupted();
    info.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    // Not getrusage, whose peak starts at that of the process that started this one.
    std::ifstream status("/proc/self/status");
    for (std::string name; status >> name && name != "VmHWM:";) {
    }
    status >> info.peak_memory_bytes;
    info.peak_memory_bytes *= 1024;
    return info;
}

void require_shared_memory(const machine& board) {
    const setting_map settings = settings_of(*board.config);
    const auto organization = settings.find("memory.organization");
    if (settings.contains("shared_memory.kind") &&
        (organization == settings.end() || organization->second.text != "separate"))
        return;
    throw input_error(
        std::format("--memory-trace requires a shared memory, which --machine {} lacks; a pipeline "
                    "has one with --set memory.organization=shared",
                    board.file.name));
}

/// A run may be repeated from its own machine.toml, which then stays as it is.
void save_machine(const machine& board, output_set& outputs, output_directory& directory) {
    const std::string text = machine_toml(*board.config);
    if (outputs.is_input(directory.get_path("machine.toml"))) {
        std::ifstream present(directory.get_path("machine.toml"));
        if (text == std::string(std::istreambuf_iterator<char>(present), {})) return;
    }
    directory.write("machine.toml", text);
}

}  // namespace

run_outcome run_simulation(const run_options& options) {
    if (options.workload.empty() == options.program.empty())
        throw input_error("give either a workload or, after --, a program; see rastersim run --help");
    if (options.gl_minor_version && options.program.empty())
        throw input_error("--gl-version needs a program after --, got the workload '" + options.workload +
                          "'");
    if (options.waveform.is_narrowed() && !options.waveform.is_enabled())
        throw input_error(
            "--vcd-from, --vcd-to, --vcd-frame, --vcd-draw and --vcd-scope require --vcd or --timeline");
    const machine board(options.machine, options.overrides);
    if (!options.program.empty() || !options.record.empty()) get_planes(board);  // refuses a small machine
    if (!options.memory_trace.empty()) require_shared_memory(board);
    check_overrides(options, board);
    const cost_model costs(options.cost_file);

    output_set outputs;
    run_outcome outcome;
    const auto protect = [&](const std::vector<std::string>& files) {
        for (const std::string& file : files) outputs.protect(file);
        outcome.inputs.append_range(files);
    };
    protect({options.workload});
    protect(board.file.paths);
    if (!options.cost_file.empty()) protect({options.cost_file});
    if (!options.program.empty()) protect({options.program.front()});
    output_directory directory(outputs, options.out, "run");
    save_machine(board, outputs, directory);
    output_file& results = directory.open("results.json");
    output_file* report = options.report ? &directory.open("report.html") : nullptr;
    std::optional<waveform_recorder> waveform;
    if (options.waveform.is_enabled()) waveform.emplace(options.waveform, outputs);
    directory_context context(options, directory);
    if (!options.record.empty()) context.record = stage_trace(outputs, options.record);
    if (!options.memory_trace.empty()) context.memory_trace = &outputs.open(options.memory_trace);
    for (const std::string& argument : options.program)
        if (outputs.is_output(argument)) protect({argument});

    const std::unique_ptr<harness> bench = board.kind.make_harness(*board.config, context);
    context.watched = bench.get();
    simulation& kernel = simulation::current();
    // Refuses a mistyped factor now, and not after the simulation.
    if (!options.cost_file.empty()) costs.evaluate({kernel.record(), describe_run(options, board)});
    kernel.lockstep = options.lockstep;
    kernel.get_recorder().skipped_frames = context.skipped_frames;
    if (waveform) {
        waveform->skip_frames(context.skipped_frames);
        kernel.waveform = &*waveform;
    }
    if (context.images)
        kernel.get_recorder().on_frame = [&](std::size_t frame, const std::function<rgb_image()>& decode) {
            context.save(image_name("frame", frame), decode());
        };
    kernel.run();
    bench->finish();
    context.write_pending_image();
    context.end_progress();
    protect(context.inputs);

    outcome.exit_status = bench->exit_status();
    if (const std::optional<std::string> reason = bench->why_unused()) {
        spdlog::warn("{}", *reason);
        return outcome;
    }
    if (!was_interrupted())
        check_skipped_frames(context.skipped_frames, kernel.get_recorder().get_frame_count());
    if (waveform) {
        waveform->finish();
        for (const std::string& file : waveform->get_kept_files())
            spdlog::warn("keeping {}, which differs from what rastersim wrote; delete it to get a new one",
                         file);
    }
    run_record record = kernel.record();
    record.diagnostics.add(context.diagnostics);
    check_warm_up(record, options.skipped_frames);
    run_info info = describe_run(options, board, options.record);
    info.timing_only = options.timing_only;
    write_results(results, record, info);
    if (report) write_run_report(*report, record, info, context.saved_images.kept());
    directory.commit();

    outcome.summary = summary(record, info, costs.evaluate({record, info}));
    outcome.partial = info.partial;
    const std::optional<std::string> missed = waveform ? waveform->missed_window() : std::nullopt;
    if (missed) spdlog::error("{}", *missed);
    if (options.program.empty()) outcome.exit_status = info.partial ? 1 : missed ? 2 : 0;
    return outcome;
}

run_results idle_results(const run_request& request) {
    const machine board(request.machine, request.overrides);
    idle_context context;
    const std::unique_ptr<harness> bench = board.kind.make_harness(*board.config, context);
    return {simulation::current().record(), describe_run(request, board)};
}

}  // namespace rastersim
