#include "testbench/results/bottleneck.h"

#include <algorithm>
#include <format>

#include "testbench/results/cpu_usage.h"
#include "testbench/results/metrics.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

/// What is known of one resource over a run, a frame or a draw.
struct resource_times {
    ps busy = 0;
    ps stall = 0;     ///< of a memory: how long it stopped a client
    ps requests = 0;  ///< of a memory: how long it would keep all the request slots of a port filled
};
using resource_table = std::map<std::string, resource_times>;

void add_time(resource_table& table, const std::string& load, ps time) {
    constexpr std::string_view suffix = ".stall";
    if (load.ends_with(suffix)) {
        table[load.substr(0, load.size() - suffix.size())].stall = time;
    } else {
        table[load].busy = time;
    }
}

/// `get_amount` picks the total or one frame from a series.
template <class AmountOf>
resource_table get_resources(const run_record& record, AmountOf get_amount) {
    resource_table table;
    for (const auto& [name, load] : record.loads) add_time(table, name, get_amount(load));
    const auto slots = static_cast<ps>(get_rating(record, "raster.request_slots"));
    for (auto& [name, times] : table) {
        if (slots == 0 || times.stall == 0) continue;
        for (const char* counter : {".color.latency_ps", ".depth.latency_ps", ".texture.latency_ps"}) {
            const auto latency = record.counters.find(name + counter);
            if (latency != record.counters.end())
                times.requests = std::max(times.requests, get_amount(latency->second) / slots);
        }
    }
    return table;
}

/// Where the wait for the retrace ranks. A swap that misses one retrace also waits for the next, so the wait
/// is the cause only when none was missed.
enum class display_rank { first, last, by_load };

load_ranking ranked(const resource_table& table, display_rank display) {
    const auto raster = table.find("raster");
    const ps iterating = raster == table.end() ? 0 : raster->second.busy;
    ps drawing = iterating;
    for (const auto& each : table) drawing += each.second.stall;

    std::vector<std::pair<ps, resource_load>> weighted;
    for (const auto& [name, times] : table) {
        // Requests also queue at a memory that is simply full, so latency must stand well above busy time.
        const ps awaited = std::max(times.stall, times.requests);
        const bool by_latency = awaited > times.busy + times.busy / 4;
        const ps load = by_latency ? awaited : times.busy;
        ps weight = load;
        // A faster memory saves no more than the stalls on it. A faster raster engine saves all that the
        // memory's load does not cover.
        const bool is_hidden = name.ends_with("_memory") && iterating > 0 && load + times.stall < drawing;
        if (is_hidden) weight = std::min(load, iterating - 1);
        if (name == "display" && display != display_rank::by_load)
            weight = display == display_rank::first ? never : 0;
        weighted.push_back({weight, {name, load, by_latency}});
    }
    std::stable_sort(weighted.begin(), weighted.end(), [](auto& a, auto& b) {
        return std::pair(a.first, a.second.time) > std::pair(b.first, b.second.time);
    });
    load_ranking ranking;
    for (auto& each : weighted) ranking.push_back(std::move(each.second));
    return ranking;
}

const frame_series* missed_retraces(const run_record& record) {
    const auto found = record.counters.find("display.missed_retraces");
    return found == record.counters.end() ? nullptr : &found->second;
}

bool paced_by_display(const run_record& record, std::size_t frame) {
    const frame_series* missed = missed_retraces(record);
    const auto waited = record.loads.find("display");
    if (!missed || waited == record.loads.end() || waited->second.frames[frame] == 0 ||
        missed->frames[frame] > 0)
        return false;
    // With a swap interval of 0 nothing waits for a retrace, though the display may be slow to respond.
    const auto held = record.counters.find("display.swap_wait_ps");
    if (held != record.counters.end() && held->second.frames[frame] == 0) return false;
    // wait_retrace misses no swap, however late it comes.
    const auto swaps = record.counters.find("display.swaps");
    if (swaps == record.counters.end() || swaps->second.frames[frame] > 0) return true;
    const ps wait_time = waited->second.frames[frame];
    const ps work_time = record.frames[frame].time - std::min(wait_time, record.frames[frame].time);
    return work_time <= wait_time || to_seconds(work_time) * get_rating(record, "display.refresh_hz") < 1;
}

