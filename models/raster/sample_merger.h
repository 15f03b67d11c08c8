#pragma once

#include "models/graphics/traversal/sample_pattern.h"
#include "models/raster/traffic_plan.h"

namespace rastersim {

/// The samples of a span on their way from memory and back.
struct sampled_span {
    sample_masks masks{};  ///< those that are still alive
    row_part pixels{};
    ps pixel_time = 0;  ///< of the iterator, for one pass through the sample units
    std::array<burst, max_samples> depth;
    std::array<std::array<burst, max_samples>, 2> color;
};

/// The depth, stencil and colour units of a multisampled window. Each sample of a span is a burst of its own.
class sample_merger {
public:
    explicit sample_merger(raster_datapath& path) : path_(path) {}

    /// `plan` must stay as it is until the next call.
    void select(const fragment_plan& plan, const traffic_plan& traffic);
    const traffic_plan& get_traffic() const { return traffic_; }

    /// Starts the reads of the samples that are covered.
    void fetch(sampled_span& samples);
    /// Drops the samples that fail the stencil or depth test, and stores what changes. Returns the pixels
    /// with a sample that passed the stencil test. It replaces the depths of `fragments`.
    pixel_mask test_depth(sampled_span& samples, iterated_span& fragments, const primitive& shape);
    /// Gives each live sample its fragment's colour.
    void write_colors(sampled_span& samples, const iterated_span& fragments);

private:
    void merge(std::size_t target_index, const iterated_span& fragments, pixel_mask live, const byte* old,
               byte* merged);
    void store(plane_memory& memory, burst& target, const byte* merged, int row, pixel_mask changed,
               bool is_fetched, const access_attributes& attributes);

    raster_datapath& path_;
    const fragment_plan* plan_ = nullptr;
    traffic_plan traffic_;
    std::array<rectangle*, 2> unresolved_{};
    std::array<byte, max_span_pixels * 4 + vector_slack_bytes> intermediate_{};
};

}  // namespace rastersim
