#include "models/core/draw_meter.h"

#include <algorithm>
#include <utility>

namespace rastersim {

void draw_meter::add_load(std::size_t resource, const accumulator& time_in_use) {
    loads_.insert(std::ranges::find(loads_, resource, &metered_load::resource), {resource, &time_in_use, 0});
}

void draw_meter::switch_draw(draw_statistics& statistics, std::uint64_t frame, std::uint64_t draw,
                             bool is_partial) {
    draw_statistics::entry* const entry = draw_ != never ? statistics.find(draw_, frame) : nullptr;
    ps* total = nullptr;
    if (is_partial_ && entry != nullptr) {
        if (partial_totals_.size() > draw_statistics::max_open_draws) partial_totals_.clear();
        total = partial_totals_.try_emplace(draw_, loads_.size()).first->second.data();
    }
    std::size_t resource = 0;
    ps used = 0;
    for (metered_load& load : loads_) {
        if (std::exchange(resource, load.resource) != load.resource) used = 0;
        const ps value = load.time_in_use->value();
        const ps added = value - std::exchange(load.charged, value);
        used += total != nullptr ? * total++ += added : added;
        if (entry != nullptr) entry->charge(resource, used);
    }
    draw_ = draw;
    is_partial_ = is_partial;
}

}  // namespace rastersim