display_rank get_display_rank(const run_record& record, bool paced) {
    return !missed_retraces(record) ? display_rank::by_load
           : paced                  ? display_rank::first
                                    : display_rank::last;
}

std::string load_clause(const resource_load& load, ps elapsed) {
    const char* state = load.by_latency ? "waited for" : "busy";
    return std::format("{} {} of the time", state, percent_text(std::min(1.0, ratio(load.time, elapsed))));
}

std::string limit_text(const load_ranking& ranking, ps elapsed) {
    if (ranking.empty() || ranking[0].time == 0) return "Nothing was drawn, so nothing limits it.";
    const resource_load& first = ranking[0];
    std::string text = std::format("Limited by {}", resource_text(first.resource));
    if (first.resource == "display") {
        text += std::format(": it waits for the retrace {} of the time.",
                            percent_text(ratio(first.time, elapsed)));
    } else {
        const bool host = first.resource == "host";
        text += std::format("{}, {}.",
                            host               ? ", not the graphics hardware"
                            : first.by_latency ? "'s latency"
                                               : "",
                            load_clause(first, elapsed));
    }
    if (ranking.size() > 1 && ranking[1].time > elapsed / 20 && ranking[1].resource != "display") {
        text += std::format(" Next is {}, {}.", resource_text(ranking[1].resource),
                            load_clause(ranking[1], elapsed));
    }
    return text;
}

}  // namespace

load_ranking run_ranking(const run_record& record) {
    ps paced = 0;
    for (std::size_t frame = 0; frame < record.frames.size(); ++frame) {
        if (paced_by_display(record, frame)) paced += record.frames[frame].time;
    }
    return ranked(get_resources(record, [](const frame_series& series) { return series.total; }),
                  get_display_rank(record, paced > record.simulated / 2));
}

load_ranking frame_ranking(const run_record& record, std::size_t frame) {
    return ranked(get_resources(record, [frame](const frame_series& series) { return series.frames[frame]; }),
                  get_display_rank(record, paced_by_display(record, frame)));
}

load_ranking draw_ranking(const draw_record& draw) {
    resource_table table;
    for (const auto& [name, time] : draw.load) add_time(table, name, time);
    return ranked(table, display_rank::last);
}

std::string get_bottleneck(const load_ranking& ranking) {
    return ranking.empty() || ranking[0].time == 0 ? "host" : ranking[0].resource;
}

std::string resource_text(const std::string& resource) {
    if (resource == "command" || resource == "raster") return "the " + resource + " engine";
    if (resource == "geometry") return "the geometry engines";
    if (resource == "dma") return "the DMA engine";
    if (resource == "vertex_fetch") return "the vertex fetch unit";
    if (resource == "setup") return "the set-up stage";
    if (resource == "avg" || resource == "dvg") return "the vector generator";
    if (resource == "fillrect") return "the fill engine";
    if (resource == "zchip" || resource == "tiny3d") return "the chip";
    if (resource == "color_memory") return "the colour memory";
    std::string text = "the " + resource;
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

std::string run_verdict(const run_record& record) {
    const load_ranking ranking = run_ranking(record);
    std::string text = limit_text(ranking, record.simulated);
    const std::optional<cpu_usage> cpu = get_cpu_usage(record);
    if (cpu && cpu->memory_share > 0.05)
        text += std::format(" The CPU's traffic occupies the shared memory {} of the time.",
                            percent_text(cpu->memory_share));
    return text;
}

std::string frame_verdict(const run_record& record, std::size_t frame) {
    return limit_text(frame_ranking(record, frame), record.frames[frame].time);
}

std::string draw_verdict(const draw_record& draw) {
    const load_ranking ranking = draw_ranking(draw);
    if (ranking.empty()) return "It took no time.";
    std::string text =
        std::format("Limited by {}, for {}.", resource_text(ranking[0].resource), time_text(ranking[0].time));
    if (ranking.size() > 1 && ranking[1].time > 0) {
        text += std::format(" Next is {}, for {}.", resource_text(ranking[1].resource),
                            time_text(ranking[1].time));
    }
    return text;
}

}  // namespace rastersim
