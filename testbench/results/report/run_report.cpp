
#include <algorithm>
#include <format>
#include <numeric>

#include "testbench/results/bandwidth.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/energy.h"
#include "testbench/results/fill_waterfall.h"
#include "testbench/results/metrics.h"
#include "testbench/results/report/page.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

using nlohmann::json;

constexpr std::size_t max_frame_points = 10'000;
constexpr std::size_t max_stacked_bars = 200;
constexpr std::size_t max_queue_bars = 65;
constexpr std::size_t max_images = 24;
constexpr std::size_t max_sampled_images = 1024;

/// Sums of `values` in runs of `step`.
template <class List>
std::vector<std::uint64_t> grouped(const List& values, std::size_t step) {
    std::vector<std::uint64_t> sums(divide_up(values.size(), step));
    for (std::size_t i = 0; i < values.size(); ++i) sums[i / step] += values[i];
    return sums;
}

std::size_t step_for(std::size_t count, std::size_t maximum) {
    return std::max<std::size_t>(1, divide_up(count, maximum));
}

/// Past `max_frame_points`, the slowest frame of each run of frames stands for the run.
json frame_points(const run_record& record) {
    const std::size_t count = record.frames.size();
    const std::size_t step = step_for(count, max_frame_points);
    const auto missed = record.counters.find("display.missed_retraces");
    auto points = json::array();
    for (std::size_t first = 0; first < count; first += step) {
        std::size_t frame = first;
        ps slowest = 0;
        for (std::size_t i = first; i < std::min(first + step, count); ++i) {
            const ps time = record.frames.times()[i];
            if (time > slowest) frame = i;
            slowest = std::max(slowest, time);
        }
        points.push_back({{"number", frame},
                          {"ps", slowest},
                          {"limit", get_bottleneck(frame_ranking(record, frame))},
                          {"missed", missed == record.counters.end() ? 0 : missed->second.frames[frame]},
                          {"verdict", frame_verdict(record, frame)}});
    }
    return points;
}

json frame_groups(const run_record& record) {
    const std::size_t step = step_for(record.frames.size(), max_stacked_bars);
    json groups{{"step", step}, {"ps", grouped(record.frames.times(), step)}, {"stages", json::object()}};
    for (const auto& [name, states] : record.stages) {
        for (const frame_series& state : states)
            groups["stages"][name].push_back(grouped(state.frames, step));
    }
    return groups;
}

/// The blocks that use any energy, greatest first. A bar is the mean over a run of `step` frames.
json get_energy_data(const run_record& record) {
    const std::size_t count = record.frames.size();
    const std::size_t step = step_for(count, max_stacked_bars);
    std::vector<block_energy> blocks = get_block_energies(record);
    std::ranges::stable_sort(blocks, std::greater(), &block_energy::get_joules);
    auto rows = json::array();
    for (const block_energy& each : blocks) {
        if (each.get_joules() == 0) continue;
        std::vector<double> joules;
        for (const std::uint64_t sum : grouped(each.picojoules->frames, step))
            joules.push_back(rounded(1e-12 * ratio(sum, std::min(step, count - step * joules.size()))));
        rows.push_back({{"name", each.block},
                        {"watts", ratio(each.get_joules(), to_seconds(record.simulated))},
                        {"frame_joules", joules}});
    }
    return {{"step", step}, {"blocks", rows}};
}

json draw_rows(const run_record& record) {
    auto rows = json::array();
    for (const draw_record& draw : record.costliest_draws) {
        const load_ranking ranking = draw_ranking(draw);
        if (ranking.empty()) continue;
        rows.push_back({{"number", draw.number},
                        {"frame", draw.frame},
                        {"ps", ranking[0].time},
                        {"verdict", draw_verdict(draw)}});
    }
    return rows;
}

json waterfall_steps(const run_record& record) {
    const std::optional<fill_waterfall> waterfall = get_fill_waterfall(record);
    if (!waterfall || get_total(record, "raster.fragments") == 0) return nullptr;
    json steps{{"peak", waterfall->peak}, {"written", waterfall->written}};
    for (const auto& loss : waterfall->losses)
        steps["losses"].push_back({{"cause", loss.cause}, {"rate", loss.rate}});
    return steps;
}

json get_traffic_row(const traffic& source, const memory_usage& memory) {
    return {{"name", source.name},
            {"read_rate", memory.get_rate(source.bytes_read)},
            {"write_rate", memory.get_rate(source.bytes_written)},
            {"serial_rate", memory.get_rate(source.serial_bytes)},
            {"block_rate", memory.get_rate(source.block_bytes)},
            {"moved_bytes", source.get_moved_bytes()},
            {"useful_bytes", source.useful_bytes},
            {"accesses", source.accesses},
            {"page_hits", source.page_hits},
            {"page_misses", source.page_misses},
            {"latency_ps", source.latency}};
}

