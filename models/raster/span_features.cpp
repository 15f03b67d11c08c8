// The steps of a span pipeline that only some features take.
#include <algorithm>
#include <cmath>

#include "models/graphics/traversal/scan.h"
#include "models/raster/span_pipeline.h"

namespace rastersim {

void span_pipeline::start_with_features(const slot& next) {
    const traffic_plan& accesses = plan_.sample_count > 1 ? sample_merger_.get_traffic() : traffic_;
    if (traffic_.read_stall > 0) {
        memory_port& port = accesses.reads_depth ? path_.depth_port : path_.color_port;
        port.stall_until(owner_->work_end() + traffic_.read_stall);
    }
    owner_->start_work(next.work);
    if (traffic_.read_stall > 0 && !empty()) {
        const auto await_reads = [&](memory_port& port) {
            port.stall_until(port.get_completion_time(port.get_last_ticket()) + traffic_.read_stall);
        };
        // The previous span's data pass the memory interface again, even if none of its pixels survives.
        if (accesses.reads_depth) await_reads(path_.depth_port);
        if (accesses.reads_color[0]) await_reads(path_.color_port);
    }
    if (!traced_) return;
    x_probe_.set(owner_->now(), next.pixels.x);
    y_probe_.set(owner_->now(), next.pixels.y);
    length_probe_.set(owner_->now(), next.pixels.count);
}

void span_pipeline::fetch_with_features(slot& next) {
    if (traffic_.masks) keep(next, get_unmasked_pixels(next.pixels), failed_mask_);
    if (plan_.tests_clip_id) {
        next.clip_ids.aim(plan_.clip_id_planes.buffer, path_.locate(next.pixels));
        path_.color.fetch(next.clip_ids, plane_memory::plain_read);
    }
    if (plan_.sample_count > 1) fetch_samples(next);
    path_.run_background_work();
}

void span_pipeline::test_before_depth(slot& next) {
    if (plan_.tests_clip_id) test_clip_id(next);
    if (plan_.sample_count > 1) return retire_samples(next);
    if (!plan_.tests_alpha || next.live == 0) return;
    if (!next.shaded) shade(next);
    if (traffic_.textures) path_.texture_port.stall_until(next.texels_arrive);
    keep(next, path_.kernels.test_alpha(state_->color, next.colors, next.pixels.count), failed_alpha_);
}

/// Derives the count from the others, once for each state instead of each span.
void span_pipeline::count_shaded_fragments() {
    const std::uint64_t unmasked = fragments_.value() - hierarchical_rejects_.value() - failed_mask_.value();
    const std::uint64_t added_unmasked = unmasked - std::exchange(counted_unmasked_, unmasked);
    const std::uint64_t added_written = written_.value() - std::exchange(counted_written_, written_.value());
    if (traffic_.shades == traffic_plan::shading_point::before_depth_test) shaded_ += added_unmasked;
    if (traffic_.shades == traffic_plan::shading_point::after_depth_test) shaded_ += added_written;
    const std::uint64_t added_samples =
        written_samples_.value() - std::exchange(counted_written_samples_, written_samples_.value());
    if (!feature(query_.id != 0)) return;
    // A tile may be drawn after the query has begun again.
    if (query_result& result = queries_[query_.id]; result.generation == query_.generation)
        result.fragment_count += plan_.sample_count > 1 ? added_samples : added_written;
}

/// Takes the segments that lie behind all that is stored off both ends of the span, and returns their number.
int span_pipeline::reject_hidden(span& pixels, row_part& part) {
    return feature(plan_.sample_count > 1) ? reject_hidden_segments<true>(pixels, part)
                                           : reject_hidden_segments<false>(pixels, part);
}

template <bool HasSamples>
int span_pipeline::reject_hidden_segments(span& pixels, row_part& part) {
    const inverted_depth_field& field = plan_.depth.inverted_depth;
    const int sample_count = HasSamples ? plan_.sample_count : 1;
    std::array<std::array<word, 5>, HasSamples ? max_samples : 1> farthest;
    for (int sample = 0; sample < sample_count; ++sample) {
        const int row = HasSamples ? plan_.depth.buffer.get_sample_row(part.row, sample) : part.row;
        farthest[sample] = path_.segments.get_bounds({part.x, row, part.count});
    }
    const int first_segment = part.x / segment_pixels;
    const auto hidden = [&](int from, int count) __attribute__((always_inline)) {
        for (int sample = 0; sample < sample_count; ++sample) {
            const plane z = HasSamples && plan_.multisamples
                                ? get_sample_plane(shape_->z, sample_count, sample)
                                : shape_->z;
            const float nearest = std::min(value_at(z, *shape_, pixels.x + from, pixels.y),
                                           value_at(z, *shape_, pixels.x + from + count - 1, pixels.y));
            if (field.from_depth(nearest, shape_->depth_offset) + (plan_.depth.function == GL_LEQUAL) >
                field.of(farthest[sample][(part.x + from) / segment_pixels - first_segment]))
                return false;
        }
        return true;
    };
    int segments = 0;
    const auto drop = [&](int from, int count) __attribute__((always_inline)) {
        if (count == 0 || !hidden(from, count)) return false;
        path_.heat.add(part.x + from, part.row, count, 1, 0);
        hierarchical_rejects_ += count;
        failed_depth_ += count;
        ++segments;
        pixels.count = part.count -= count;
        pixels.x += from == 0 ? count : 0;
        part.x += from == 0 ? count : 0;
        return true;
    };
    while (drop(0, std::min(part.count, segment_pixels - part.x % segment_pixels))) continue;
    for (int last = 0; (last = (part.x + part.count - 1) % segment_pixels + 1) < part.count;) {
        if (!drop(part.count - last, last)) break;
    }
    return segments;
}

pixel_mask span_pipeline::get_unmasked_pixels(const span& pixels) const {
    pixel_mask kept = ~pixel_mask{0};
    if (state_->enabled.polygon_stipple && shape_->kind == primitive_kind::triangle) {
        const pixel_mask gaps = state_->stipple_gaps[pixels.y % 32] * 0x1'0000'0001U;
        kept = ~((gaps >> pixels.x % 32 & 0xffff'ffff) * 0x1'0000'0001U);
    }
    if (plan_.hole.empty()) return kept;
    const rectangle cut = plan_.hole & rectangle::sized(pixels.x, pixels.y, pixels.count, 1);
    return cut.empty() ? kept : kept & ~(first_pixels(cut.width()) << (cut.left - pixels.x));
}

void span_pipeline::load_row(slot& next, const pixel_row& row) const {
    const int skipped = next.pixels.x - row.x;
    const int count = next.pixels.count;
    auto& channels = next.colors.channel;
    if (row.colors == nullptr) {
        for (int c = 0; c < 4; ++c) std::fill_n(channels[c], count, shape_->color[c].at_origin);
    } else if (plan_.indexed) {
        for (int i = 0; i < count; ++i) channels[0][i] = static_cast<float>(row.colors[skipped + i] & 0xffff);
    } else {
        split_channels(row.colors + skipped, count, next.colors);
    }
    if (row.depths != nullptr) {
        for (int i = 0; i < count; ++i)
            next.inverted_depth[i] = plan_.depth.inverted_depth.from_fraction(row.depths[skipped + i]);
    }
    if (row.stencils != nullptr) std::copy_n(row.stencils + skipped, count, next.stencils.data());
}

/// The pixels whose colours something may read. If their depths have arrived, those that will fail the test
/// are left out, although the hardware shades them.
inline pixel_mask span_pipeline::get_colored_pixels(slot& next) const {
    if (!traffic_.computes_alpha) return 0;
    if (!traffic_.textures_at_issue || !traffic_.predicts_depth_test || path_.depth_port.is_deferring())
        return next.live;
    return next.live &
           traffic_.test_nearer(plan_.depth, next, next.depth.fetched.data(), next.depth.merged.data());
}

void span_pipeline::shade(slot& next) {
    const extended_primitive& shape = get_primitive(next);
    next.shaded = true;

    if (traffic_.textures) {
        next.texels_arrive =
            textures_.shade(shape, next.pixels, next.live, get_colored_pixels(next), next.colors);
        const ps duration = textures_.get_filter_time(next.pixel_time, path_.config.pixels_per_clock);
        if (duration > next.pixel_time)
            path_.spend(pixel_time_, duration - std::exchange(next.pixel_time, duration));
    }
    if (!traffic_.computes_alpha) return;
    if (plan_.fogs) path_.kernels.fog(state_->fog, plan_.indexed, shape, next.pixels, next.colors);
    if (traffic_.images || feature(plan_.multisamples)) return;
    if (shape.kind == primitive_kind::triangle && state_->enabled.polygon_smooth) smooth_edges(next, 0);
    if (shape.kind == primitive_kind::line && state_->enabled.line_smooth)
        smooth_edges(next, state_->line.width);
    if (shape.kind == primitive_kind::point && state_->enabled.point_smooth && !is_sprite(shape))
        smooth_edges(next, get_point_size(shape, state_->point_size));
}

void span_pipeline::smooth_edges(slot& next, float size) const {
    std::array<float, max_span_pixels> shares;
    coverage(get_primitive(next), size, next.pixels, shares.data());
    for (int i = 0; i < next.pixels.count; ++i) {
        if (!plan_.indexed) {
            next.colors.channel[3][i] *= shares[i];
            continue;
        }
        // Coverage replaces the low four bits, which choose from a ramp in the colour map.
        float& index = next.colors.channel[0][i];
        index = 16 * std::floor((index + 0.5F) / 16) + 15 * shares[i];
    }
}

void span_pipeline::test_clip_id(slot& next) {
    const byte* const ids = path_.color.await(next.clip_ids);
    pixel_mask passed = 0;
    for (int i = 0; i < next.pixels.count; ++i) {
        passed |= pixel_mask{plan_.clip_id_planes.channels[0].of(ids[i]) == plan_.clip_id} << i;
    }
    keep(next, passed, failed_clip_id_);
}

}  // namespace rastersim
