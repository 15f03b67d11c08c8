#include "models/raster/sample_merger.h"

#include <bit>

namespace rastersim {

void sample_merger::select(const fragment_plan& plan, const traffic_plan& traffic) {
    plan_ = &plan;
    traffic_ = traffic;
    for (std::size_t i = 0; i < traffic.color_bursts; ++i)
        unresolved_[i] = path_.find_unresolved_area(plan.colors[i].planes.buffer);
}

void sample_merger::fetch(sampled_span& samples) {
    const row_part& part = samples.pixels;
    word pixel_bytes = 0;
    for (int sample = 0; plan_->depth.active && sample < plan_->sample_count; ++sample) {
        if (samples.masks[sample] == 0) continue;
        burst& depths = samples.depth[sample];
        depths.aim_at_sample(plan_->depth.buffer, part, sample);
        if (!traffic_.reads_depth) continue;
        path_.depth.fetch(depths, traffic_.depth_attributes);
        pixel_bytes += path_.depth.get_external_bytes(depths.pixel_bytes);
    }
    for (std::size_t i = 0; i < traffic_.color_bursts; ++i) {
        const color_planes& planes = plan_->colors[i].planes;
        plane_memory& memory = path_.get_memory(planes);
        const access_hint hint = traffic_.color_attributes[i].hint;
        for (int sample = 0; sample < plan_->sample_count; ++sample) {
            if (samples.masks[sample] == 0) continue;
            samples.color[i][sample].aim_at_sample(planes.buffer, part, sample);
            if (!traffic_.reads_color[i]) continue;
            memory.fetch(samples.color[i][sample], {hint, true}, hint != access_hint::plain);
            pixel_bytes += memory.get_external_bytes(planes.buffer.pixel_bytes);
        }
    }
    path_.heat.add(part.x, part.row, part.count, 0, pixel_bytes);
}

void sample_merger::store(plane_memory& memory, burst& target, const byte* merged, int row,
                          pixel_mask changed, bool is_fetched, const access_attributes& attributes) {
    for_each_write(changed, is_fetched, [&](int first, int count, int changed_count) {
        memory.store(target, merged, first, count, changed_count, attributes);
        path_.heat.add(target.pixels.x + first, row, count, 0, memory.get_external_bytes(target.pixel_bytes));
    });
}

pixel_mask sample_merger::test_depth(sampled_span& samples, iterated_span& fragments,
                                     const primitive& shape) {
    const bool has_sample_depths = plan_->multisamples && !traffic_.images;
    primitive at_sample = shape;
    iterated_span* const iterated = &fragments;
    pixel_mask passed_stencil = 0;
    for (int sample = 0; sample < plan_->sample_count; ++sample) {
        pixel_mask& live = samples.masks[sample];
        if (live == 0) continue;
        if (has_sample_depths) {
            at_sample.z = get_sample_plane(shape.z, plan_->sample_count, sample);
            path_.kernels.iterate[std::to_underlying(coloring::none)](*plan_, at_sample, &iterated, 1);
        }
        burst& depths = samples.depth[sample];
        const byte* const old = traffic_.reads_depth ? path_.depth.await(depths) : depths.fetched.data();
        const depth_outcome outcome =
            path_.kernels.test_depth(plan_->depth, fragments, live, old, depths.merged.data());
        passed_stencil |= outcome.passed_stencil;
        live = outcome.passed;
        if (traffic_.writes_depth) {
            store(path_.depth, depths, depths.merged.data(), samples.pixels.row, outcome.written,
                  traffic_.reads_depth, traffic_.depth_attributes);
        }
    }
    return passed_stencil;
}

void sample_merger::merge(std::size_t target_index, const iterated_span& fragments, pixel_mask live,
                          const byte* old, byte* merged) {
    if (!traffic_.computes_colors) return;
    if (traffic_.shares_surface) {
        path_.kernels.merge_colors(plan_->colors[1], fragments.colors, fragments.pixels, live, old,
                                   intermediate_.data());
        old = intermediate_.data();
    }
    path_.kernels.merge_colors(plan_->colors[target_index], fragments.colors, fragments.pixels, live, old,
                               merged);
}

void sample_merger::write_colors(sampled_span& samples, const iterated_span& fragments) {
    const span& pixels = fragments.pixels;
    for (std::size_t i = 0; i < traffic_.color_bursts; ++i) {
        plane_memory& memory = path_.get_memory(plan_->colors[i].planes);
        const bool is_fetched = traffic_.reads_color[i];
        // Unless the stored colour matters, one set of pixels serves every sample.
        burst& first = samples.color[i][0];
        if (!is_fetched)
            merge(i, fragments, first_pixels(pixels.count), first.fetched.data(), first.merged.data());
        for (int sample = 0; sample < plan_->sample_count; ++sample) {
            const pixel_mask live = samples.masks[sample];
            if (live == 0) continue;
            burst& target = samples.color[i][sample];
            if (is_fetched) merge(i, fragments, live, memory.await(target), target.merged.data());
            store(memory, target, (is_fetched ? target : first).merged.data(), samples.pixels.row, live,
                  is_fetched, traffic_.color_attributes[i]);
        }
        if (unresolved_[i] != nullptr)
            *unresolved_[i] = *unresolved_[i] | rectangle::sized(pixels.x, pixels.y, pixels.count, 1);
    }
}

}  // namespace rastersim