json get_memory_rows(const run_record& record) {
    auto rows = json::array();
    for (const memory_usage& memory : get_memory_usage(record)) {
        const bandwidth_timeline timeline = get_bandwidth_timeline(record, memory);
        json row = get_traffic_row(memory, memory);
        row["is_idle"] = memory.is_idle();
        row["peak"] = memory.peak_bytes_per_second;
        row["interval_ps"] = timeline.interval;
        row["clients"] = json::array();
        for (std::size_t i = 0; i < memory.clients.size(); ++i) {
            if (memory.clients[i].is_idle()) continue;
            json& client = row["clients"].emplace_back(get_traffic_row(memory.clients[i], memory));
            if (i < timeline.client_rates.size()) client["rates"] = timeline.client_rates[i];
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

json queue_rows(const run_record& record) {
    auto rows = json::array();
    for (const auto& [name, queue] : record.queues) {
        const std::vector<ps>& times = queue.time_at_level;
        const ps total = std::accumulate(times.begin(), times.end(), ps{0});
        if (queue.pushed == 0 || total == 0) continue;
        double mean = 0;
        for (std::size_t level = 0; level < times.size(); ++level)
            mean += static_cast<double>(level) * ratio(times[level], total);
        const std::size_t step = step_for(times.size(), max_queue_bars);
        rows.push_back({{"name", name},
                        {"unit", queue.unit},
                        {"capacity", queue.capacity},
                        {"mean", mean},
                        {"empty", ratio(times[0], total)},
                        {"step", step},
                        {"ps", grouped(times, step)}});
    }
    return rows;
}

json distribution_rows(const run_record& record) {
    auto rows = json::array();
    for (const auto& [name, spread] : record.distributions) {
        std::vector<std::uint64_t> bins = spread.bins;
        while (!bins.empty() && bins.back() == 0) bins.pop_back();
        if (bins.empty() || name.ends_with(".bytes_over_time")) continue;
        rows.push_back({{"name", name},
                        {"help", spread.help},
                        {"unit", spread.unit},
                        {"width", spread.bin_width},
                        {"bins", bins}});
    }
    return rows;
}

json heat_map_rows(const run_record& record) {
    auto rows = json::array();
    for (const auto& [name, map] : record.heat_maps) {
        if (std::all_of(map.cells.begin(), map.cells.end(), [](std::uint64_t count) { return count == 0; }))
            continue;
        rows.push_back({{"name", name},
                        {"cell_pixels", map.cell_pixels},
                        {"columns", map.columns},
                        {"cells", map.cells}});
    }
    return rows;
}

/// The last image, the first, then others spread evenly between them, while they fit.
json image_rows(const std::vector<report_image>& images) {
    std::map<std::size_t, std::string> urls;
    std::size_t byte_budget = report_image_bytes;
    const auto take = [&](std::size_t index) {
        if (urls.count(index) || urls.size() == max_images) return;
        if (auto url = image_url(images[index].path, byte_budget)) urls[index] = std::move(*url);
    };
    for (std::size_t parts = 1; parts <= 2 * max_images && !images.empty(); parts *= 2) {
        for (std::size_t part = parts + 1; part-- > 0;) take((images.size() - 1) * part / parts);
    }
    auto rows = json::array();
    for (const auto& [index, url] : urls) rows.push_back({{"name", images[index].name}, {"url", url}});
    return rows;
}

}  // namespace

void image_sample::add(report_image rgb_image) {
    if (seen_ > 0 && (seen_ - 1) % step_ != 0) kept_.pop_back();  // it was kept only for being the last
    if (kept_.size() == max_sampled_images) {
        for (std::size_t i = 1; 2 * i < kept_.size(); ++i) kept_[i] = std::move(kept_[2 * i]);
        kept_.resize(kept_.size() / 2);
        step_ *= 2;
    }
    kept_.push_back(std::move(rgb_image));
    ++seen_;
}

void write_run_report(std::ostream& out, const run_record& record, const run_info& info,
                      const std::vector<report_image>& images) {
    json data{{"page", "run"},
              {"title", std::format("{} on {}", info.workload, info.machine)},
              {"verdict", run_verdict(record)},
              {"partial", info.partial},
              {"diagnostics", get_diagnostic_rows(record.diagnostics)},
              {"arguments", info.arguments},
              {"simulated_ps", record.simulated},
              {"ratings", record.ratings},
              {"draw_count", record.draws},
              {"counters", json::object()},
              {"settings", json::object()}};
    data["loads"] = load_shares(record);
    data["stages"] = stage_shares(record);
    data["frames"] = frame_points(record);
    data["frame_groups"] = frame_groups(record);
    data["energy"] = get_energy_data(record);
    data["draws"] = draw_rows(record);
    data["waterfall"] = waterfall_steps(record);
    data["memories"] = get_memory_rows(record);
    data["queues"] = queue_rows(record);
    data["distributions"] = distribution_rows(record);
    data["heat_maps"] = heat_map_rows(record);
    data["pictures"] = image_rows(images);
    for (const metric& each : get_metrics(record)) data["figures"][each.name] = each.value;
    for (const auto& [name, count] : record.counters)
        data["counters"][name] = {{"total", count.total}, {"help", count.help}};
    for (const auto& [key, value] : info.settings) data["settings"][key] = value.text;
    write_page(out, data);
}

}  // namespace rastersim
