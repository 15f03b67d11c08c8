#include "testbench/bench/measure.h"

#include <sys/resource.h>

#include <fstream>
#include <map>

#include "models/core/text.h"
#include "platform/machine_file.h"
#include "testbench/bench/reference/library_run.h"
#include "testbench/bench/reference/reference_player.h"
#include "testbench/bench/register_host/register_host.h"
#include "testbench/output/shell.h"
#include "testbench/results/results.h"
#include "testbench/workload/isolated.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/workload.h"

namespace rastersim {
namespace {

using arguments = std::vector<std::string>;

rusage get_usage(int who) {
    rusage used{};
    getrusage(who, &used);
    return used;
}

double cpu_seconds(int who = RUSAGE_SELF) {
    const rusage used = get_usage(who);
    return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

arguments joined(arguments first, const arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// SystemC and Mesa each settle things once in a process.
std::vector<double> in_child(const std::function<std::vector<double>()>& job) {
    std::vector<double> metrics;
    run_isolated("the benchmark", 3600, std::uint64_t{16} << 30, [&](parcel& out) {
        out.add(job());
    }).take(metrics);
    return metrics;
}

void save_trace(const std::string& path, command_source& source, const std::string& state,
                const planes_config& planes) {
    const auto writer = open_trace_writer(path);
    const auto extra = open_trace_text("rastersim-trace 1\nwindow 1 1\n" + state, planes);
    for (command next, added; source.next(next); writer->write(next)) {
        while (next.code == op::begin && extra->next(added)) {
            if (added.code != op::window) writer->write(added);
        }
    }
    writer->close();
}

double time_mesa(const char* driver, const std::string& trace, const planes_config& planes) {
    return in_child([&] {
        constexpr int commands_at_once = 200'000;
        const auto source = open_workload(trace, planes);
        reference_player player(driver);
        command next;
        double seconds = 0;
        while (player.renderer().empty() && source->next(next)) player.write(next);
        if (!player.renderer().starts_with(driver))
            throw std::runtime_error("Mesa has no " + std::string(driver));
        for (bool more = true; more;) {
            command_list batch;
            for (int i = 0; i < commands_at_once && (more = source->next(next)); ++i) batch.write(next);
            seconds -= cpu_seconds();
            player.play(batch);
            seconds += cpu_seconds();
        }
        return std::vector{seconds};
    })[0];
}

run_record run_through_registers(const pipeline_config& config, command_source& source, route way) {
    register_board board("gpu", config);
    const register_host cpu("cpu", board, source,
                            way == route::ring ? submission::ring : submission::fifo_port);
    simulation::current().run();
    return board.get_record();
}

model_cost time_library(const pipeline_config& config, const std::string& trace, route way) {
    const std::vector<double> metrics = in_child([&] {
        const auto source = open_workload(trace, config.planes);
        const double simulated =
            to_seconds((way == route::library ? run_in_library(config, *source)
                                              : run_through_registers(config, *source, way))
                           .simulated);
        return std::vector{cpu_seconds(), simulated,
                           static_cast<double>(get_usage(RUSAGE_SELF).ru_maxrss) * 1024 / 1e6};
    });
    return {metrics[0], metrics[1], metrics[2]};
}

/// The rows of one program share its recording.
void record_program(const arguments& options, const arguments& program, std::size_t skipped_frames,
                    const std::string& trace) {
    static std::map<arguments, std::string> recordings;
    const arguments skip{"--skip-frames", std::to_string(skipped_frames)};
    const auto [entry, is_new] =
        recordings.emplace(joined(options, program), "program" + std::to_string(recordings.size()) + ".cmdz");
    if (is_new) measure_run(joined(joined(joined(options, skip), {"--record", entry->second}), program));
    const program_result result =
        run_program(joined({RASTERSIM_PROGRAM, "convert", entry->second, trace}, skip));
    if (result.status != 0) throw std::runtime_error(trimmed(result.output));
}

/// Other load on the machine only ever adds time, so a short job is repeated and its best run counts.
template <class Job>
auto best_of_some(const Job& job, double (*get_seconds)(const decltype(job())&)) {
    auto best = job();
    double spent = get_seconds(best);
    for (int runs = 1; runs < 3 && spent < 2; ++runs) {
        const auto next = job();
        spent += get_seconds(next);
        if (get_seconds(next) < get_seconds(best)) best = next;
    }
    return best;
}

}  // namespace

model_cost measure_run(const arguments& more) {
    const double before = cpu_seconds(RUSAGE_CHILDREN);
    const program_result run =
        run_program(joined({RASTERSIM_PROGRAM, "run", "--no-images", "--out", "out"}, more));
    const double seconds = cpu_seconds(RUSAGE_CHILDREN) - before;
    if (run.status != 0) throw std::runtime_error(trimmed(run.output));
    const auto results = read_results("out");
    return {seconds, to_seconds(results.record.simulated),
            static_cast<double>(results.info.peak_memory_bytes) / 1e6};
}

case_cost measure(const bench_case& which, std::size_t frames) {
    const arguments machine = split(which.machine, ' ');
    const arguments overrides(machine.begin() + 1, machine.end());
    pipeline_config config;
    load_machine(config, machine[0], overrides);
    arguments options{"--machine", machine[0], "--frames", std::to_string(frames)};
    for (const std::string& set : overrides) options.insert(options.end(), {"--set", set});

    const std::string trace = which.way == route::text ? "commands.cmds" : "commands.cmdz";
    const bool is_program = which.workload.starts_with("-- ");
    const arguments own = is_program ? split(which.workload, ' ') : arguments{which.workload};
    if (is_program) {
        record_program(options, own, which.skipped_frames, trace);
    } else if (which.workload.find('\n') == std::string::npos) {
        save_trace(trace, *open_workload(which.workload, config.planes, frames), which.state, config.planes);
    } else {
        const std::string text = "rastersim-trace 1\nwindow 640 480\nrepeat " + std::to_string(frames) +
                                 "\n" + which.workload + "\nswap_buffers\nend_repeat";
        save_trace(trace, *open_trace_text(text, config.planes), which.state, config.planes);
    }
    if (which.timing_only) options.emplace_back("--timing-only");
    const auto model = [&] {
        return which.way >= route::library
                   ? time_library(config, trace, which.way)
                   : measure_run(joined(options, which.way == route::own ? own : arguments{trace}));
    };
    const auto mesa = [&](const char* driver) {
        return best_of_some([&] { return time_mesa(driver, trace, config.planes); },
                            [](const double& seconds) { return seconds; });
    };
    return {best_of_some(model, [](const model_cost& cost) { return cost.cpu_seconds; }), mesa("softpipe"),
            mesa("llvmpipe")};
}

double text_megabytes_per_second() {
    const planes_config planes;
    save_trace("commands.cmds", *open_workload("synthetic:tmesh,lit,count=600000", planes), "", planes);
    const double before = cpu_seconds();
    const auto source = open_workload("commands.cmds", planes);
    for (command next; source->next(next);) {
    }
    return static_cast<double>(size_of_file("commands.cmds")) / 1e6 / (cpu_seconds() - before);
}

double measure_skipped_frame_cost() {
    const planes_config planes;
    save_trace("commands.cmdz", *open_workload("synthetic:tmesh,area=50,lit,count=30000", planes, 61), "",
               planes);
    const auto get_seconds = [](const arguments& options) {
        return measure_run(joined(options, {"commands.cmdz"})).cpu_seconds;
    };
    const double one_frame = get_seconds({"--frames", "1"});
    return (get_seconds({"--skip-frames", "60"}) - one_frame) / (get_seconds({}) - one_frame);
}

double vcd_changes_per_second() {
    const std::string workload = "synthetic:tmesh,lit,count=30000";
    const double seconds =
        measure_run({workload, "--vcd", "full.vcd"}).cpu_seconds - measure_run({workload}).cpu_seconds;
    std::ifstream waveform("full.vcd");
    double changes = 0;
    for (std::string line; std::getline(waveform, line);)
        changes += line.find_first_of("01xzbrs") == 0 ? 1 : 0;
    return changes / seconds;
}

}  // namespace rastersim
