#include <algorithm>
#include <cmath>
#include <tuple>

#include "models/graphics/traversal/scan.h"
#include "models/graphics/traversal/stepper.h"

namespace rastersim {
namespace {

/// Measures pixel centres along and across a line, from its start. A point is a line of no length.
struct line_frame {
    explicit line_frame(const primitive& shape)
        : start_x(static_cast<double>(shape.x[0]) / subpixels_per_pixel - 0.5),
          start_y(static_cast<double>(shape.y[0]) / subpixels_per_pixel - 0.5) {
        if (shape.kind == primitive_kind::point) return;
        const double dx = static_cast<double>(shape.x[1] - shape.x[0]) / subpixels_per_pixel;
        const double dy = static_cast<double>(shape.y[1] - shape.y[0]) / subpixels_per_pixel;
        length = std::sqrt(dx * dx + dy * dy);
        cosine = dx / length;
        sine = dy / length;
    }
    double along(int x, int y) const { return (x - start_x) * cosine + (y - start_y) * sine; }
    double across(int x, int y) const { return (y - start_y) * cosine - (x - start_x) * sine; }

    double start_x;
    double start_y;
    double length = 0;
    double cosine = 1;
    double sine = 0;
};

/// How much of the unit interval around `centre` lies between `low` and `high`.
double overlap(double centre, double low, double high) {
    return std::max(0.0, std::min(centre + 0.5, high) - std::max(centre - 0.5, low));
}

struct open_interval {
    double low;
    double high;

    /// Keeps the x for which at_zero + slope * x lies between `least` and `most`.
    void keep(double at_zero, double slope, double minimum, double maximum) {
        if (slope == 0) {
            if (at_zero <= minimum || at_zero >= maximum) high = low;
            return;
        }
        const double one = (minimum - at_zero) / slope;
        const double other = (maximum - at_zero) / slope;
        low = std::max(low, std::min(one, other));
        high = std::min(high, std::max(one, other));
    }
    int first() const { return static_cast<int>(std::floor(low)) + 1; }
    int end() const { return static_cast<int>(std::ceil(high)); }
};

/// The part of a triangle's edge that lies in one row of pixels.
struct edge_piece {
    edge_piece(const primitive& shape, int low, int high, int row) {
        const int bottom = std::max(shape.y[low], row * subpixels_per_pixel);
        const int top = std::min(shape.y[high], (row + 1) * subpixels_per_pixel);
        if (bottom >= top) return;
        const auto x_at = [&](int y) {
            const double run = shape.x[high] - shape.x[low];
            return (shape.x[low] + run * (y - shape.y[low]) / (shape.y[high] - shape.y[low])) /
                   subpixels_per_pixel;
        };
        height = static_cast<double>(top - bottom) / subpixels_per_pixel;
        std::tie(left, right) = std::minmax({x_at(bottom), x_at(top)});
    }

    /// How much of pixel `x` lies to the left of the piece.
    double area_before(int x) const {
        if (right <= x) return 0;
        if (left >= x + 1) return height;
        const double from = std::max(left - x, 0.0);
        const double to = std::min(right - x, 1.0);
        if (left == right) return height * from;
        const double beyond = std::max(right - x - 1, 0.0);
        return height * ((to - from) * (from + to) / 2 + beyond) / (right - left);
    }

