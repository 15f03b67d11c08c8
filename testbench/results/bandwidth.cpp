#include "testbench/results/bandwidth.h"

#include <algorithm>
#include <ranges>

#include "testbench/results/metrics.h"

namespace rastersim {
namespace {

traffic get_traffic(const run_record& record, const std::string& prefix, const std::string& name) {
    const auto get_count = [&](const char* counter) { return get_total(record, prefix + name + counter); };
    const std::uint64_t bytes_read = get_count(".bytes_read");
    const std::uint64_t bytes_written = get_count(".bytes_written");
    traffic result{.name = name,
                   .serial_bytes = std::min(bytes_read, get_count(".serial_bytes")),
                   .block_bytes = std::min(bytes_written, get_count(".block_bytes")),
                   .accesses = get_count(".accesses"),
                   .page_hits = get_count(".page_hits"),
                   .page_misses = get_count(".page_misses"),
                   .latency = get_count(".latency_ps")};
    result.bytes_read = bytes_read - result.serial_bytes;
    result.bytes_written = bytes_written - result.block_bytes;
    result.useful_bytes = ratio(get_count(".useful_bytes"), bytes_read + bytes_written) *
                          static_cast<double>(result.get_moved_bytes());
    return result;
}

std::vector<traffic> get_clients(const run_record& record, const std::string& memory) {
    constexpr std::string_view suffix = ".useful_bytes";
    const std::string prefix = memory + ".";
    std::vector<traffic> clients;
    for (const std::string& key : record.counters | std::views::keys) {
        if (key.size() <= prefix.size() + suffix.size()) continue;
        if (!key.starts_with(prefix) || !key.ends_with(suffix)) continue;
        const std::string name = key.substr(prefix.size(), key.size() - prefix.size() - suffix.size());
        clients.push_back(get_traffic(record, prefix, name));
    }
    return clients;
}

}  // namespace

double memory_usage::get_rate(std::uint64_t bytes) const {
    return ratio(bytes, to_seconds(duration));
}

std::vector<memory_usage> get_memory_usage(const run_record& record) {
    constexpr std::string_view suffix = ".peak_bytes_per_second";
    std::vector<memory_usage> memories;
    for (const auto& [key, peak] : record.ratings) {
        if (!key.ends_with(suffix)) continue;
        const std::string name = key.substr(0, key.size() - suffix.size());
        if (!record.counters.contains(name + ".bytes_read") &&
            !record.counters.contains(name + ".bytes_written"))
            continue;
        memory_usage memory{get_traffic(record, "", name), peak, get_clients(record, name)};
        memory.useful_bytes = memory.clients.empty() ? static_cast<double>(memory.get_moved_bytes()) : 0;
        for (const traffic& client : memory.clients) memory.useful_bytes += client.useful_bytes;
        if (const auto load = record.loads.find(name); load != record.loads.end())
            memory.busy = load->second.total;
        memory.duration = std::max(record.simulated, memory.busy);
        memories.push_back(std::move(memory));
    }
    return memories;
}

bandwidth_timeline get_bandwidth_timeline(const run_record& record, const memory_usage& memory) {
    constexpr ps max_intervals = 128;
    std::vector<const distribution_record*> sources;
    bandwidth_timeline timeline{.interval = 1, .client_rates = {}};
    for (const traffic& client : memory.clients) {
        const auto found = record.distributions.find(memory.name + "." + client.name + ".bytes_over_time");
        if (found == record.distributions.end()) return {};
        sources.push_back(&found->second);
        timeline.interval = std::max(timeline.interval, found->second.bin_width);
    }
    while (record.simulated / timeline.interval > max_intervals) timeline.interval *= 2;
    const std::size_t interval_count = record.simulated / timeline.interval;
    for (const distribution_record* source : sources) {
        std::vector<double>& rates = timeline.client_rates.emplace_back(interval_count + 1);
        for (std::size_t bin = 0; bin < source->bins.size(); ++bin) {
            const std::size_t index =
                std::min<std::size_t>(bin * source->bin_width / timeline.interval, interval_count);
            rates[index] += ratio(source->bins[bin], to_seconds(timeline.interval));
        }
    }
    // An access is recorded where it starts. What exceeds the peak there moves in the following intervals.
    for (std::size_t index = 0; index < interval_count; ++index) {
        double total_rate = 0;
        for (const std::vector<double>& rates : timeline.client_rates) total_rate += rates[index];
        const double excess_share =
            std::max(0.0, ratio(total_rate - memory.peak_bytes_per_second, total_rate));
        for (std::vector<double>& rates : timeline.client_rates) {
            rates[index + 1] += rates[index] * excess_share;
            rates[index] *= 1 - excess_share;
        }
    }
    for (std::vector<double>& rates : timeline.client_rates) rates.pop_back();  // the incomplete interval
    return timeline;
}

}  // namespace rastersim
