#include "models/core/run_record.h"

#include <algorithm>
#include <format>
#include <functional>

namespace rastersim {
namespace {

/// A series of zeros changes nothing, so most series go on sharing the list that counted them.
template <class Merge>
void merge_series(frame_series& into, const frame_series& other, Merge merge) {
    if (other.total == 0) return into.frames.resize(other.frames.size());
    const auto merged = [&](std::size_t frame) { return merge(into.frames[frame], other.frames[frame]); };
    into.frames = into.total == 0 ? other.frames : count_list::of(other.frames.size(), merged);
    into.total = merge(into.total, other.total);
}

}  // namespace

void frame_series::operator+=(const frame_series& more) {
    merge_series(*this, more, std::plus<>());
}

void frame_series::raise_to(const frame_series& other) {
    merge_series(*this, other, [](std::uint64_t a, std::uint64_t b) { return std::max(a, b); });
}

void frame_series::set_total(std::uint64_t requested) {
    std::uint64_t left = total = requested;
    frames = count_list::of(frames.size(), [&](std::size_t frame) {
        const std::uint64_t count = frame + 1 == frames.size() ? left : std::min(frames[frame], left);
        left -= count;
        return count;
    });
}

void frame_list::push_back(const frame_record& frame) {
    times_.push_back(frame.time);
    crcs_.push_back(frame.crc32);
}

void diagnose_display_underflow(run_record& record) {
    const auto get_total = [&](const char* key) {
        const auto found = record.counters.find(key);
        return found != record.counters.end() ? found->second.total : 0;
    };
    const std::uint64_t lost = get_total("display.underflow_pixels");
    if (lost == 0) return;
    const std::uint64_t scanned = std::max(lost, get_total("display.pixels"));
    record.diagnostics.add(
        {"display_underflow",
         std::format(
             "The display did not get {} of {} pixels ({:.3g}%) from memory in time. It needs more memory "
             "bandwidth, a higher arbitration priority or a larger display.fifo_pixels.",
             lost, scanned, 100.0 * static_cast<double>(lost) / static_cast<double>(scanned))});
}

}  // namespace rastersim
