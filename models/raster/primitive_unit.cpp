#include "models/raster/primitive_unit.h"

#include <cstring>

namespace rastersim {

primitive_unit::primitive_unit(raster_datapath& path, span_pipeline& spans, const texture_config& textures,
                               std::optional<traversal_port>& external_traversal)
    : path_(path), spans_(spans), external_traversal_(external_traversal) {
    if (path.config.setup_queue_entries == 0) setup_ = setup_timing(path.config, textures);
}

void primitive_unit::prepare(const fragment_state& state, const rectangle& area, int pixels_per_clock) {
    const raster_config& config = path_.config;
    const fragment_plan& plan = spans_.get_plan();
    state_ = &state;
    scanner_.bounds = plan.bounds & area;
    if (config.split == raster_config::splitting::scan_line) {
        scanner_.row_step = config.engines;
        scanner_.row_phase = path_.window.spec.get_row(0) - path_.number + config.engines;
    }
    multisamples_ = plan.multisamples;
    has_partial_coverage_ = multisamples_ || state.enabled.polygon_smooth;
    if (feature(multisamples_)) spans_.get_sample_scanner().prepare(scanner_, plan.sample_count);
    stipple_.pattern = state.enabled.line_stipple ? state.line.stipple_pattern : 0xffff;
    stipple_.factor = state.line.stipple_factor;
    line_pixels_ = round_to_pixels(state.line.width);

    const bool blends = !plan.colors.empty() && plan.colors[0].needs_old_color();
    const int rate =
        blends ? std::min<int>(pixels_per_clock, config.max_blended_pixels_per_clock) : pixels_per_clock;
    const int shaded_rate =
        plan.colors.empty() ? rate : std::min<int>(rate, config.max_shaded_pixels_per_clock);
    line_timing_ = span_timing(path_.step_time, rate);
    point_timing_ = span_timing(path_.step_time, rate, round_to_pixels(state.point_size) > 1 ? row_time_ : 0);
    triangle_timings_ = {span_timing(path_.step_time, rate, row_time_),
                         span_timing(path_.step_time, shaded_rate, row_time_)};
}

void primitive_unit::draw(const message& packet) {
    extended_primitive& shape = spans_.begin_primitive();
    std::memcpy(static_cast<primitive*>(&shape), packet.words, sizeof(primitive));
    shape.load_extras({packet.words, packet.size}, word_count<primitive>);
    path_.spend(path_.setup_time, start_time_ + setup_.get_time(shape));
    path_.run_background_work();
    if (!path_.config.overlap_primitives) spans_.retire_all();

    if (shape.kind == primitive_kind::triangle) return draw_triangle(shape);
    const bool is_line = shape.kind == primitive_kind::line;
    (is_line ? lines_ : points_) += counts_primitives_;
    const span_timing& timing = is_line ? line_timing_ : point_timing_;
    if (feature(multisamples_)) return draw_partial_coverage(shape, timing);
    scan(shape);
    spans_.draw(scanner_, timing);
}

[[gnu::always_inline]] inline void primitive_unit::draw_triangle(primitive& shape) {
    triangles_ += counts_primitives_;
    const span_timing& timing = triangle_timings_[shape.smooth | shape.textured];
    if (feature(has_partial_coverage_)) return draw_partial_coverage(shape, timing);
    if (feature(external_traversal_.has_value())) {
        const span_timing without_rows(timing.step_time, static_cast<int>(timing.get_pixels_per_step()));
        return external_traversal_->traverse(
            shape, scanner_, [&](std::span<const span> runs) { spans_.draw(runs, without_rows); });
    }
    scanner_.triangle(shape);
    draw_runs(shape, scanner_, timing);
}

[[gnu::always_inline]] inline void primitive_unit::draw_runs(const primitive& shape,
                                                             std::span<const span> runs,
                                                             const span_timing& timing) {
    if (!feature(policy_ != nullptr)) return spans_.draw(runs, timing);
    span_timing adjusted = timing;
    const std::span<const span> ordered = policy_->visit(shape, scanner_.bounds, runs, adjusted);
    spans_.draw(ordered, adjusted);
}

/// A smooth triangle, or any multisampled primitive.
[[gnu::noinline]] void primitive_unit::draw_partial_coverage(primitive& shape, const span_timing& timing) {
    if (!multisamples_) {
        scanner_.smooth_triangle(shape);
        return spans_.draw(scanner_, timing);
    }
    sample_scanner& samples = spans_.get_sample_scanner();
    if (shape.kind == primitive_kind::triangle) {
        samples.scan_triangle(shape);
        return draw_runs(shape, samples.get_runs(), timing);
    }
    if (shape.kind == primitive_kind::point) {
        samples.scan_point(shape, get_point_size(shape, state_->point_size));
    } else {
        if (shape.restart_stipple) stipple_.position = 0;
        samples.scan_line(shape, state_->line.width, stipple_);
    }
    spans_.draw(samples.get_runs(), timing);
}

void primitive_unit::scan(primitive& shape) {
    const fragment_state& state = *state_;
    if (shape.kind == primitive_kind::point) {
        const float size = get_point_size(shape, state.point_size);
        if (is_sprite(shape)) return scanner_.sprite(shape, size);
        if (feature(state.enabled.point_smooth)) return scanner_.smooth_point(shape, size);
        return scanner_.point(shape, round_to_pixels(size));
    }
    if (shape.restart_stipple) stipple_.position = 0;
    if (!feature(state.enabled.line_smooth)) return scanner_.line(shape, line_pixels_, stipple_);
    spread_over_ends(shape);
    scanner_.smooth_line(shape, state.line.width, stipple_);
}

}  // namespace rastersim
