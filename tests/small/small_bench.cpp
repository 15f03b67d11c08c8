#include "tests/small/small_bench.h"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "models/core/probe.h"
#include "models/core/simulation.h"
#include "testbench/run/small/kinds.h"
#include "testbench/run/small/text_input.h"
#include "tests/support/forked.h"

namespace rastersim::testing_support {
namespace {

struct collecting_context : harness_context, probe_sink {
    bool interrupted() const override { return false; }
    void save_screen(std::size_t, const rgb_image& screen) override {
        outputs["screen"].str({screen.rgb.begin(), screen.rgb.end()});
    }
    std::ostream& open_output(const std::string& name) override { return outputs[name]; }

    void open(const std::vector<probe*>& all) override {
        probes = all;
        for (probe* signal : probes) signal->start_recording();
    }
    void take_before(ps time) override {
        for (probe* signal : probes) {
            std::vector<probe::change>& changes = signal->changes();
            std::ostream& out = outputs["probe " + signal->scope() + "." + signal->name()];
            auto next = changes.begin();
            for (; next != changes.end() && next->time < time; ++next) {
                if (next->time < taken_until) throw std::logic_error(signal->name() + " changed in the past");
                out << next->time << ' ' << next->value << '\n';
            }
            changes.erase(changes.begin(), next);
        }
        taken_until = time;
    }
    void end_frame(ps) override {}
    void close() override {}

    std::map<std::string, std::ostringstream> outputs;
    std::vector<probe*> probes;
    ps taken_until = 0;
};

std::string simulate_here(const small_run& run, const std::string& path) {
    collecting_context context;
    context.workload = path;
    if (run.frames != 0) context.frames = run.frames;
    spdlog::default_logger()->sinks() = {
        std::make_shared<spdlog::sinks::ostream_sink_st>(context.outputs["log"])};
    const std::vector<machine_kind> kinds = small_machine_kinds();
    const machine_kind kind = *std::find_if(kinds.begin(), kinds.end(),
                                            [&](const machine_kind& one) { return one.name == run.kind; });
    const auto config = kind.make_config();
    for (const auto& [key, value] : run.settings) config->set(key, value);
    config->check();
    const auto machine = kind.make_harness(*config, context);
    simulation& running = simulation::current();
    running.lockstep = run.lockstep;
    if (run.probes) running.waveform = &context;
    running.run();
    machine->finish();

    const run_record record = running.record();
    context.outputs["record"] << describe(record);
    context.outputs["simulated_ps"] << record.simulated;
    for (const auto& [name, count] : record.counters) context.outputs[name] << count.total;
    for (const auto& [name, rating] : record.ratings) context.outputs[name] << rating;
    for (const auto& [name, states] : record.stages) {
        for (std::size_t i = 0; i < states.size(); ++i)
            context.outputs[name + "." + stage_state_names[i]] << states[i].total;
    }
    std::ostringstream packed;
    for (const auto& [name, text] : context.outputs)
        packed << name << '\n' << text.str().size() << '\n' << text.str();
    return packed.str();
}

}  // namespace

small_result simulate(const small_run& run) {
    const auto path =
        std::filesystem::temp_directory_path() / ("rastersim-small-" + std::to_string(getpid()));
    std::ofstream(path, std::ios::binary) << run.workload;
    std::istringstream packed(forked([&] { return simulate_here(run, path); }));
    std::filesystem::remove(path);
    small_result result;
    for (std::string name, size; std::getline(packed, name) && std::getline(packed, size);) {
        result[name].resize(std::stoul(size));
        packed.read(result[name].data(), std::stol(size));
    }
    return result;
}

std::string small_result::greys() const {
    const std::string& rgb = at("screen");
    std::string reds;
    for (std::size_t i = 0; i < rgb.size(); i += 3) reds += rgb[i];
    return reds;
}

std::string source_file(const std::string& path) {
    std::string kept;
    for (const std::string& line : get_lines(read_small_file(SOURCE_DIR "/" + path))) {
        if (!line.starts_with("#")) kept += line + '\n';
    }
    return kept;
}

std::vector<std::string> get_lines(const std::string& text) {
    std::vector<std::string> lines = split(text, '\n');
    lines.pop_back();
    return lines;
}

}  // namespace rastersim::testing_support
