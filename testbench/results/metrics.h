#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/core/run_record.h"

namespace rastersim {

/// A counter's total, or 0 on a machine that has no such counter.
std::uint64_t get_total(const run_record& record, const std::string& counter);
double get_rating(const run_record& record, const std::string& name);

/// 0 where the divisor is.
template <class Part, class Whole>
double ratio(Part part, Whole total) {
    return total == 0 ? 0 : static_cast<double>(part) / static_cast<double>(total);
}

inline double per_second(const run_record& record, std::uint64_t amount) {
    return ratio(amount, to_seconds(record.simulated));
}

/// Nearest-rank percentiles.
struct frame_times {
    ps median = 0;
    ps p95 = 0;
    ps p99 = 0;
    ps slowest = 0;
};
frame_times get_frame_times(const run_record& record);

/// Stage names in the order in which work passes them. A pipeline's sequencer, display and CPU traffic are
/// left out, because their states say nothing of how fast it draws.
std::vector<std::string> stages_in_order(const run_record& record);

struct metric {
    std::string name;
    double value = 0;
};

/// The rates and shares that sweeps, requirements and comparisons go by: "fps", "pixels_per_second", ...
/// A machine has those that its counters support.
std::vector<metric> get_metrics(const run_record& record);

/// Whether a design gains from more of a metric, rating or counter: true for throughput, capability and
/// avoided work, such as cache hits; false for time, load, traffic, misses and cost.
bool is_higher_better(std::string_view name);

}  // namespace rastersim
