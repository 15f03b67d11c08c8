#include "testbench/results/warm_up.h"

#include <cmath>
#include <format>

#include "testbench/results/metrics.h"
#include "testbench/results/text.h"

namespace rastersim {
namespace {

constexpr double min_distinct_ratio = 1.5;
constexpr double min_rate_distortion = 1.1;
constexpr double min_explained_variance = 0.5;

/// The length of the prefix that best splits the logarithms of the frame times into two levels, or 0 if no
/// split explains most of their variance.
std::size_t find_change_point(const count_list& times) {
    const auto get_level = [&](std::size_t frame) { return std::log1p(static_cast<double>(times[frame])); };
    const auto count = static_cast<double>(times.size());
    double mean = 0;
    for (std::size_t i = 0; i < times.size(); ++i) mean += get_level(i) / count;
    double variance = 0;
    for (std::size_t i = 0; i < times.size(); ++i) variance += std::pow(get_level(i) - mean, 2);

    std::size_t best_length = 0;
    double best_variance = min_explained_variance * variance;
    double prefix_sum = 0;
    for (std::size_t length = 1; length + 2 <= times.size(); ++length) {
        prefix_sum += get_level(length - 1) - mean;
        const auto prefix_count = static_cast<double>(length);
        const double explained = prefix_sum * prefix_sum * count / (prefix_count * (count - prefix_count));
        if (explained > best_variance) std::tie(best_length, best_variance) = std::pair(length, explained);
    }
    return best_length;
}

struct split_means {
    double prefix = 0;
    double rest = 0;

    split_means(const count_list& counts, std::size_t length) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            (i < length ? prefix : rest) += ratio(counts[i], i < length ? length : counts.size() - length);
        }
    }
};

bool differ(double a, double b, double min_ratio) {
    return std::max(a, b) > min_ratio * std::min(a, b);
}

}  // namespace

void check_warm_up(run_record& record, std::size_t skipped_frames) {
    const std::size_t length = find_change_point(record.frames.times());
    if (length == 0) return;
    const split_means time(record.frames.times(), length);
    const double mean_time = ratio(record.simulated, record.frames.size());
    if (!differ(time.prefix, time.rest, min_distinct_ratio) ||
        !differ(mean_time, time.rest, min_rate_distortion))
        return;
    // A generator's first frame draws the same as the others, and only lacks their clear.
    const auto work_differs = [&](const char* name) {
        const auto counter = record.counters.find(name);
        if (counter == record.counters.end()) return true;
        const split_means work(counter->second.frames, length);
        return differ(work.prefix, work.rest, min_distinct_ratio);
    };
    if (length == 1 && time.prefix < time.rest && !work_differs("raster.fragments") &&
        !work_differs("geometry.primitives_in"))
        return;
    record.diagnostics.add(
        {"early_frames_differ",
         std::format("The early frames are unlike the rest: {} at {}, then {} at {}. --skip-frames {} leaves "
                     "them out.",
                     count_text(length, "frame"), rate_text(ps_per_second / time.prefix, "frames"),
                     record.frames.size() - length, rate_text(ps_per_second / time.rest, "frames"),
                     skipped_frames + length),
         false});
}

}  // namespace rastersim