    double height = 0;
    double left = HUGE_VAL;
    double right = -HUGE_VAL;
};

/// The long edge first.
std::array<edge_piece, 3> edges_in_row(const primitive& shape, int row) {
    return {edge_piece(shape, 0, 2, row), edge_piece(shape, 0, 1, row), edge_piece(shape, 1, 2, row)};
}

}  // namespace

void scanner::smooth_triangle(const primitive& shape) {
    count_ = 0;
    const int top = std::min((shape.y[2] + subpixels_per_pixel - 1) >> subpixel_bits, bounds.top);
    for (int y = std::max(shape.y[0] >> subpixel_bits, bounds.bottom); y < top; ++y) {
        const auto [a, b, c] = edges_in_row(shape, y);
        add(static_cast<int>(std::floor(std::min({a.left, b.left, c.left}))),
            static_cast<int>(std::ceil(std::max({a.right, b.right, c.right}))), y);
    }
}

void spread_over_ends(primitive& line) {
    const line_frame frame(line);
    const auto kept = static_cast<float>(frame.length / (frame.length + 1));
    const auto to_middle_x =
        static_cast<float>(frame.start_x + frame.cosine * frame.length / 2 - line.origin_x);
    const auto to_middle_y =
        static_cast<float>(frame.start_y + frame.sine * frame.length / 2 - line.origin_y);
    const auto spread = [&](plane& value) {
        const float to_middle = value.per_x * to_middle_x + value.per_y * to_middle_y;
        value = {value.at_origin + to_middle * (1 - kept), value.per_x * kept, value.per_y * kept};
    };
    for (plane* value : {&line.z, &line.inverse_w, &line.eye_distance}) spread(*value);
    for (plane& value : line.color) spread(value);
    for (plane& value : line.texture) spread(value);
}

void scanner::smooth_line(const primitive& shape, float width, stipple& dashes) {
    count_ = 0;
    const line_frame line(shape);
    const double reach = (width + 1.0) / 2;
    const int margin = static_cast<int>(reach) + 2;
    const int bottom = std::max((std::min(shape.y[0], shape.y[1]) >> subpixel_bits) - margin, bounds.bottom);
    const int top = std::min((std::max(shape.y[0], shape.y[1]) >> subpixel_bits) + margin, bounds.top);
    for (int y = bottom; y < top; ++y) {
        open_interval row{bounds.left - 1.0, static_cast<double>(bounds.right)};
        row.keep(line.along(0, y), line.cosine, -0.5, line.length + 0.5);
        row.keep(line.across(0, y), -line.sine, -reach, reach);
        if (row.low >= row.high) continue;
        int left = row.first();
        for (int x = left; dashes.pattern != 0xffff && x < row.end(); ++x) {
            const word position = dashes.position + static_cast<word>(std::max(line.along(x, y), 0.0));
            if ((dashes.pattern >> (position / dashes.factor % 16) & 1) != 0) continue;
            add(left, x, y);
            left = x + 1;
        }
        add(left, row.end(), y);
    }
    dashes.position += static_cast<word>(std::lround(line.length));
}

void scanner::smooth_point(const primitive& shape, float size) {
    count_ = 0;
    const line_frame centre(shape);
    const double reach = size / 2 + 0.5;
    const open_interval rows{centre.start_y - reach, centre.start_y + reach};
    for (int y = rows.first(); y < rows.end(); ++y) {
        const double rise = centre.across(0, y);
        const double half_width = std::sqrt(std::max(0.0, reach * reach - rise * rise));
        const open_interval row{centre.start_x - half_width, centre.start_x + half_width};
        add(row.first(), row.end(), y);
    }
}

void coverage(const primitive& shape, float size, const span& pixels, float* shares) {
    if (shape.kind == primitive_kind::triangle) {
        const auto [a, b, c] = edges_in_row(shape, pixels.y);
        for (int i = 0, x = pixels.x; i < pixels.count; ++i, ++x)
            shares[i] = static_cast<float>(std::abs(a.area_before(x) - b.area_before(x) - c.area_before(x)));
        return;
    }
    const line_frame line(shape);
    const double half = size / 2.0;
    for (int i = 0; i < pixels.count; ++i) {
        const double along = line.along(pixels.x + i, pixels.y);
        const double across = line.across(pixels.x + i, pixels.y);
        // Measuring square to the line corrects for the slope, and the overlap along it for its end points.
        shares[i] = static_cast<float>(shape.kind == primitive_kind::point
                                           ? overlap(std::sqrt(along * along + across * across), -half, half)
                                           : overlap(along, 0, line.length) * overlap(across, -half, half));
    }
}

}  // namespace rastersim
