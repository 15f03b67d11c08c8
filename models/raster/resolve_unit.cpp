#include "models/raster/resolve_unit.h"

namespace rastersim {

void resolve_unit::resolve_all() {
    for (int index = 0; index < std::ssize(path_.window.unresolved); ++index)
        resolve(index, path_.window.spec.bounds());
}

void resolve_unit::resolve_displayed() {
    if (path_.window.spec.stereo) return resolve_all();
    resolve(path_.layout.get_surface_index(path_.window.front), path_.window.spec.bounds());
}

void resolve_unit::resolve_area(const surface& resolved, const rectangle& area) {
    for (int index = 0; index < std::ssize(path_.window.unresolved); ++index) {
        if (path_.layout.color(path_.window.spec, index).buffer.base == resolved.base) resolve(index, area);
    }
}

void resolve_unit::spend_clocks(int pixel_count) {
    const raster_config& config = path_.config;
    pixel_count_ += pixel_count;
    path_.spend(time_, path_.clock * divide_up(pixel_count, config.clear_pixels_per_clock.get()) *
                           config.count_sample_passes(path_.window.spec.sample_count));
}

/// A row at a time, so that the reads of one row overlap each other and the previous row's writes.
void resolve_unit::resolve(int surface_index, const rectangle& area) {
    rectangle& unresolved = path_.window.unresolved[surface_index];
    const rectangle inside = area & unresolved;
    if (inside.empty()) return;
    if (inside.width() == unresolved.width() && inside.bottom == unresolved.bottom)
        unresolved.bottom = inside.top;
    else if (inside.width() == unresolved.width() && inside.top == unresolved.top)
        unresolved.top = inside.bottom;

    const window_spec& window = path_.window.spec;
    const surface source = path_.layout.get_draw_planes(window, surface_index).buffer;
    const surface target = path_.layout.color(window, surface_index).buffer;
    const sample_filter filter(path_.layout, window, surface_index);
    const std::size_t size = target.pixel_bytes;
    const std::size_t row_bytes = size * inside.width();
    const auto moved_bytes_per_pixel = static_cast<word>((window.sample_count + 1) * size);
    samples_.resize(row_bytes * window.sample_count);
    resolved_.resize(row_bytes);

    memory_port& port = path_.color_port;
    const ps stalled_before = port.get_stall_time().value();
    active_probe_.set(path_.owner.now(), 1);
    for (int y = inside.top - 1; y >= inside.bottom; --y) {
        const span row{inside.left, y, inside.width()};
        path_.for_each_burst(
            row, path_.config.clear_burst_pixels, [&](const span& pixels, const row_part& part) {
                spend_clocks(part.count);
                for (int sample = 0; sample < window.sample_count; ++sample) {
                    port.read(source.address(part.x, source.get_sample_row(part.row, sample)),
                              &samples_[sample * row_bytes + (pixels.x - inside.left) * size],
                              part.count * size);
                }
            });
        port.finish(port.get_last_ticket());
        path_.for_each_burst(
            row, path_.config.clear_burst_pixels, [&](const span& pixels, const row_part& part) {
                const std::size_t offset = (pixels.x - inside.left) * size;
                filter.resolve_row(&samples_[offset], row_bytes, part.count, &resolved_[offset]);
                port.write(target.address(part.x, part.row), &resolved_[offset], part.count * size);
                path_.heat.add(part.x, part.row, part.count, 0, moved_bytes_per_pixel);
                byte_count_ += std::uint64_t{moved_bytes_per_pixel} * part.count;
            });
    }
    port.finish(port.get_last_ticket());
    path_.owner.stall_until(path_.owner.work_end(), stage_state::busy);
    active_probe_.set(path_.owner.now(), 0);
    stall_time_ += port.get_stall_time().value() - stalled_before;
}

void resolve_unit::resolve_tile(int surface_index, const rectangle& area, const byte* samples,
                                std::size_t row_bytes, byte* resolved) {
    const window_spec& window = path_.window.spec;
    const sample_filter filter(path_.layout, window, surface_index);
    active_probe_.set(path_.owner.now(), 1);
    for (int y = area.top - 1; y >= area.bottom; --y) {
        filter.resolve_row(samples, row_bytes, area.width(), resolved);
        samples += row_bytes * window.sample_count;
        resolved += row_bytes;
        path_.for_each_burst({area.left, y, area.width()}, path_.config.clear_burst_pixels,
                             [&](const span& pixels, const row_part&) { spend_clocks(pixels.count); });
    }
    path_.owner.stall_until(path_.owner.work_end(), stage_state::busy);
    active_probe_.set(path_.owner.now(), 0);
}

}  // namespace rastersim
