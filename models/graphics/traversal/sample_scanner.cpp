#include "models/graphics/traversal/sample_scanner.h"

#include <algorithm>
#include <cmath>

#include "models/graphics/traversal/edge_functions.h"

namespace rastersim {

void sample_scanner::interval::include(int from, int to) {
    if (from >= to) return;
    *this = left < right ? interval{std::min(left, from), std::max(right, to)} : interval{from, to};
}

void sample_scanner::prepare(const scanner& region, int sample_count) {
    scanner_.bounds = region.bounds;
    scanner_.row_step = region.row_step;
    scanner_.row_phase = region.row_phase;
    sample_count_ = sample_count;
}

void sample_scanner::begin_scan(const primitive& shape, int corner_count, int margin) {
    area_ = get_bounding_box(shape, corner_count).grow(margin) & scanner_.bounds;
    rows_.assign(std::max(area_.height(), 0), {});
    stipple_ = {};
}

void sample_scanner::add_scanned(int sample) {
    for (const span& run : scanner_) rows_[run.y - area_.bottom][sample].include(run.x, run.x + run.count);
}

/// A sample is inside a triangle if its pixel's centre is inside the triangle moved the opposite way.
void sample_scanner::add_triangle(primitive shape) {
    const std::array<int, 3> x = shape.x;
    const std::array<int, 3> y = shape.y;
    for (int sample = 0; sample < sample_count_; ++sample) {
        const sample_offset offset = get_sample_offset(sample_count_, sample);
        for (std::size_t i = 0; i < x.size(); ++i) {
            shape.x[i] = x[i] - offset.x;
            shape.y[i] = y[i] - offset.y;
        }
        scanner_.triangle(shape);
        add_scanned(sample);
    }
}

void sample_scanner::list_runs() {
    runs_.clear();
    for (int y = area_.bottom; const auto& row : rows_) {
        interval hull;
        for (const interval& covered : row) hull.include(covered.left, covered.right);
        if (hull.left < hull.right) runs_.push_back({hull.left, y, hull.right - hull.left});
        ++y;
    }
}

void sample_scanner::scan_triangle(const primitive& shape) {
    begin_scan(shape, 3, 0);
    add_triangle(shape);
    list_runs();
}

void sample_scanner::scan_line(const primitive& shape, float width, scanner::stipple& stipple) {
    begin_scan(shape, 2, static_cast<int>(width / 2) + 1);
    const double dx = shape.x[1] - shape.x[0];
    const double dy = shape.y[1] - shape.y[0];
    const double length = std::max(std::sqrt(dx * dx + dy * dy), 1.0);
    start_ = {shape.x[0], shape.y[0]};
    direction_ = {dx / length, dy / length};
    stipple_ = stipple;
    stipple.position += static_cast<word>(std::lround(length / subpixels_per_pixel));

    const auto across_x = static_cast<int>(std::lround(-direction_[1] * width * half_pixel));
    const auto across_y = static_cast<int>(std::lround(direction_[0] * width * half_pixel));
    const auto get_corner = [&](int end, int side) {
        return std::pair(shape.y[end] + side * across_y, shape.x[end] + side * across_x);
    };
    for (const int end : {0, 1}) {
        std::array corners{get_corner(0, 1), get_corner(1, -1), get_corner(end, 2 * end - 1)};
        std::ranges::sort(corners);
        primitive half = shape;
        for (std::size_t i = 0; i < corners.size(); ++i) std::tie(half.y[i], half.x[i]) = corners[i];
        add_triangle(half);
    }
    list_runs();
}

void sample_scanner::add_disc(const primitive& shape, float size, int sample) {
    const double radius = double{size} * half_pixel;
    for (int y = area_.bottom; y < area_.top; ++y) {
        const double rise = y * subpixels_per_pixel + half_pixel - shape.y[0];
        if (std::abs(rise) >= radius) continue;
        const double half_width = std::sqrt(radius * radius - rise * rise);
        const double centre = shape.x[0] - half_pixel;
        const auto left = static_cast<int>(std::floor((centre - half_width) / subpixels_per_pixel)) + 1;
        const auto right = static_cast<int>(std::ceil((centre + half_width) / subpixels_per_pixel));
        rows_[y - area_.bottom][sample].include(std::max(left, area_.left), std::min(right, area_.right));
    }
}

void sample_scanner::scan_point(const primitive& shape, float size) {
    begin_scan(shape, 1, static_cast<int>(size / 2) + 1);
    primitive moved = shape;
    for (int sample = 0; sample < sample_count_; ++sample) {
        const sample_offset offset = get_sample_offset(sample_count_, sample);
        moved.x[0] = shape.x[0] - offset.x;
        moved.y[0] = shape.y[0] - offset.y;
        if (is_sprite(shape)) {
            scanner_.sprite(moved, size);
            add_scanned(sample);
        } else {
            add_disc(moved, size, sample);
        }
    }
    list_runs();
}

pixel_mask sample_scanner::get_stipple_mask(const span& pixels, int sample) const {
    const sample_offset offset = get_sample_offset(sample_count_, sample);
    const int rise = pixels.y * subpixels_per_pixel + half_pixel + offset.y - start_[1];
    pixel_mask mask = 0;
    for (int i = 0; i < pixels.count; ++i) {
        const int run = (pixels.x + i) * subpixels_per_pixel + half_pixel + offset.x - start_[0];
        const double distance = (run * direction_[0] + rise * direction_[1]) / subpixels_per_pixel;
        const word position = stipple_.position + static_cast<word>(std::max(distance, 0.0));
        mask |= pixel_mask{stipple_.pattern >> (position / stipple_.factor % 16) & 1} << i;
    }
    return mask;
}

sample_masks sample_scanner::get_masks(const span& pixels) const {
    sample_masks masks{};
    for (int sample = 0; sample < sample_count_; ++sample) {
        const interval& covered = rows_[pixels.y - area_.bottom][sample];
        const int first = std::max(covered.left - pixels.x, 0);
        const int end = std::min(covered.right - pixels.x, pixels.count);
        if (first >= end) continue;
        masks[sample] = first_pixels(end - first) << first;
        if (stipple_.pattern != 0xffff) masks[sample] &= get_stipple_mask(pixels, sample);
    }
    return masks;
}

}  // namespace rastersim
