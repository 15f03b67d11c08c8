#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

#include "testbench/results/results.h"

namespace rastersim::analysis_sample {

/// A name that is markup, script, a spreadsheet formula and shell syntax at once.
inline const std::string awkward_name = "=</script><b id=\"markup\">it's</b> <!-- & $(x) \\ {{data}}";

/// The same amount in each frame.
inline frame_series each_frame(std::uint64_t amount, std::size_t frames) {
    return {amount * frames, std::vector<std::uint64_t>(frames, amount)};
}

inline void set_crc32(run_record& record, std::size_t frame, word crc32) {
    const frame_list before = std::exchange(record.frames, {});
    for (std::size_t i = 0; i < before.size(); ++i)
        record.frames.push_back({before[i].time, i == frame ? crc32 : before[i].crc32});
}

/// Made-up results with something of every sort. A frame takes 4 ms / `engines`, limited by geometry.
inline run_results sample_results(std::size_t frames = 3, int engines = 4) {
    const ps frame = 4 * ps_per_ms / engines;
    run_results result;
    run_record& record = result.record;
    record.simulated = frame * frames;
    for (std::size_t i = 0; i < frames; ++i)
        record.frames.push_back({frame, static_cast<word>(0xfedc0000 + i)});
    const auto percent = [&](int share) { return each_frame(frame * share / 100, frames); };
    record.stages["geometry"] = {percent(90), percent(4), percent(6), percent(0)};
    record.stages["raster"] = {percent(50), percent(30), percent(0), percent(20)};
    record.loads = {{"geometry", percent(90)},
                    {"raster", percent(50)},
                    {"depth_memory", percent(40)},
                    {"depth_memory.stall", percent(20)}};
    for (const auto& [name, share] : std::map<std::string, int>{{"raster.setup_ps", 10},
                                                                {"raster.span_overhead_ps", 15},
                                                                {"raster.pixel_ps", 25},
                                                                {"raster.depth_stall_ps", 20},
                                                                {"depth_memory.refresh_ps", 10},
                                                                {"depth_memory.page_miss_ps", 15},
                                                                {"depth_memory.depth.busy_ps", 30}}) {
        record.counters[name] = {percent(share), ""};
    }
    for (const auto& [name, count] : std::map<std::string, int>{{"geometry.primitives_in", 120},
                                                                {"geometry.triangles_out", 100},
                                                                {"raster.fragments", 10'000},
                                                                {"raster.fragments_failed_depth", 3000},
                                                                {"raster.fragments_written", 6000},
                                                                {"depth_memory.bytes_read", 40'000},
                                                                {"depth_memory.bytes_written", 20'000},
                                                                {"depth_memory.page_misses", 100},
                                                                {"depth_memory.page_hits", 300},
                                                                {"depth_memory.depth.bytes_read", 40'000},
                                                                {"depth_memory.depth.bytes_written", 20'000},
                                                                {"depth_memory.depth.useful_bytes", 48'000},
                                                                {"depth_memory.depth.page_misses", 100},
                                                                {"display.missed_retraces", 0}}) {
        record.counters[name] = {each_frame(count, frames), ""};
    }
    record.ratings = {{"raster.peak_pixels_per_second", 50e6}, {"depth_memory.peak_bytes_per_second", 600e6}};
    record.distributions["depth_memory.depth.latency"] = {"Latency", "ps", 4096, {0, 5, 9, 2}};
    record.distributions["depth_memory.depth.bytes_over_time"] = {
        "Bytes", "ps", record.simulated / 3, {5000, 900, 7000}};
    record.queues["command.fifo"] = {"words", 2, 500, {10, 20, 70}};
    record.heat_maps["overdraw"] = {8, 2, 2, {0, 64, 128, 640}};
    record.draws = 7;
    record.costliest_draws = {{5, 0, {{"geometry", 300}, {"depth_memory.stall", 700}}}};
    result.info = {"scene.cmds",
                   "xz",
                   "pipeline",
                   {{"geometry.engines", {std::to_string(engines)}},
                    {"raster.clock_mhz", {"17.3"}},
                    {"raster.early_z", {"true"}},
                    {"depth_memory.kind", {"dram", true}},
                    {"color_memory.kind", {"vram", true}}},
                   "scene.cmds",
                   0.25,
                   1'000'000,
                   false};
    return result;
}

inline std::string results_text(const run_results& results) {
    std::ostringstream out;
    write_results(out, results.record, results.info);
    return out.str();
}

/// A directory that lasts as long as the object.
class scratch_directory {
public:
    scratch_directory() {
        std::string pattern = std::filesystem::temp_directory_path() / "rastersim-analysis-XXXXXX";
        path_ = mkdtemp(pattern.data());
    }
    scratch_directory(const scratch_directory&) = delete;
    ~scratch_directory() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::string operator/(const std::string& name) const { return path_ / name; }
    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& content) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << content;
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

}  // namespace rastersim::analysis_sample
