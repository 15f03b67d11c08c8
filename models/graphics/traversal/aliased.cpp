#include <algorithm>
#include <cstdlib>
#include <utility>

#include "models/graphics/traversal/scan.h"
#include "models/graphics/traversal/stepper.h"

namespace rastersim {
namespace {

/// The first column at or right of a triangle's edge, row by row, before it is rounded down. That is exact:
/// the numerator is a whole number and a half below 2^51, and the product errs by less than half its step.
struct edge {
    double numerator;
    double per_row;
    double reciprocal;

    /// From `row` upwards. A level edge bounds nothing, and lies far to its `side`: -1 or 1.
    edge(const primitive& shape, int low, int high, int row, int row_step, int side) {
        const std::int64_t dx = shape.x[high] - shape.x[low];
        const std::int64_t dy = shape.y[high] - shape.y[low];
        const std::int64_t rise = row * subpixels_per_pixel + half_pixel - shape.y[low];
        const std::int64_t start = ((shape.x[low] + half_pixel) * dy + rise * dx - 1) >> subpixel_bits;
        numerator = static_cast<double>(dy == 0 ? side * (std::int64_t{1} << 50) : start) + 0.5;
        per_row = static_cast<double>(dx * row_step);
        reciprocal = 1 / static_cast<double>(std::max<std::int64_t>(dy, 1));
    }
    double next() { return std::exchange(numerator, numerator + per_row) * reciprocal; }
};

/// The first column whose diamond a line leaves after passing this position on its way right.
int first_exit(int major, int minor) {
    const int past_centre = (major & (subpixels_per_pixel - 1)) - half_pixel;
    const int off_centre = std::abs((minor & (subpixels_per_pixel - 1)) - half_pixel);
    return first_centre(major) - (past_centre > 0 && past_centre + off_centre < half_pixel);
}

}  // namespace

void scanner::triangle(const primitive& shape) {
    count_ = 0;
    const int step = row_step;
    const auto own_row_from = [&](int y) {
        return step == 1 || y > row_phase ? y : y + (row_phase - y) % step;
    };
    const int bottom = own_row_from(std::max(first_centre(shape.y[0]), bounds.bottom));
    const int top = std::min(first_centre(shape.y[2]), bounds.top);
    if (bottom >= top) return;
    if (runs_.size() < static_cast<std::size_t>(top - bottom)) runs_.resize(top - bottom);

    // Each side is the inner of two edges: the short ones, or the long one twice. So rows need no branch.
    const auto from_first = [&](int corner) {
        return std::pair<std::int64_t, std::int64_t>(shape.x[corner] - shape.x[0],
                                                     shape.y[corner] - shape.y[0]);
    };
    const int knee_is_left =
        from_first(1).first * from_first(2).second < from_first(2).first * from_first(1).second;
    const int knee_side = 1 - 2 * knee_is_left;
    const edge edges[] = {{shape, 0, 2, bottom, step, 0},
                          {shape, 0, 1, bottom, step, knee_side},
                          {shape, 1, 2, bottom, step, knee_side}};
    edge lefts[] = {edges[knee_is_left], edges[2 * knee_is_left]};
    edge rights[] = {edges[1 - knee_is_left], edges[2 - 2 * knee_is_left]};
    const double minimum = bounds.left;
    const double maximum = bounds.right;
    span* next = runs_.data();
    for (int y = bottom; y < top; y += step) {
        const auto left = static_cast<int>(std::max(std::max(lefts[0].next(), lefts[1].next()), minimum));
        const auto right = static_cast<int>(std::min(std::min(rights[0].next(), rights[1].next()), maximum));
        *next = {left, y, right - left};
        next += left < right;
    }
    count_ = next - runs_.data();
}

void scanner::line(const primitive& shape, int width, stipple& dashes) {
    width = feature(width > 1) ? width : 1;
    count_ = 0;
    const bool x_major = std::abs(shape.x[1] - shape.x[0]) >= std::abs(shape.y[1] - shape.y[0]);
    const std::array<int, 3>& major = x_major ? shape.x : shape.y;
    const std::array<int, 3>& minor = x_major ? shape.y : shape.x;
    // A line that runs backwards is mirrored: step n is then pixel -1 - n.
    const int mirror = major[1] < major[0] ? -1 : 0;
    const int from = mirror != 0 ? -major[0] : major[0];
    const int to = mirror != 0 ? -major[1] : major[1];
    const int shift = (width - 1) * half_pixel;
    // Only the steps within the bounds are taken, but the stipple pattern advances over all.
    const int line_first = first_exit(from, minor[0]);
    const int line_last = std::max(first_exit(to, minor[1]), line_first);
    const int low = x_major ? bounds.left : bounds.bottom;
    const int high = x_major ? bounds.right : bounds.top;
    const int first = std::max(line_first, mirror != 0 ? -high : low);
    const int last = std::min(line_last, mirror != 0 ? -low : high);
    word position = dashes.position + (first - line_first);
    dashes.position += line_last - line_first;

    const std::int64_t run = to - from;
    const std::int64_t rise = minor[1] - minor[0];
    stepper across((minor[0] - shift) * run + (first * subpixels_per_pixel + half_pixel - from) * rise,
                   subpixels_per_pixel * rise, subpixels_per_pixel * run);
    if (first >= last) return;

    // Each step adds at most `width` runs, which are kept without a branch if any of them is inside.
    const std::size_t capacity = std::size_t{1} * (last - first) * width + 1;
    if (runs_.size() < capacity) runs_.resize(capacity);
    const rectangle inside = bounds;
    span* next = runs_.data();
    const auto keep = [&](bool is_drawn, int from_x, int to_x, int y) __attribute__((always_inline)) {
        const int left = std::max(from_x, inside.left);
        const int count = std::min(to_x, inside.right) - left;
        *next = {left, y, count};
        next += is_drawn & (count > 0) & (y >= inside.bottom) & (y < inside.top);
    };
    const auto lit = [&, solid = dashes.pattern == 0xffff] {
        return !feature(!solid) || (dashes.pattern >> (position++ / dashes.factor % 16) & 1) != 0;
    };
    for (int step = first; !x_major && step < last; ++step, across.advance())
        keep(lit(), across.value(), across.value() + width, step ^ mirror);
    for (int step = first, run_start = first; x_major && step < last; ++step) {
        const int at = across.value();
        across.advance();
        const bool drawn = lit();
        if (drawn && across.value() == at && step + 1 < last) continue;
        const int run_end = step + drawn;
        for (int y = at; y < at + width; ++y)
            keep(true, mirror != 0 ? -run_end : run_start, mirror != 0 ? -run_start : run_end, y);
        run_start = step + 1;
    }
    count_ = next - runs_.data();
}

void scanner::point(const primitive& shape, int size) {
    count_ = 0;
    const int left = (shape.x[0] - (size - 1) * half_pixel) >> subpixel_bits;
    const int bottom = (shape.y[0] - (size - 1) * half_pixel) >> subpixel_bits;
    for (int y = bottom; y < bottom + size; ++y) add(left, left + size, y);
}

void scanner::sprite(const primitive& shape, float size) {
    count_ = 0;
    const int radius = static_cast<int>(size * half_pixel);
    const auto to_pixel = [](int edge) { return (edge + half_pixel - 1) >> subpixel_bits; };
    for (int y = to_pixel(shape.y[0] - radius); y < to_pixel(shape.y[0] + radius); ++y)
        add(to_pixel(shape.x[0] - radius), to_pixel(shape.x[0] + radius), y);
}

}  // namespace rastersim
