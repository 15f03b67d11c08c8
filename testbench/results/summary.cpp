
#include <algorithm>
#include <format>
#include <ranges>

#include "testbench/results/bandwidth.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/cpu_usage.h"
#include "testbench/results/diagnostic_text.h"
#include "testbench/results/energy.h"
#include "testbench/results/metrics.h"
#include "testbench/results/results.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

using summary_rows = std::vector<std::vector<std::string>>;

std::string frames_text(const run_record& record) {
    std::string text = rate_text(per_second(record, record.frames.size()), "frames");
    if (record.frames.size() > 1) {
        const frame_times times = get_frame_times(record);
        text += std::format("; median {}, 95% within {}, slowest {}", time_text(times.median),
                            time_text(times.p95), time_text(times.slowest));
    }
    return text;
}

void add_pipeline_rows(summary_rows& rows, const run_record& record) {
    const auto total = [&](const char* name) { return get_total(record, name); };
    const auto rate = [&](const char* name) { return per_second(record, total(name)); };
    rows.push_back(
        {"Geometry", std::format("{}; of {}, {} culled and {} clipped",
                                 rate_text(rate("geometry.triangles_out"), "triangles"),
                                 count_text(total("geometry.primitives_in"), "primitive"),
                                 total("geometry.primitives_culled"), total("geometry.primitives_clipped"))});
    const double peak = get_rating(record, "raster.peak_pixels_per_second");
    rows.push_back(
        {"Fill",
         std::format("{}, {} of the peak of {}; {} written", rate_text(rate("raster.fragments"), "pixels"),
                     percent_text(ratio(rate("raster.fragments"), peak)), si_text(peak),
                     percent_text(ratio(total("raster.fragments_written"), total("raster.fragments"))))});
    if (const std::uint64_t skipped = total("raster.hierarchical_z_rejects"); skipped > 0) {
        rows.back().back() += std::format("; {} skipped by hierarchical Z, which the peak does not limit",
                                          percent_text(ratio(skipped, total("raster.fragments"))));
    }
    std::uint64_t engines = 0;
    for (const auto& stage : record.stages) engines += stage.first.starts_with("raster") ? 1 : 0;
    for (const auto& [label, prefix] :
         {std::pair<const char*, std::string>("Clears", "raster.clear"), {"Resolves", "raster.resolve"}}) {
        const std::uint64_t busy = get_total(record, prefix + "_ps");
        if (engines == 0 || busy == 0) continue;
        const ps duration = (busy + get_total(record, prefix + "_stall_ps")) / engines;
        rows.push_back(
            {label, std::format("{} a frame, {} of the time", time_text(duration / record.frames.size()),
                                percent_text(ratio(duration, record.simulated)))});
    }
}

/// For the small machines, whose few counters are their results.
void add_counter_rows(summary_rows& rows, const run_record& record) {
    const std::vector<memory_usage> memories = get_memory_usage(record);
    const auto in_bandwidth_table = [&memories](const std::string& name) {
        return std::any_of(memories.begin(), memories.end(),
                           [&](const memory_usage& memory) { return name.starts_with(memory.name + "."); });
    };
    for (const auto& [name, rating] : record.ratings) {
        if (!in_bandwidth_table(name)) rows.push_back({name, std::format("{:.6g}", rating)});
    }
    for (const auto& [name, count] : record.counters) {
        if (in_bandwidth_table(name) || name.starts_with("display.")) continue;
        rows.push_back({name, name.ends_with("_ps") ? time_text(count.total) : std::to_string(count.total)});
    }
}

std::string format_megabytes(double bytes) {
    return std::format("{:.{}f}", bytes / 1e6, bytes > 0 && bytes < 1e5 ? 3 : 1);
}

std::string bandwidth_table(const run_record& record) {
    summary_rows rows{{"Bandwidth", "MB/s", "peak", "of peak", "busy", "useful", "page hits"}};
    const auto add_row = [&](const std::string& name, double rate, double peak) {
        rows.push_back(
            {name, format_megabytes(rate), format_megabytes(peak), percent_text(ratio(rate, peak))});
    };
    if (const double peak = get_rating(record, "bus.peak_bytes_per_second"); peak > 0)
        add_row("bus", per_second(record, get_total(record, "bus.bytes")), peak);
    for (const memory_usage& memory : get_memory_usage(record)) {
        if (memory.is_idle()) continue;
        const std::uint64_t moved_bytes = memory.get_moved_bytes();
        add_row(memory.name, memory.get_rate(moved_bytes), memory.peak_bytes_per_second);
        rows.back().push_back(percent_text(ratio(memory.busy, memory.duration)));
        rows.back().push_back(moved_bytes > 0 ? percent_text(ratio(memory.useful_bytes, moved_bytes)) : "");
        if (const std::uint64_t pages = memory.page_hits + memory.page_misses; pages > 0) {
            rows.back().push_back(percent_text(ratio(memory.page_hits, pages)));
        }
        for (const auto& [label, bytes] : {std::pair("+ serial port", memory.serial_bytes),
                                           std::pair("+ block writes", memory.block_bytes)}) {
            if (bytes > 0) rows.push_back({label, format_megabytes(memory.get_rate(bytes))});
        }
    }
    return rows.size() > 1 ? "\n" + table_text(rows) : "";
}

