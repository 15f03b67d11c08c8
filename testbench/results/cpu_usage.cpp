#include "testbench/results/cpu_usage.h"

#include "testbench/results/metrics.h"

namespace rastersim {

std::optional<cpu_usage> get_cpu_usage(const run_record& record) {
    const std::string prefix = "shared_memory.cpu.";
    const auto histogram = record.distributions.find(prefix + "latency");
    if (histogram == record.distributions.end()) return std::nullopt;
    const std::vector<std::uint64_t>& bins = histogram->second.bins;
    // A memory that reorders counts an access before it knows its latency.
    const std::uint64_t completed_count = std::ranges::fold_left(bins, std::uint64_t{0}, std::plus());
    std::size_t bin_count = 0;
    for (std::uint64_t count = 0; 100 * count < 99 * completed_count;) count += bins[bin_count++];
    return cpu_usage{per_second(record, get_total(record, prefix + "useful_bytes")),
                     get_total(record, prefix + "latency_ps") / std::max<std::uint64_t>(completed_count, 1),
                     bin_count * histogram->second.bin_width,
                     std::min(1.0, ratio(get_total(record, prefix + "busy_ps"), record.simulated))};
}

}  // namespace rastersim
