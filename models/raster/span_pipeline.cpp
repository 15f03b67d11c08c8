#include "models/raster/span_pipeline.h"

#include <bit>
#include <utility>

namespace rastersim {
namespace {

constexpr std::size_t min_group = 8;  // spans that can be iterated at once

}  // namespace

span_pipeline::span_pipeline(raster_datapath& path, texture_unit& textures)
    : path_(path),
      textures_(textures),
      slots_(std::bit_ceil(path.config.requests_in_flight + min_group + 1)),
      primitives_(slots_.size()),
      ring_mask_(slots_.size() - 1),
      max_in_flight_(path.config.requests_in_flight),
      shape_(primitives_.data()),
      burst_pixels_(path.config.burst_pixels) {
    for (std::size_t i = 0; i < 2 * slots_.size(); ++i) ring_.push_back(&slots_[i & ring_mask_]);
}

draw_plan span_pipeline::make_plan(const fragment_state& state, fragment_plan::purpose use,
                                   fragment_pass pass) {
    draw_plan plan{fragment_plan(state, path_.window, path_.layout, use), {}};
    if (pass == fragment_pass::visibility) plan.fragments.remove_color();
    if (pass == fragment_pass::shading) plan.fragments.remove_depth();
    const bool has_texture = textures_.enabled() && pass != fragment_pass::visibility;
    plan.traffic = traffic_plan(state, plan.fragments, use, pass, has_texture, path_, kept_planes_);
    return plan;
}

void span_pipeline::select(const fragment_state& state, const draw_plan& plan) {
    count_shaded_fragments();
    state_ = &state;
    query_ = state.query;
    plan_ = plan.fragments;
    traffic_ = plan.traffic;
    traced_ = x_probe_.recording() || y_probe_.recording() || length_probe_.recording();
    has_start_features_ = traced_ || traffic_.read_stall > 0;
    has_fetch_features_ = traffic_.masks || plan_.tests_clip_id || path_.background != nullptr;
    has_tests_before_depth_ = plan_.tests_clip_id || plan_.tests_alpha;
    if (feature(plan_.sample_count > 1)) select_samples();
    path_.segments.set_depth_shift(plan_.depth.inverted_depth.shift);
    stages_probe_.set(owner_->now(), traffic_.stages);
}

extended_primitive& span_pipeline::begin_primitive() {
    primitives_used_ += issued_ != issued_before_primitive_;
    issued_before_primitive_ = issued_;
    shape_ = &primitives_[primitives_used_ & ring_mask_];
    return *shape_;
}

[[gnu::always_inline]] inline void span_pipeline::store(plane_memory& memory, burst& target,
                                                        const byte* pixels, pixel_mask changed,
                                                        pixel_mask full_mask, bool fetched,
                                                        const access_attributes& attributes) {
    const int count = target.pixels.count;
    if (changed == full_mask) [[likely]]
        return memory.store(target, pixels, 0, count, count, attributes);
    store_part(memory, target, pixels, changed, fetched, attributes);
}

[[gnu::noinline]] void span_pipeline::store_part(plane_memory& memory, burst& target, const byte* pixels,
                                                 pixel_mask changed, bool fetched,
                                                 const access_attributes& attributes) {
    // The heat map has counted a write of the whole span.
    const row_part& part = target.pixels;
    const std::int64_t pixel_bytes = memory.get_external_bytes(target.pixel_bytes);
    path_.heat.add(part.x, part.row, part.count, 0, -pixel_bytes);
    for_each_write(changed, fetched,
                   [&](int first, int count, int changed_count) __attribute__((always_inline)) {
                       memory.store(target, pixels, first, count, changed_count, attributes);
                       path_.heat.add(part.x + first, part.row, count, 0, pixel_bytes);
                   });
}

/// False if the span has nothing left to write.
[[gnu::always_inline]] inline bool span_pipeline::test_depth(slot& next) {
    burst& depths = next.depth;
    depth_outcome outcome{};
    if (traffic_.test_nearer != nullptr && next.live != 0) [[likely]] {
        const byte* const old = path_.depth.await(depths);
        const pixel_mask passed =
            next.live & traffic_.test_nearer(plan_.depth, next, old, depths.merged.data());
        outcome = {next.live, passed, passed};
    } else if (next.live != 0) {
        const byte* const old = traffic_.reads_depth ? path_.depth.await(depths) : depths.fetched.data();
        outcome = path_.kernels.test_depth(plan_.depth, next, next.live, old, depths.merged.data());
    }
    if (outcome.passed != next.live) {
        if (traffic_.textures && !next.shaded) early_rejects_ += count_set_bits(next.live & ~outcome.passed);
        keep(next, outcome.passed_stencil, failed_stencil_);
        keep(next, outcome.passed, failed_depth_);
        if (outcome.passed == 0 && outcome.written == 0) {
            heat_grid::add(next.heat, next.pixels.count, -traffic_.write_heat_step);
            return false;
        }
    }
    if (traffic_.writes_depth) {
        store(path_.depth, depths, depths.merged.data(), outcome.written, next.full_mask,
              traffic_.reads_depth, traffic_.depth_attributes);
    }
    return true;
}

[[gnu::always_inline]] inline void span_pipeline::merge_colors(slot& next) {
    if (traffic_.color_bursts == 0) {
        if (traffic_.pass == fragment_pass::visibility && next.live != 0)
            visibility_log_->add(get_primitive(next), next.primitive_number, next.pixels, next.live);
        return;
    }
    if (next.live != 0) finish_shading(next);
    for (std::size_t i = 0; i < traffic_.color_bursts; ++i) {
        const color_plan& target = plan_.colors[i];
        plane_memory& memory = path_.get_memory(target.planes);
        burst& pixels = next.color[i];
        const bool fetched = traffic_.reads_color[i];

        if (next.live != 0) {
            const byte* old = fetched ? memory.await(pixels) : pixels.fetched.data();
            if (traffic_.shares_surface && traffic_.computes_colors) [[unlikely]] {
                byte* const between = next.color[1].fetched.data();
                path_.kernels.merge_colors(plan_.colors[1], next.colors, next.pixels, next.live, old,
                                           between);
                old = between;
            }
            if (traffic_.computes_colors)
                path_.kernels.merge_colors(target, next.colors, next.pixels, next.live, old,
                                           pixels.merged.data());
            if (i == 0 && target.needs_old_color()) blended_ += count_set_bits(next.live);
        }
        store(memory, pixels, pixels.merged.data(), next.live, next.full_mask, fetched,
              traffic_.color_attributes[i]);
    }
}

[[gnu::always_inline]] inline void span_pipeline::finish_shading(slot& next) {
    if (!next.shaded) shade(next);
    if (traffic_.textures) path_.texture_port.stall_until(next.texels_arrive);
}

[[gnu::always_inline]] inline void span_pipeline::write_colors(slot& next) {
    written_ += next.live == next.full_mask ? next.pixels.count : count_set_bits(next.live);
    if (!traffic_.paints) return merge_colors(next);
    if (traffic_.shades_apart && next.live != 0) {
        finish_shading(next);
        if (traffic_.computes_colors) traffic_.paint(plan_.colors[0], next);
    }
    store(path_.color, next.color[0], next.painted.data(), next.live, next.full_mask, false,
          traffic_.color_attributes[0]);
}

[[gnu::always_inline]] inline void span_pipeline::retire() {
    slot& next = slot_at(retired_++);
    if (feature(has_tests_before_depth_)) test_before_depth(next);
    if (!plan_.depth.active || test_depth(next)) write_colors(next);
    if (has_late_responses()) [[unlikely]]
        next.requests = path_.get_request_marks();
}

[[gnu::noinline]] void span_pipeline::retire_until(std::size_t end) {
    while (retired_ != end) retire();
}

void span_pipeline::retire_all() {
    if (empty()) return;
    retire_until(issued_ - 1);
    // No earlier span is still in the iterator. This is the engine's own work, so no stall is charged.
    owner_->stall_until(last_iterated_, stage_state::busy);
    retire_until(issued_);
}

void span_pipeline::drain() {
    if (drained_ == issued_) return;
    drained_ = issued_;
    ++drains_;
    path_.spend(drain_time_, traffic_.stages * path_.clock);
    retire_all();
    count_shaded_fragments();
    length_probe_.set(owner_->work_end(), 0);
}

/// Puts a span in a free slot, with all that can be known of it at no particular time.
[[gnu::always_inline]] inline span_pipeline::slot& span_pipeline::stage(std::size_t number,
                                                                        const span& pixels,
                                                                        const row_part& part, ps work,
                                                                        ps pixel_time) {
    slot& next = slot_at(number);
    next.pixels = pixels;
    // A primitive's own spans share no pixel, but they may share a segment.
    next.claimed = traffic_.claims_segments ? part.widen_to_segments() : part;
    next.work = work;
    next.pixel_time = pixel_time;
    next.live = next.full_mask = first_pixels(pixels.count);
    const word pixel = plan_.depth.buffer.pixel_number(part.x, part.row);
    if (plan_.depth.active) {
        next.depth.aim(plan_.depth.buffer, part, pixel);
        next.depth.announce(path_.depth_port);
    }
    if (traffic_.color_bursts > 0) {
        next.color[0].aim(plan_.colors[0].planes.buffer, part, pixel);
        next.color[0].announce(path_.color_port);
        if (feature(traffic_.color_bursts > 1)) next.color[1].aim(plan_.colors[1].planes.buffer, part, pixel);
    }
    next.primitive_number = primitives_used_;
    next.shaded = false;
    next.heat = path_.heat.step_at(part.x, part.row);
    __builtin_prefetch(next.heat);
    return next;
}

[[gnu::always_inline]] inline void span_pipeline::iterate(std::size_t count) {
    if (has_late_responses()) [[unlikely]]
        path_.await_responses(slot_at(issued_ + count - 1).requests);
    spans_ += count;
    traffic_.iterate(plan_, *shape_, &ring_[issued_ & ring_mask_], count);
}

/// Takes the iterator's time for the next staged span, and starts its reads.
[[gnu::always_inline]] inline void span_pipeline::issue(slot& next) {
    feature(has_start_features_) ? start_with_features(next) : owner_->start_work(next.work);
    if (issued_ - retired_ == max_in_flight_) [[likely]]
        retire();
    for (std::size_t end = feature(traffic_.claims_segments) ? issued_ : issued_before_primitive_;
         end > retired_ && traffic_.checks_hazards; --end) {
        if (!slot_at(end - 1).claimed.overlaps(next.claimed)) [[unlikely]]
            continue;
        ++hazards_;
        retire_until(end);
    }
    ++issued_;
    last_iterated_ = owner_->work_end();
    heat_grid::add(next.heat, next.pixels.count, traffic_.heat_step);

    if (feature(has_fetch_features_)) fetch_with_features(next);
    if (traffic_.reads_depth) path_.depth.fetch(next.depth, traffic_.depth_attributes);
    for (std::size_t i = 0; !traffic_.paints && i < traffic_.color_bursts; ++i) {
        const access_hint hint = traffic_.color_attributes[i].hint;
        if (traffic_.reads_color[i])
            path_.get_memory(plan_.colors[i].planes)
                .fetch(next.color[i], {hint, true}, hint != access_hint::plain);
    }
    if (traffic_.textures_at_issue && next.live != 0) shade(next);
}

[[gnu::noinline]] void span_pipeline::issue_staged(std::size_t count) {
    iterate(count);
    for (const std::size_t end = issued_ + count; issued_ != end;) issue(slot_at(issued_));
}

/// Spans are staged in groups, unless one's result or buffers depend on those before it.
[[gnu::always_inline]] inline std::size_t span_pipeline::get_group_size() const {
    return traffic_.rejects_by_segment || has_late_responses() ? 1 : slots_.size() - max_in_flight_;
}

void span_pipeline::draw(std::span<const span> runs, const span_timing& timing) {
    const bool rejects = traffic_.rejects_by_segment;
    const std::size_t group = get_group_size();
    std::size_t staged = 0;
    for (const span& run : runs) {
        ps overhead = timing.row_time;
        path_.for_each_burst(
            run, burst_pixels_, [&](span pixels, row_part part) __attribute__((always_inline)) {
                path_.traversal_time += overhead;
                fragments_ += pixels.count;
                const ps segment_tests = feature(rejects) ? reject_hidden(pixels, part) * path_.clock : 0;
                const ps iteration = timing.get_time(pixels.count);
                pixel_time_ += iteration + segment_tests;
                const ps work = std::exchange(overhead, 0) + iteration + segment_tests;
                if (feature(rejects) && pixels.count == 0) return owner_->start_work(work);
                stage(issued_ + staged, pixels, part, work, iteration);
                if (++staged == group) [[unlikely]]
                    issue_staged(std::exchange(staged, 0));
            });
    }
    if (staged > 0) issue_staged(staged);
}

void span_pipeline::draw(std::span<const visible_span> visible) {
    const std::size_t group = get_group_size();
    std::size_t staged = 0;
    for (const auto& [pixels, mask, primitive_index] : visible) {
        const int count = count_set_bits(mask);
        const ps work = full_rate_.get_time(count);
        pixel_time_ += work;
        // The visibility pass has counted these fragments as written.
        written_ += -std::uint64_t{1} * count;
        shaded_ += count;
        stage(issued_ + staged, pixels, path_.locate(pixels), work, work).live = mask;
        if (++staged == group) issue_staged(std::exchange(staged, 0));
    }
    if (staged > 0) issue_staged(staged);
}

void span_pipeline::draw(const pixel_row& row) {
    const rectangle inside = rectangle::sized(row.x, row.y, row.count, 1) & plan_.bounds;
    if (inside.empty()) return;
    path_.for_each_burst(
        {inside.left, row.y, inside.width()}, burst_pixels_, [&](span pixels, row_part part) {
            pixel_mask covered = first_pixels(pixels.count);
            for (int i = 0; row.covered != nullptr && i < pixels.count; ++i) {
                covered ^= pixel_mask{row.covered[pixels.x - row.x + i] == 0} << i;
            }
            const ps work = pixels.count * path_.clock;
            path_.transfer_time += work;
            if (covered == 0) return owner_->start_work(work);
            fragments_ += count_set_bits(covered);
            slot& next = stage(issued_, pixels, part, work, full_rate_.get_time(pixels.count));
            next.live = covered;
            iterate(1);
            load_row(next, row);
            issue(next);
        });
}

}  // namespace rastersim
