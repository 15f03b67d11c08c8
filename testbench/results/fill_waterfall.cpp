#include "testbench/results/fill_waterfall.h"

#include <algorithm>

#include "testbench/results/bandwidth.h"
#include "testbench/results/metrics.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

struct stall_causes {
    double page_misses = 0;
    double refresh_and_display = 0;
    double host_traffic = 0;
};

/// Requests overlap, so no stall has a single cause. Refresh, scan-out and the host take their share of all
/// time, and page misses their share of the time that the client's own requests held the memory.
stall_causes apportion_stalls(const run_record& record, int engines) {
    stall_causes causes;
    for (const memory_usage& memory : get_memory_usage(record)) {
        const auto total = [&](const std::string& name) {
            return get_total(record, memory.name + "." + name);
        };
        const double taken =
            std::min(1.0, ratio(total("refresh_ps") + total("display.busy_ps"),
                                record.simulated * (memory.name == "shared_memory" ? 1 : engines)));
        const double host_share =
            std::min(1 - taken, ratio(total("cpu.busy_ps") + total("dma.busy_ps"), record.simulated));
        for (const traffic& client : memory.clients) {
            const auto stalled =
                static_cast<double>(get_total(record, "raster." + client.name + "_stall_ps"));
            const double missing =
                static_cast<double>(total("page_miss_ps")) * ratio(client.page_misses, memory.page_misses);
            causes.refresh_and_display += stalled * taken;
            causes.host_traffic += stalled * host_share;
            causes.page_misses += stalled * (1 - taken - host_share) *
                                  std::min(1.0, ratio(missing, total(client.name + ".busy_ps")));
        }
    }
    return causes;
}

}  // namespace

std::optional<fill_waterfall> get_fill_waterfall(const run_record& record) {
    const double peak = get_rating(record, "raster.peak_pixels_per_second");
    int engines = 0;
    std::array<double, 4> states{};
    for (const auto& [name, times] : record.stages) {
        if (!name.starts_with("raster")) continue;
        ++engines;
        for (std::size_t i = 0; i < states.size(); ++i) states[i] += static_cast<double>(times[i].total);
    }
    if (peak == 0 || engines == 0 || record.simulated == 0) return std::nullopt;

    const auto [busy, starved, blocked, memory] = states;
    const double rate_per_ps = ratio(peak, record.simulated * engines);
    const auto time = [&](const std::string& name) {
        return static_cast<double>(get_total(record, "raster." + name + "_ps"));
    };
    const auto rate = [&](const std::string& name) {
        return per_second(record, get_total(record, "raster." + name));
    };
    const double iterating = busy - time("setup") - time("span_overhead") - time("clear") - time("drain") -
                             time("transfer") - time("resolve");
    const stall_causes stalls = apportion_stalls(record, engines);
    const double drawing_stalls = memory - time("clear_stall") - time("resolve_stall");
    const double rate_per_stall = rate_per_ps * ratio(drawing_stalls, memory);
    const double written = rate("fragments_written");
    const double depth_rejects = rate("fragments_failed_depth");
    const double skipped = rate("hierarchical_z_rejects");
    // Deferred shading tests depth faster than the peak rate, which makes this negative.
    const double filtering = rate_per_ps * iterating - (rate("fragments") - skipped);
    return fill_waterfall{
        peak,
        {{"starved of work", rate_per_ps * starved},
         {"waiting for a swap or another engine", rate_per_ps * blocked},
         {"clears", rate_per_ps * (time("clear") + time("clear_stall"))},
         {"multisample resolves", rate_per_ps * (time("resolve") + time("resolve_stall"))},
         {"pixel transfers", rate_per_ps * time("transfer")},
         {"set-up", rate_per_ps * time("setup")},
         {"span overhead", rate_per_ps * time("span_overhead")},
         {"pipeline drains", rate_per_ps * time("drain")},
         {"filtering and part-filled clocks", std::max(filtering, 0.0)},
         {"hidden before shading", std::min(filtering, 0.0)},
         {"page misses", rate_per_stall * stalls.page_misses},
         {"refresh and display", rate_per_stall * stalls.refresh_and_display},
         {"CPU and DMA traffic", rate_per_stall * stalls.host_traffic},
         {"memory bandwidth and latency",
          rate_per_stall * (memory - stalls.page_misses - stalls.refresh_and_display - stalls.host_traffic)},
         {"skipped by hierarchical Z", -skipped},
         {"depth rejects", depth_rejects},
         {"other rejects", rate("fragments") - depth_rejects - written}},
        written};
}

}  // namespace rastersim
