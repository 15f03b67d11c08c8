#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>
#include <print>
#include <systemc>
#include <utility>

#include "models/core/text.h"
#include "testbench/bench/measure.h"
#include "testbench/output/terminal.h"

namespace rastersim {
namespace {

constexpr const char* route_names[] = {"binary",         "text", "own", "library", "registers, FIFO port",
                                       "registers, ring"};
constexpr const char* reference_names[] = {"softpipe", "llvmpipe", "real time"};
constexpr const char* bench_usage =
    "Usage: ./dev bench [--small] [WORD... | WORKLOAD...]\n"
    "Runs the same commands on rastersim and on OSMesa, and prints how many times faster rastersim is, worst "
    "first.\n"
    "  WORD     only the rows that contain every word; `limits` for text reading, VCD writing, skipping, an "
    "empty "
    "run and peak memory\n"
    "  WORKLOAD a trace, model or generator of your own, on the XZ, for 10 and 100 frames\n"
    "  --small  without the runs that are ten times larger\n";

struct bench_row {
    bench_case which;
    case_cost small;
    case_cost large;

    double margin() const {
        const double seconds[] = {large.softpipe_seconds, large.llvmpipe_seconds,
                                  large.model.simulated_seconds};
        return seconds[std::to_underlying(which.goal.against)] / large.model.cpu_seconds / which.goal.ratio;
    }
};

std::string get_label(const bench_case& which) {
    const char* own = which.workload.starts_with("-- ")          ? "live"
                      : which.workload.starts_with("synthetic:") ? "generator"
                                                                 : "model";
    return std::format("{}{} | {} | {}", which.name, which.timing_only ? ", timing only" : "",
                       which.way == route::own ? own : route_names[static_cast<int>(which.way)],
                       which.machine);
}

void print_table(std::vector<bench_row> rows) {
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto& a, const auto& b) { return a.margin() < b.margin(); });
    std::print(
        "| Softpipe |          Goal | Small run | llvmpipe | Real time | CPU s | Growth | MB | Workload | "
        "From | "
        "Machine |\n"
        "|---------:|--------------:|----------:|---------:|----------:|------:|-------:|---:|---|---|---|"
        "\n");
    for (const bench_row& row : rows) {
        const double seconds = row.large.model.cpu_seconds;
        std::print(
            "| {:8.2f} | {:3} {:9}{}| {:9.2f} | {:8.2f} | {:9.2f} | {:5.2f} | {:6.1f} | {:2.0f} | {} |\n",
            row.large.softpipe_seconds / seconds, row.which.goal.ratio,
            reference_names[std::to_underlying(row.which.goal.against)], row.margin() < 1 ? '!' : ' ',
            row.small.softpipe_seconds / row.small.model.cpu_seconds, row.large.llvmpipe_seconds / seconds,
            row.large.model.simulated_seconds / seconds, seconds, seconds / row.small.model.cpu_seconds,
            row.large.model.peak_megabytes, get_label(row.which));
    }
    const auto misses =
        std::count_if(rows.begin(), rows.end(), [](const bench_row& row) { return row.margin() < 1; });
    std::print("\n{} of {} rows miss their goal, and are marked `!`.\n", misses, rows.size());

    std::vector<double> logarithms;
    for (const bench_row& row : rows)
        if (!row.which.timing_only)
            logarithms.push_back(std::log(row.large.llvmpipe_seconds / row.large.model.cpu_seconds));
    if (logarithms.empty()) return;
    std::print("The geometric mean of the full runs is {:.2f} times llvmpipe; the goal is 0.8.\n",
               std::exp(std::ranges::fold_left(logarithms, 0.0, std::plus()) /
                        static_cast<double>(logarithms.size())));
}

void print_peak_memory(int frames) {
    std::ofstream("frames.cmds") << "rastersim-trace 1\nwindow 1280 1024\nenable depth_test\n"
                                    "clear color_buffer_bit depth_buffer_bit\nrepeat "
                                 << frames << "\nrotate 1 1 1 0\nsphere 0.02 4 3\nswap_buffers\nend_repeat\n";
    std::print("| Peak memory at 1280x1024, {} frames | {:.0f} MB | 150 MB |\n", frames,
               measure_run({"frames.cmds"}).peak_megabytes);
}

