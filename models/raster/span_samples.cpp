// The steps of a span pipeline in a multisampled window. A fragment is shaded once, and fails a test when its
// last sample does.
#include <algorithm>
#include <bit>

#include "models/raster/span_pipeline.h"

namespace rastersim {
namespace {

/// Keeps the samples that a coverage of `get_share(i)` includes in pixel i, or else the others.
template <class GetShare>
void apply_coverage(sample_masks& masks, int sample_count, const span& pixels, bool is_inverted,
                    GetShare get_share) {
    for (int sample = 0; sample < sample_count; ++sample) {
        pixel_mask included = 0;
        for (int i = 0; i < pixels.count; ++i)
            included |=
                pixel_mask{includes_sample(get_share(i), sample_count, sample, pixels.x + i, pixels.y)} << i;
        masks[sample] &= is_inverted ? ~included : included;
    }
}

int count_samples(const sample_masks& masks) {
    int count = 0;
    for (const pixel_mask mask : masks) count += count_set_bits(mask);
    return count;
}

}  // namespace

void span_pipeline::select_samples() {
    sampled_spans_.resize(slots_.size());
    sample_merger_.select(plan_, traffic_);
    traffic_.remove_buffer_accesses(plan_, path_);
    has_fetch_features_ = has_tests_before_depth_ = true;
}

void span_pipeline::fetch_samples(slot& next) {
    sampled_span& samples = get_samples(next);
    samples.pixels = path_.locate(next.pixels);
    samples.pixel_time = next.pixel_time;
    if (traffic_.pass == fragment_pass::shading) {
        samples.masks = visible_samples_[next_visible_index_++];
        return sample_merger_.fetch(samples);
    }
    samples.masks = {};
    if (plan_.multisamples && !traffic_.images)
        samples.masks = sample_scanner_.get_masks(next.pixels);
    else
        std::fill_n(samples.masks.begin(), plan_.sample_count, next.full_mask);
    if (plan_.multisamples && state_->enabled.sample_coverage) {
        apply_coverage(samples.masks, plan_.sample_count, next.pixels, state_->coverage.is_inverted,
                       [this](int) { return state_->coverage.value; });
    }
    for (pixel_mask& mask : samples.masks) mask &= next.live;
    keep(next, get_covered_pixels(samples.masks), failed_mask_);
    samples_ += count_samples(samples.masks);
    sample_merger_.fetch(samples);
}

/// Completes the fragments' colours, and applies what their alpha does to the samples.
void span_pipeline::shade_samples(slot& next) {
    if (!next.shaded) shade(next);
    if (traffic_.textures) path_.texture_port.stall_until(next.texels_arrive);
    if (!plan_.multisamples || plan_.indexed) return;
    float* const alphas = next.colors.channel[3];
    if (state_->enabled.alpha_to_coverage) {
        sample_masks& masks = get_samples(next).masks;
        apply_coverage(masks, plan_.sample_count, next.pixels, false, [&](int i) { return alphas[i]; });
        keep(next, get_covered_pixels(masks), failed_alpha_);
    }
    if (state_->enabled.alpha_to_one) std::fill_n(alphas, next.pixels.count, 1.0F);
}

/// Takes the place of all that follows the clipping-ID test, and leaves no fragment alive.
void span_pipeline::retire_samples(slot& next) {
    sampled_span& samples = get_samples(next);
    if (plan_.tests_alpha && next.live != 0) {
        shade_samples(next);
        if (state_->enabled.alpha_test)
            keep(next, path_.kernels.test_alpha(state_->color, next.colors, next.pixels.count),
                 failed_alpha_);
    }
    for (pixel_mask& mask : samples.masks) mask &= next.live;
    if (plan_.depth.active) {
        const pixel_mask passed_stencil = sample_merger_.test_depth(samples, next, get_primitive(next));
        const pixel_mask passed = get_covered_pixels(samples.masks);
        if (traffic_.textures && !next.shaded) early_rejects_ += count_set_bits(next.live & ~passed);
        keep(next, passed_stencil, failed_stencil_);
        keep(next, passed, failed_depth_);
    }

    written_ += count_set_bits(next.live);
    if (traffic_.pass != fragment_pass::shading) written_samples_ += count_samples(samples.masks);
    if (traffic_.pass == fragment_pass::visibility) {
        log_samples(next);
    } else if (next.live != 0 && !plan_.colors.empty()) {
        if (!plan_.tests_alpha) shade_samples(next);
        if (plan_.colors[0].needs_old_color()) blended_ += count_set_bits(next.live);
        sample_merger_.write_colors(samples, next);
    }
    next.live = 0;

    // The passes through the sample units overlap the texture filter.
    const ps duration = samples.pixel_time * path_.config.count_sample_passes(plan_.sample_count);
    if (duration > next.pixel_time) path_.spend(pixel_time_, duration - next.pixel_time);
}

/// The log has a row for each sample.
void span_pipeline::log_samples(slot& next) {
    const auto [x, y, count] = next.pixels;
    for (int sample = 0; sample < plan_.sample_count; ++sample) {
        if (const pixel_mask mask = get_samples(next).masks[sample]; mask != 0) {
            visibility_log_->add(get_primitive(next), next.primitive_number,
                                 {x, y * plan_.sample_count + sample, count}, mask);
        }
    }
}

void span_pipeline::draw_samples(std::span<const visible_span> visible) {
    visible_fragments_.clear();
    visible_samples_.clear();
    next_visible_index_ = 0;
    // The samples of a span were logged one after the other, and are joined again.
    while (!visible.empty()) {
        const int y = visible[0].pixels.y / plan_.sample_count;
        int left = visible[0].pixels.x;
        int right = left + visible[0].pixels.count;
        std::size_t count = 1;
        for (; count < visible.size(); ++count) {
            const span& added = visible[count].pixels;
            const int new_left = std::min(left, added.x);
            const int new_right = std::max(right, added.x + added.count);
            if (added.y <= visible[count - 1].pixels.y || added.y / plan_.sample_count != y ||
                new_right - new_left > max_span_pixels)
                break;
            left = new_left;
            right = new_right;
        }
        sample_masks& masks = visible_samples_.emplace_back();
        for (const visible_span& entry : visible.first(count))
            masks[entry.pixels.y % plan_.sample_count] = entry.mask << (entry.pixels.x - left);
        visible_fragments_.push_back({{left, y, right - left}, get_covered_pixels(masks), 0});
        visible = visible.subspan(count);
    }
    draw(visible_fragments_);
}

}  // namespace rastersim
