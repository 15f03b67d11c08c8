#include "models/core/occupancy.h"

#include <algorithm>
#include <utility>

#include "models/core/component.h"
#include "models/core/run_recorder.h"

namespace rastersim {
namespace {

std::string get_sibling_name(const sc_core::sc_object& object, const std::string& basename) {
    const sc_core::sc_object* parent = object.get_parent_object();
    return parent == nullptr ? basename : parent->name() + ("." + basename);
}

}  // namespace

occupancy::occupancy(component* owner, const std::string& stage, const std::string& name, word capacity,
                     const char* unit)
    : record_{unit, capacity, 0, std::vector<ps>(std::size_t{capacity} + 1)},
      at_frame_end_(record_),
      key_(stage + "." + name),
      level_probe_(get_sibling_name(*owner, stage), name + "_level", 32) {
    owner->get_recorder().add(this);
}

const occupancy::stamp* occupancy::stamp_log::terminated() {
    end_->time = never;
    return byte_budget_.data();
}

void occupancy::stamp_log::drop_before(const stamp* kept) {
    if (kept != byte_budget_.data())
        end_ = std::copy(kept, static_cast<const stamp*>(end_), byte_budget_.data());
}

void occupancy::stamp_log::grow() {
    const std::ptrdiff_t used = end_ - byte_budget_.data();
    byte_budget_.resize(2 * byte_budget_.size());
    end_ = byte_budget_.data() + used;
    last_ = &byte_budget_.back();
}

template <bool Traced>
void occupancy::merge(ps time) {
    const stamp* in = pushes_.terminated();
    const stamp* out = pops_.terminated();
    // In locals, which the stores to the histogram cannot alias.
    ps* const time_at_level = record_.time_at_level.data();
    const std::uint64_t top = record_.capacity;
    std::uint64_t level = level_;
    std::uint64_t pushed = 0;
    ps from = merged_until_;
    const auto change = [&](ps at, std::uint64_t by) __attribute__((always_inline)) {
        time_at_level[std::min(level, top)] += at - std::exchange(from, at);
        level += by;
        if (Traced && at < time) level_probe_.set(at, level);
    };
    for (;; ++in) {
        const ps next = std::min(in->time, time);
        for (; out->time < next; ++out) change(out->time, -out->weight);
        if (next == time) break;
        change(next, in->weight);
        pushed += in->weight;
    }
    change(time, 0);
    merged_until_ = time;
    level_ = level;
    record_.pushed += pushed;
    pushes_.drop_before(in);
    pops_.drop_before(out);
}

void occupancy::merge_before(ps time) {
    level_probe_.recording() ? merge<true>(time) : merge<false>(time);
}

void occupancy::end_frame(ps time, bool is_skipped) {
    merge_before(time);
    if (is_skipped) {
        record_.pushed = 0;
        std::ranges::fill(record_.time_at_level, 0);
    }
    at_frame_end_ = record_;
}

}  // namespace rastersim
