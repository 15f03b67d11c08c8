#include "models/raster/tile_renderer.h"

#include <format>

namespace rastersim {
namespace {

/// Whether a fragment that passes the depth test replaces the pixel's colour, and has no other effect.
bool is_opaque(const fragment_state& state, const fragment_plan& plan) {
    return plan.colors.size() == 1 && !plan.colors[0].needs_old_color() && !plan.tests_alpha &&
           !plan.depth.tests_stencil && state.color.draw_planes == plane_set::color;
}

word get_written_bits(const color_plan& target) {
    return target.keeps_planes ? target.write_mask : ~word{0};
}

}  // namespace

tile_renderer::tile_renderer(raster_datapath& path, const tiling_config& config, span_pipeline& spans,
                             primitive_unit& primitives, area_unit& areas, resolve_unit& resolver,
                             texture_unit& textures)
    : path_(path),
      config_(config),
      spans_(spans),
      primitives_(primitives),
      areas_(areas),
      resolver_(resolver),
      textures_(textures) {
    spans.set_visibility_log(log_);
    if (!config.reloads_depth) depth_.retain_tiles();
}

bool tile_renderer::execute(const command& next, const fragment_state& current) {
    switch (next.code) {
        case op::capture_state: states_.emplace_back(current, textures_.capture()); return true;
        case op::begin_tile: begin_tile(from_command<tile_start>(next)); return true;
        case op::select_state: select_state(from_command<state_selection>(next)); return true;
        case op::end_pass: end_pass(); return true;
        case op::clear:
            if (is_in_tile()) clear(next.u(0));
            return is_in_tile();
        default: return false;
    }
}

void tile_renderer::begin_tile(const tile_start& start) {
    const word tile = start.tile;
    if (tile >= grid_.get_tile_count())
        throw std::out_of_range(std::format("{}: there is no tile {}", path_.owner.name(), tile));
    const window_spec& window = path_.window.spec;
    const bool begins_pass = !is_in_tile();
    end_tile();
    // Images have left their samples in memory, where the pass may let them go stale.
    if (begins_pass && window.is_multisampled()) resolver_.resolve_all();
    ++tile_count_;
    ends_frame_ = start.ends_frame != 0;
    tile_ = tile;
    area_ = grid_.get_area(tile, window) & window.bounds();
    log_.set_area(
        {area_.left, area_.bottom * window.sample_count, area_.right, area_.top * window.sample_count});
    color_.begin_tile(tile);
    depth_.begin_tile(tile);
    path_.color.set_tile(&color_);
    path_.depth.set_tile(&depth_);
    path_.spend(path_.setup_time, config_.start_clocks * path_.clock);
    path_.owner.stall_until(path_.owner.work_end(), stage_state::busy);
    if (config_.color_transfers == tiling_config::transfer_policy::always) {
        require_planes(fragment_plan({}, path_.window, path_.layout, fragment_plan::purpose::direct_color));
    }
}

void tile_renderer::end_tile() {
    spans_.drain();
    if (!is_in_tile()) return;
    shade_visible_fragments();
    // There is one further colour buffer, so the previous tile must leave it first.
    color_.issue_stores();
    path_.owner.stall_until(path_.owner.work_end(), stage_state::busy);
    if (path_.window.spec.is_multisampled()) resolve_tile();
    depth_.end_tile(ends_frame_);
    depth_.issue_stores();
    color_.end_tile(false);
    if (!config_.overlap_store) {
        color_.issue_stores();
        path_.color_port.finish_all();
    }
    path_.background = color_.has_queued_stores() ? this : nullptr;
    tile_.reset();
}

void tile_renderer::resolve_tile() {
    const window_spec& window = path_.window.spec;
    const int x = window.x + area_.left;
    const int row = window.get_row(area_.top - 1);
    for (int index = 0; index < 3 && path_.layout.get_surface_index(index) == index; ++index) {
        const surface samples = path_.layout.get_draw_planes(window, index).buffer;
        const word dirty_bits = color_.get_dirty_bits(samples);
        if (dirty_bits == 0) continue;
        const surface resolved = path_.layout.color(window, index).buffer;
        color_.overwrite(resolved, dirty_bits);
        resolver_.resolve_tile(index, area_, color_.get_pixel(samples, x, row),
                               std::size_t{samples.pixel_bytes} * grid_.width,
                               color_.get_pixel(resolved, x, row));
    }
}

void tile_renderer::advance() {
    color_.advance_stores();
    if (!color_.has_queued_stores()) path_.background = nullptr;
}

void tile_renderer::end_pass() {
    pass_count_ += is_in_tile() && path_.number == 0;
    end_tile();
    color_.issue_stores();
    path_.await_responses(path_.get_request_marks());
    path_.background = nullptr;
    path_.color.set_tile(nullptr);
    path_.depth.set_tile(nullptr);
    textures_.select(textures_.capture());
    states_.clear();
    for (cached_clear& cached : clears_) cached.state_index.reset();
}

void tile_renderer::select_state(const state_selection& selection) {
    spans_.drain();
    log_.current.state_index = selection.index;
    path_.spend(path_.setup_time, selection.load_count * config_.state_clocks * path_.clock);
}

void tile_renderer::begin_draw(const draw_mark& mark) {
    if (path_.config.architecture == raster_config::back_end::deferred) spans_.retire_all();
    log_.current.draw = mark.number;
}

void tile_renderer::make_plans(captured_state& state) {
    constexpr auto use = fragment_plan::purpose::primitives;
    textures_.select(state.textures);
    state.plan = spans_.make_plan(state.fragments, use);
    if (path_.config.architecture != raster_config::back_end::deferred ||
        !is_opaque(state.fragments, state.plan->fragments))
        return;
    state.plan = spans_.make_plan(state.fragments, use, fragment_pass::visibility);
    state.shading_plan = spans_.make_plan(state.fragments, use, fragment_pass::shading);
}

void tile_renderer::prepare() {
    captured_state& state = states_.at(log_.current.state_index);
    if (!state.plan) make_plans(state);
    const color_plan* const deferred_target =
        state.shading_plan ? state.shading_plan->fragments.colors.data() : nullptr;
    if (deferred_target != nullptr) {
        // A later fragment hides an earlier one only in the same planes.
        if (!log_.empty() && (logged_target_->planes.buffer.base != deferred_target->planes.buffer.base ||
                              logged_target_->write_mask != deferred_target->write_mask))
            shade_visible_fragments();
        logged_target_ = deferred_target;
        require_planes(state.shading_plan->fragments);
    } else {
        if (!state.plan->fragments.colors.empty()) shade_visible_fragments();
        textures_.select(state.textures);
    }
    require_planes(state.plan->fragments);
    spans_.select(state.fragments, *state.plan);
    primitives_.prepare(
        state.fragments, area_,
        deferred_target != nullptr ? config_.visibility_pixels_per_clock : path_.config.pixels_per_clock);
}

void tile_renderer::require_planes(const fragment_plan& plan) {
    if (plan.tests_clip_id) color_.require(plan.clip_id_planes.buffer, plan.clip_id_planes.mask());
    for (const color_plan& target : plan.colors) {
        tile_memory& memory = get_memory(path_.get_memory(target.planes));
        memory.require(target.planes.buffer, target.planes.mask());
        memory.modify(target.planes.buffer, get_written_bits(target));
    }
    const depth_plan& depth = plan.depth;
    if (!depth.active) return;
    const bool uses_depth = depth.function != GL_ALWAYS || depth.depth_write_mask != 0;
    const word stencil_bits = depth.tests_stencil ? depth.stencil_max : 0;
    depth_.require(depth.buffer, (uses_depth ? depth.inverted_depth.mask() : 0) | stencil_bits);
    depth_.modify(depth.buffer, depth.depth_write_mask | (stencil_bits & depth.stencil.write_mask));
}

void tile_renderer::clear(word buffers) {
    spans_.drain();
    shade_visible_fragments();
    const word index = log_.current.state_index;
    cached_clear& cached = clears_[index % clears_.size()];
    if (std::exchange(cached.state_index, index) != index)
        areas_.plan_clear(states_.at(index).fragments, buffers, cached.plan);

    const fragment_plan& plan = cached.plan.fragments;
    if (plan.tests_clip_id) color_.require(plan.clip_id_planes.buffer, plan.clip_id_planes.mask());
    const bool covers_tile =
        (area_ & plan.bounds) == area_ && (area_ & plan.hole).empty() && !plan.tests_clip_id;
    for (const clear_plan::fill& target : cached.plan.get_fills()) {
        tile_memory& memory = get_memory(*target.memory);
        if (!covers_tile) memory.require(target.planes, target.written_bits);
        memory.overwrite(target.planes, target.written_bits);
    }
    areas_.clear(cached.plan, area_);
    const int unused_pixels =
        (config_.min_transfer_pixels - area_.width() * area_.height()) / path_.split.engines;
    if (unused_pixels > 0 && cached.plan.fill_count > 0)
        path_.spend(path_.clear_time, unused_pixels / path_.config.clear_pixels_per_clock * path_.clock);
}

void tile_renderer::shade_visible_fragments() {
    if (log_.empty()) return;
    std::optional<word> state_index;
    std::uint64_t draw = log_.current.draw;
    log_.resolve([&](const visibility_log::logged_primitive& logged, std::span<const visible_span> visible) {
        if (std::exchange(state_index, logged.drawn_in.state_index) != logged.drawn_in.state_index) {
            const captured_state& state = states_[logged.drawn_in.state_index];
            spans_.drain();
            textures_.select(state.textures);
            spans_.select(state.fragments, state.shading_plan.value());
        }
        if (std::exchange(draw, logged.drawn_in.draw) != logged.drawn_in.draw)
            path_.owner.begin_draw(draw, true);
        extended_primitive& shape = spans_.begin_primitive();
        static_cast<primitive&>(shape) = logged.shape;
        shape.set_extras(logged.extras);
        path_.window.spec.is_multisampled() ? spans_.draw_samples(visible) : spans_.draw(visible);
    });
    spans_.drain();
    if (draw != log_.current.draw) path_.owner.begin_draw(log_.current.draw, true);
}

std::uint64_t tile_renderer::get_storage_bytes(int sample_count) const {
    const window_spec any_window;
    const word color_bytes = path_.layout.color(any_window, 0).buffer.pixel_bytes;
    const word tag_bytes = path_.config.architecture == raster_config::back_end::deferred ? sizeof(word) : 0;
    const std::uint64_t pixels = std::max(grid_.width * grid_.height, config_.min_transfer_pixels.get());
    const word sample_bytes = color_bytes + path_.layout.depth(any_window).buffer.pixel_bytes + tag_bytes;
    // The tile that is being stored has been resolved.
    return pixels * (sample_count * sample_bytes + (config_.overlap_store ? color_bytes : 0));
}

}  // namespace rastersim
