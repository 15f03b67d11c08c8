#include "models/raster/area_unit.h"

#include <algorithm>

#include "models/graphics/convert/pixel_converter.h"

namespace rastersim {

void clear_plan::add_fill(plane_memory& memory, const surface& planes, word mask, bool keeps_planes,
                          const std::array<word, 16>& pattern) {
    fill& added = fills[fill_count++];
    added.memory = &memory;
    added.planes = planes;
    added.written_bits = keeps_planes ? mask : ~word{0};
    added.keeps_planes = keeps_planes;
    added.is_uniform = std::ranges::count(pattern, pattern[0]) == 16;
    added.kept.repeat(~mask, planes.pixel_bytes);
    for (int y = 0; y < (added.is_uniform ? 1 : 4); ++y)
        added.rows[y].repeat(&pattern[4 * y], planes.pixel_bytes);
}

void area_unit::plan_clear(const fragment_state& state, word buffers, clear_plan& plan) {
    plan.fragments = fragment_plan(state, path_.window, path_.layout, fragment_plan::purpose::direct_color);
    plan.fill_count = 0;
    if ((buffers & GL_COLOR_BUFFER_BIT) != 0) {
        const rgba color = plan.fragments.indexed ? rgba{state.color.clear_index} : state.color.clear_color;
        for (const color_plan& target : plan.fragments.colors) add_color_fill(plan, target, color);
    }
    if (state.color.draw_planes != plane_set::depth) add_depth_fill(plan, state, buffers);
}

void area_unit::clear(const fragment_state& state, word buffers) {
    plan_clear(state, buffers, plan_);
    for (const clear_plan::fill& target : plan_.get_fills()) {
        if (rectangle* const unresolved = path_.find_unresolved_area(target.planes))
            *unresolved = *unresolved | plan_.fragments.bounds;
    }
    clear(plan_, plan_.fragments.bounds);
}

void area_unit::clear_window() {
    const frame_layout& layout = path_.layout;
    const window_spec& window = path_.window.spec;
    plan_.fill_count = 0;
    for (int i = 0; i < std::max(layout.buffers(window), window.stereo ? 2 : 1); ++i) {
        const surface planes = layout.color(window, i).buffer;
        if (layout.get_surface_index(i) != i) continue;
        plan_.add_fill(path_.color, planes, ~word{0}, false, {});
        if (window.is_multisampled())
            plan_.add_fill(path_.color, layout.get_draw_planes(window, i).buffer, ~word{0}, false, {});
    }
    const surface depth = layout.depth(window).buffer;
    if (depth.pixel_bytes > 0) plan_.add_fill(path_.depth, depth, ~word{0}, false, {});
    plan_.fragments = {};
    plan_.fragments.bounds = window.bounds();
    clear(plan_, window.bounds());
}

void area_unit::add_color_fill(clear_plan& plan, const color_plan& target, const rgba& color) const {
    span_colors colors{};
    for (int c = 0; c < 4; ++c) std::fill_n(colors.channel[c], 4, color[c]);
    const word size = target.planes.buffer.pixel_bytes;
    const std::array<byte, 16 + vector_slack_bytes> zeros{};
    std::array<byte, 16 + vector_slack_bytes> packed{};
    std::array<word, 16> pattern{};
    for (int y = 0; y < 4; ++y) {
        path_.kernels.merge_colors(target, colors, {0, y, 4}, first_pixels(4), zeros.data(), packed.data());
        for (int x = 0; x < 4; ++x) pattern[4 * y + x] = load_pixel(&packed[x * size], size);
    }
    plan.add_fill(path_.get_memory(target.planes), target.planes.buffer, target.write_mask,
                  target.keeps_planes, pattern);
}

void area_unit::add_depth_fill(clear_plan& plan, const fragment_state& state, word buffers) {
    const depth_planes planes = path_.layout.depth(path_.window.spec);
    const inverted_depth_field inverted_depth(planes.depth);
    word mask = (buffers & GL_DEPTH_BUFFER_BIT) != 0 && state.depth.write ? planes.depth.mask() : 0;
    if ((buffers & GL_STENCIL_BUFFER_BIT) != 0) mask |= planes.stencil.mask() & state.stencil.write_mask;
    if (mask == 0) return;
    std::array<word, 16> pattern{};
    pattern.fill((inverted_depth.from_depth(state.depth.clear) << inverted_depth.shift |
                  planes.stencil.of(state.stencil.clear)) &
                 mask);
    path_.segments.set_depth_shift(inverted_depth.shift);
    plan.add_fill(path_.depth, planes.buffer, mask, mask != (planes.depth.mask() | planes.stencil.mask()),
                  pattern);
}

void area_unit::clear(clear_plan& plan, const rectangle& area) {
    const rectangle inside = area & plan.fragments.bounds;
    if (plan.fill_count == 0 || inside.empty()) return;
    const auto get_stall_time = [this] {
        return path_.color_port.get_stall_time().value() + path_.depth_port.get_stall_time().value();
    };
    const ps stalled_before = get_stall_time();
    const rectangle hole = plan.fragments.hole & inside;
    for (int y = inside.top - 1; y >= inside.bottom; --y) {
        if (hole.empty() || y < hole.bottom || y >= hole.top) {
            fill_run(plan, {inside.left, y, inside.width()});
            continue;
        }
        fill_run(plan, {inside.left, y, hole.left - inside.left});
        fill_run(plan, {hole.right, y, inside.right - hole.right});
    }
    path_.await_responses(path_.get_request_marks());  // the patterns are the memory's until then
    clear_stall_ += get_stall_time() - stalled_before;
}

void area_unit::fill_run(clear_plan& plan, const span& run) {
    const fragment_plan& fragments = plan.fragments;
    const auto fill_owned = [&](const span& pixels, const row_part& part) {
        if (!fragments.tests_clip_id) return fill_burst(plan, pixels, part);
        scratch_.aim(fragments.clip_id_planes.buffer, part);
        path_.color.fetch(scratch_, plane_memory::plain_read);
        const byte* const ids = path_.color.await(scratch_);
        for (int first = 0, end = 0; first < part.count; first = ++end) {
            while (end < part.count && fragments.clip_id_planes.channels[0].of(ids[end]) == fragments.clip_id)
                ++end;
            if (end > first)
                fill_burst(plan, {pixels.x + first, pixels.y, end - first},
                           {part.x + first, part.row, end - first});
        }
    };
    if (!path_.depth.is_segmented())
        return path_.for_each_burst(run, path_.config.clear_burst_pixels, fill_owned);
    // Whole segments need no read, so partial ones at the ends go separately.
    const int head = std::min(run.count, -(path_.window.spec.x + run.x) & (segment_pixels - 1));
    const int tail = (run.count - head) % segment_pixels;
    int x = run.x;
    for (const int count : {head, run.count - head - tail, tail}) {
        path_.for_each_burst({x, run.y, count}, path_.config.clear_burst_pixels, fill_owned);
        x += count;
    }
}

void area_unit::fill_burst(clear_plan& plan, const span& pixels, const row_part& part) {
    const auto only_marks = [&](const clear_plan::fill& target) {
        return target.memory->is_segmented() && path_.config.fast_clear && target.is_uniform &&
               !target.keeps_planes && part.widen_to_segments().count == part.count;
    };
    const int clocks = std::ranges::all_of(plan.get_fills(), only_marks)
                           ? 1
                           : divide_up(part.count, path_.config.clear_pixels_per_clock.get());
    const int sample_count = path_.window.spec.sample_count;
    const int pass_count = feature(sample_count > 1) ? path_.config.count_sample_passes(sample_count) : 1;
    path_.spend(path_.clear_time, path_.clock * clocks * pass_count);
    path_.run_background_work();
    cleared_pixels_ += part.count;
    path_.await_responses(path_.get_request_marks());
    for (clear_plan::fill& target : plan.get_fills()) {
        int sample = 0;
        do {
            if (only_marks(target)) {
                path_.segments.clear({part.x, target.planes.get_sample_row(part.row, sample), part.count},
                                     load_pixel(target.rows[0].data(), target.planes.pixel_bytes));
            } else {
                write_fill(target, pixels, part, sample);
            }
        } while (feature(++sample < target.planes.sample_count));
    }
}

void area_unit::write_fill(clear_plan::fill& target, const span& pixels, const row_part& part, int sample) {
    plane_memory& memory = *target.memory;
    const word size = target.planes.pixel_bytes;
    const byte* pattern = target.rows[target.is_uniform ? 0 : pixels.y % 4].data() + pixels.x % 4 * size;
    access_attributes attributes{target.is_uniform ? access_hint::block_write : access_hint::plain, true};
    // The burst may still hold the previous sample's write.
    if (feature(sample > 0) && target.keeps_planes) path_.await_responses(path_.get_request_marks());
    target.pixels.aim_at_sample(target.planes, part, sample);
    if (target.keeps_planes && memory.masks_writes()) {
        attributes.kept_bits = target.kept.data();
    } else if (target.keeps_planes ||
               (memory.is_segmented() && part.widen_to_segments().count != part.count)) {
        memory.fetch(target.pixels, plane_memory::plain_read, false);
        path_.kernels.merge_pattern(memory.await(target.pixels), target.kept.data(), pattern,
                                    part.count * size, target.pixels.merged.data());
        pattern = target.pixels.merged.data();
    }
    memory.store(target.pixels, pattern, 0, part.count, part.count, attributes);
    if (!memory.is_on_chip()) path_.heat.add(part.x, part.row, part.count, 0, size);
}

void area_unit::read(const fragment_state& state, pixel_kind kind, const rectangle& area, word* values) {
    const color_planes colors = read_source(state, path_.window, path_.layout);
    const depth_planes depths = path_.layout.depth(path_.window.spec);
    plane_memory& memory = kind == pixel_kind::color ? path_.get_memory(colors) : path_.depth;
    const surface& buffer = kind == pixel_kind::color ? colors.buffer : depths.buffer;
    if (buffer.pixel_bytes == 0 || path_.split.engines > 1)
        std::fill_n(values, std::size_t{1} * area.width() * area.height(), 0);
    if (buffer.pixel_bytes == 0) return;
    const bool rgb = kind == pixel_kind::color && !colors.indexed;
    const pixel_converter to_words(rgb ? pixel_layout{buffer.pixel_bytes, colors.channels}
                                       : byte_channels(buffer.pixel_bytes));
    const auto read_burst = [&](const span& pixels, const row_part& part) {
        path_.spend(path_.transfer_time, part.count * path_.clock);
        scratch_.aim_at_sample(buffer, part, 0);
        memory.fetch(scratch_, plane_memory::plain_read);
        word* const out = values + (pixels.x - area.left);
        to_words(memory.await(scratch_), part.count, out);
        if (kind == pixel_kind::depth)
            extract_depths(depths.depth, out, part.count);
        else if (!rgb)
            extract_field(kind == pixel_kind::stencil ? depths.stencil : colors.channels[0], out, part.count);
        path_.heat.add(part.x, part.row, part.count, 0, buffer.pixel_bytes);
    };
    for (int y = area.bottom; y < area.top; ++y, values += area.width())
        path_.for_each_burst({area.left, y, area.width()}, path_.config.clear_burst_pixels, read_burst);
}

}  // namespace rastersim
