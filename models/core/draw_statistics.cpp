#include "models/core/draw_statistics.h"

#include <algorithm>
#include <stdexcept>

namespace rastersim {
namespace {

constexpr std::size_t draws_kept = 50;

}  // namespace

std::size_t draw_statistics::find_resource(const std::string& name) {
    const auto found = std::find(resources_.begin(), resources_.end(), name);
    if (found != resources_.end()) return found - resources_.begin();
    if (resources_.size() == entry().loads.size())
        throw std::length_error("draw statistics: more resources than entry::loads holds");
    resources_.push_back(name);
    return resources_.size() - 1;
}

void draw_statistics::open_next(std::uint64_t frame) {
    if (opened_ - retired_ == max_open_draws) retire_oldest();
    if (opened_ - retired_ > ring_mask_) {
        // In two copies of the ring, every entry is at its new index.
        open_.resize(2 * open_.size());
        std::copy_n(open_.begin(), ring_mask_ + 1,
                    open_.begin() + static_cast<std::ptrdiff_t>(ring_mask_ + 1));
        ring_mask_ = open_.size() - 1;
    }
    at(opened_) = {opened_, frame};
    ++opened_;
}

void draw_statistics::retire_oldest() {
    const entry& oldest = at(retired_);
    if (costliest_.size() < draws_kept || oldest < costliest_.back()) {
        costliest_.insert(std::upper_bound(costliest_.begin(), costliest_.end(), oldest), oldest);
        if (costliest_.size() > draws_kept) costliest_.pop_back();
    }
    ++retired_;
}

void draw_statistics::end_frame(std::uint64_t frame, bool is_skipped) {
    while (retired_ < opened_ && at(retired_).frame <= frame) retire_oldest();
    if (is_skipped) {
        costliest_.clear();
        skipped_draws_ = retired_;
    }
    costliest_at_frame_end_ = costliest_;
    retired_at_frame_end_ = retired_;
}

void draw_statistics::report(run_record& record) const {
    record.draws = retired_at_frame_end_ - skipped_draws_;
    for (const entry& draw : costliest_at_frame_end_) {
        draw_record& reported = record.costliest_draws.emplace_back(draw_record{draw.number, draw.frame, {}});
        for (std::size_t i = 0; i < resources_.size(); ++i) {
            if (draw.loads[i] > 0) reported.load[resources_[i]] = draw.loads[i];
        }
    }
}

}  // namespace rastersim