void print_limits(bool small_only) {
    std::ofstream("empty.cmds") << "rastersim-trace 1\nwindow 640 480\n";
    std::print("\n| Measure | Result | Goal |\n|---|---:|---:|\n");
    std::print("| Text trace reading | {:.0f} MB/s | 100 MB/s |\n", text_megabytes_per_second());
    std::print("| Full VCD | {:.1f} M changes/s | 10 M changes/s |\n", vcd_changes_per_second() / 1e6);
    std::print("| An empty run | {:.3f} s | 0.1 s |\n", measure_run({"empty.cmds"}).cpu_seconds);
    std::print("| A skipped frame of lit strips | {:.2f} of a simulated one | 0.2 |\n",
               measure_skipped_frame_cost());
    print_peak_memory(10);
    print_peak_memory(small_only ? 10'000 : 100'000);
}

/// Rows for the words that name workloads. Files are found from `directory`.
std::vector<bench_case> own_cases(const std::vector<std::string>& words,
                                  const std::filesystem::path& directory) {
    std::vector<bench_case> cases;
    for (const std::string& word : words) {
        const bool is_file = std::filesystem::is_regular_file(directory / word);
        if (is_file || word.starts_with("synthetic:"))
            cases.push_back(
                {word, is_file ? (directory / word).string() : word, {}, "", "xz", route::binary, 10});
    }
    return cases;
}

int run_bench(std::vector<std::string> words, const std::filesystem::path& directory) {
    const auto flags = std::remove(words.begin(), words.end(), "--small");
    const bool small_only = flags != words.end();
    words.erase(flags, words.end());
    const auto chosen = [&](const std::string& label) {
        return std::all_of(words.begin(), words.end(), [&](const std::string& word) {
            return lower_case(label).find(lower_case(word)) != std::string::npos;
        });
    };
    std::vector<bench_case> cases = bench_cases();
    cases.erase(std::remove_if(cases.begin(), cases.end(),
                               [&](const bench_case& each) { return !chosen(get_label(each)); }),
                cases.end());
    if (cases.empty()) cases = own_cases(words, directory);
    if (cases.empty() && !chosen("limits")) {
        std::cerr << bench_usage;
        return 2;
    }

    int status = 0;
    std::vector<bench_row> rows;
    progress_line progress;
    for (const bench_case& which : cases) {
        if (was_interrupted()) break;
        if (progress.due()) progress.show_count(rows.size(), cases.size(), "rows");
        try {
            const case_cost small = measure(which, which.frames);
            rows.push_back({which, small, small_only ? small : measure(which, 10 * which.frames)});
        } catch (const std::exception& error) {
            progress.erase();
            std::cerr << get_label(which) << ": " << error.what() << '\n';
            status = 1;
        }
    }
    progress.erase();
    if (!rows.empty()) print_table(rows);
    if (chosen("limits") && !was_interrupted()) print_limits(small_only);
    return status;
}

}  // namespace
}  // namespace rastersim

int sc_main(int argc, char* argv[]) {
    namespace fs = std::filesystem;
    const fs::path scratch = fs::temp_directory_path() / std::format("rastersim-bench-{}", getpid());
    const fs::path started_in = fs::current_path();
    fs::create_directory(scratch);
    fs::current_path(scratch);
    setenv("HOME", scratch.c_str(), 1);  // for the games' default settings
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    rastersim::catch_interrupts();
    int status = 1;
    try {
        status = rastersim::run_bench({argv + 1, argv + argc}, started_in);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    fs::remove_all(scratch);
    return status;
}

int main(int argc, char* argv[]) {
    if (std::getenv("DISPLAY") == nullptr) {
        // The OpenGL programs need an X server.
        std::vector<const char*> again{"xvfb-run", "--auto-servernum"};
        again.insert(again.end(), argv, argv + argc + 1);
        execvp(again[0], const_cast<char**>(again.data()));
    }
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
    return sc_core::sc_elab_and_sim(argc, argv);
}
