#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/core/component.h"
#include "models/core/run_recorder.h"

namespace rastersim {

/// Selects one of a board's performance counters. They change only when a frame ends: between frame ends each
/// block has counted up to its own local time, so no value would belong to the reader's.
class counter_latch {
public:
    explicit counter_latch(const run_recorder& recorder) : recorder_(recorder) {}

    word get_count() { return static_cast<word>(get_samples().size()); }
    /// False, with no effect, if `index` is not below the count.
    bool select(word index) {
        if (index >= get_count()) return false;
        index_ = index;
        selected_ = samples_[index];
        return true;
    }
    word get_index() const { return index_; }
    const std::string& get_name() const { return selected_.first; }
    const counter_sample& get_sample() const { return selected_.second; }

private:
    using named_sample = std::pair<std::string, counter_sample>;

    const std::vector<named_sample>& get_samples() {
        if (std::exchange(sampled_frame_count_, recorder_.get_frame_count()) != recorder_.get_frame_count())
            samples_.assign_range(recorder_.get_samples());
        return samples_;
    }

    const run_recorder& recorder_;
    std::size_t sampled_frame_count_ = ~std::size_t{0};
    std::vector<named_sample> samples_;
    word index_ = 0;
    named_sample selected_;
};

}  // namespace rastersim