/// A count of 0 is left out: frames that are not swapped at a retrace miss none, however slow they are.
void add_display_row(summary_rows& rows, const run_record& record) {
    std::vector<std::string> counts;
    for (const auto& [counter, noun] : {std::pair("display.missed_retraces", "missed retrace"),
                                        std::pair("display.underflows", "underflow")}) {
        if (const std::uint64_t count = get_total(record, counter); count > 0)
            counts.push_back(count_text(count, noun));
    }
    if (!counts.empty()) rows.push_back({"Display", join(counts, ", ")});
}

void add_energy_rows(summary_rows& rows, const run_record& record) {
    constexpr std::size_t max_block_count = 4;
    std::vector<block_energy> blocks = get_block_energies(record);
    const double joules = get_total_joules(blocks);
    if (joules == 0) return;
    std::ranges::stable_sort(blocks, std::greater(), &block_energy::get_joules);
    std::vector<std::string> shares;
    for (const block_energy& each : blocks | std::views::take(max_block_count))
        shares.push_back(each.block + " " + percent_text(each.get_joules() / joules));
    rows.push_back(
        {"Energy",
         std::format("{}, {} a frame: {}", si_text(ratio(joules, to_seconds(record.simulated)), "W"),
                     si_text(ratio(joules, record.frames.size()), "J"), join(shares, ", "))});
}

void add_cost_row(summary_rows& rows, const run_record& record, const cost_list& costs) {
    std::vector<std::string> values;
    if (const double bytes = get_rating(record, "on_chip_bytes"); bytes > 0)
        values.push_back(si_text(bytes, "B") + " on chip");
    for (const auto& [name, value] : costs) values.push_back(name + " " + format_significant(value, 4));
    if (!values.empty()) rows.push_back({"Costs", join(values, ", ")});
}

std::string stage_table(const run_record& record) {
    summary_rows rows{{"Stage"}};
    rows[0].insert(rows[0].end(), stage_state_names.begin(), stage_state_names.end());
    for (const std::string& name : stages_in_order(record)) {
        rows.push_back({name});
        for (const frame_series& state : record.stages.at(name)) {
            rows.back().push_back(percent_text(ratio(state.total, record.simulated)));
        }
    }
    return "\n" + table_text(rows);
}

}  // namespace

std::string summary(const run_record& record, const run_info& info, const cost_list& costs) {
    std::string text = std::format("{} on {}: {} in {}{}\n", info.workload, info.machine,
                                   count_text(record.frames.size(), "frame"), time_text(record.simulated),
                                   info.partial ? " (partial: the run was interrupted)" : "");
    text += format_diagnostics(record.diagnostics);
    if (record.frames.empty()) return text;
    text += run_verdict(record) + "\n\n";

    summary_rows rows{{"Frames", frames_text(record)}};
    if (const std::optional<cpu_usage> cpu = get_cpu_usage(record)) {
        rows.push_back(
            {"CPU", std::format("latency {}, 99% within {}; {}", time_text(cpu->mean_latency),
                                time_text(cpu->p99_latency), si_text(cpu->bytes_per_second, "B/s"))});
    }
    if (record.counters.count("geometry.primitives_in")) {
        add_pipeline_rows(rows, record);
    } else {
        add_counter_rows(rows, record);
    }
    add_display_row(rows, record);
    add_energy_rows(rows, record);
    add_cost_row(rows, record, costs);
    text += table_text(rows, 2) + bandwidth_table(record) + stage_table(record);
    if (info.cpu_seconds > 0) {
        text += std::format("\nSimulated in {} of CPU time, {:.2f}x real time.\n",
                            si_text(info.cpu_seconds, "s"), to_seconds(record.simulated) / info.cpu_seconds);
    }
    return text;
}

}  // namespace rastersim
