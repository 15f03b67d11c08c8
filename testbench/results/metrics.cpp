#include "testbench/results/metrics.h"

#include <algorithm>

#include "testbench/results/bandwidth.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/cpu_usage.h"
#include "testbench/results/energy.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

/// Counting from 1. It halves the range of values, since the list may be too long to sort in memory.
std::uint64_t nth_smallest(const count_list& counts, std::size_t rank) {
    std::uint64_t low = 0;
    for (std::uint64_t high = never; low < high;) {
        const std::uint64_t middle = low + (high - low) / 2;
        std::size_t within = 0;
        std::uint64_t greatest_within = 0;
        std::uint64_t min_above = never;
        for (std::size_t i = 0; i < counts.size(); ++i) {
            const std::uint64_t count = counts[i];
            within += count <= middle ? 1 : 0;
            if (count <= middle)
                greatest_within = std::max(greatest_within, count);
            else
                min_above = std::min(min_above, count);
        }
        if (within >= rank)
            high = greatest_within;
        else
            low = min_above;
    }
    return low;
}

}  // namespace

std::uint64_t get_total(const run_record& record, const std::string& counter) {
    const auto found = record.counters.find(counter);
    return found == record.counters.end() ? 0 : found->second.total;
}

double get_rating(const run_record& record, const std::string& name) {
    const auto found = record.ratings.find(name);
    return found == record.ratings.end() ? 0 : found->second;
}

frame_times get_frame_times(const run_record& record) {
    const count_list& times = record.frames.times();
    const auto percentile = [&](std::size_t percent) {
        return nth_smallest(times, divide_up<std::size_t>(percent * times.size(), 100));
    };
    return {percentile(50), percentile(95), percentile(99), percentile(100)};
}

std::vector<std::string> stages_in_order(const run_record& record) {
    const auto get_rank = [](const std::string& stage) {
        const std::array upstream{"host",   "dma",         "bus",    "vertex_fetch", "command", "geometry",
                                  "binner", "list_reader", "router", "setup",        "raster"};
        const auto begins = [&stage](const char* name) { return stage.starts_with(name); };
        const auto found = std::find_if(upstream.begin(), upstream.end(), begins);
        return std::tuple(stage == "display", found - upstream.begin(), stage.size());
    };
    std::vector<std::string> names;
    const bool is_pipeline = record.stages.count("sequencer") > 0;
    for (const auto& [name, states] : record.stages) {
        if (!is_pipeline || (name != "sequencer" && name != "display" && name != "cpu"))
            names.push_back(name);
    }
    std::stable_sort(names.begin(), names.end(), [&](auto& a, auto& b) { return get_rank(a) < get_rank(b); });
    return names;
}

std::vector<metric> get_metrics(const run_record& record) {
    const frame_times times = get_frame_times(record);
    std::vector<metric> metrics{{"frames", static_cast<double>(record.frames.size())},
                                {"fps", per_second(record, record.frames.size())},
                                {"frame_ms", ratio(record.simulated, ps_per_ms * record.frames.size())},
                                {"frame_p50_ms", ratio(times.median, ps_per_ms)},
                                {"frame_p95_ms", ratio(times.p95, ps_per_ms)},
                                {"frame_p99_ms", ratio(times.p99, ps_per_ms)},
                                {"frame_max_ms", ratio(times.slowest, ps_per_ms)}};
    const auto add_rate = [&](const char* name, const char* counter) {
        if (record.counters.count(counter))
            metrics.push_back({name, per_second(record, get_total(record, counter))});
    };
    add_rate("primitives_per_second", "geometry.primitives_in");
    add_rate("triangles_per_second", "geometry.triangles_out");
    add_rate("pixels_per_second", "raster.fragments");
    add_rate("pixels_written_per_second", "raster.fragments_written");
    if (const std::optional<cpu_usage> cpu = get_cpu_usage(record)) {
        metrics.push_back({"cpu_latency_ns", ratio(cpu->mean_latency, ps_per_ns)});
        metrics.push_back({"cpu_latency_p99_ns", ratio(cpu->p99_latency, ps_per_ns)});
        metrics.push_back({"cpu_bytes_per_second", cpu->bytes_per_second});
    }
    add_rate("bus.bytes_per_second", "bus.bytes");
    for (const memory_usage& memory : get_memory_usage(record)) {
        metrics.push_back({memory.name + ".bytes_per_second", memory.get_rate(memory.get_moved_bytes())});
        metrics.push_back({memory.name + ".serial_bytes_per_second", memory.get_rate(memory.serial_bytes)});
        metrics.push_back({memory.name + ".block_bytes_per_second", memory.get_rate(memory.block_bytes)});
    }
    if (const std::vector<block_energy> blocks = get_block_energies(record); !blocks.empty()) {
        const double joules = get_total_joules(blocks);
        const double seconds = to_seconds(record.simulated);
        metrics.push_back({"energy_joules", joules});
        metrics.push_back({"frame_energy_joules", ratio(joules, record.frames.size())});
        metrics.push_back({"power_watts", ratio(joules, seconds)});
        for (const block_energy& each : blocks)
            metrics.push_back({each.block + ".power_watts", ratio(each.get_joules(), seconds)});
    }
    load_ranking loads = run_ranking(record);
    std::sort(loads.begin(), loads.end(), [](auto& a, auto& b) { return a.resource < b.resource; });
    for (const resource_load& load : loads) {
        metrics.push_back({load.resource + ".load", ratio(load.time, record.simulated)});
    }
    return metrics;
}

bool is_higher_better(std::string_view name) {
    // A block's rate is traffic. A rate of the whole machine is work done.
    if (!name.contains('.')) return name == "fps" || name == "frames" || name.ends_with("_per_second");
    constexpr std::array benefits{".peak_",        "hits",        "_rejects",      "_hz",          "_slack",
                                  ".masked_bytes", "_compressed", "_fast_cleared", "_read_cleared"};
    return std::ranges::any_of(benefits, [name](const char* benefit) { return name.contains(benefit); });
}

}  // namespace rastersim
