#include "models/raster/pixels/painter.h"

#include <algorithm>
#include <cmath>

namespace rastersim {
namespace {

/// Edge and ellipse steps that the engine takes before a primitive's first pixel.
constexpr int painter_setup_clocks = 4;

}  // namespace

void painter::draw(const command& next) {
    const rectangle box = rectangle::sized(next.i(0), next.i(1), next.u(2), next.u(3));
    path_.spend_clocks(painter_setup_clocks);
    switch (next.code) {
        case op::fill_rectangle: return fill(box);
        case op::draw_rectangle: return outline(box);
        case op::draw_lines: return lines(next, 0, next.size);
        case op::fill_polygon: return polygon(next);
        case op::draw_arc:
        case op::fill_arc: return arc(next);
        case op::draw_points:
            for (word i = 0; i + 2 <= next.size; i += 2) {
                const point at = point_at(next, i);
                fill_run(at.x, at.x + 1, at.y);
            }
            return;
        case op::draw_segments:
            for (word i = 0; i + 4 <= next.size; i += 4) lines(next, i, i + 4);
            return;
        default: return;
    }
}

painter::point painter::point_at(const command& list, word index) {
    return {first_pixel_from(list.f(index)), first_pixel_from(list.f(index + 1))};
}

void painter::fill_run(int left, int right, int y, ink color) {
    const rectangle run = rectangle{left, y, right, y + 1} & clip_;
    if (run.empty()) return;
    if (color == ink::gap) return path_.spend_clocks(run.width());
    using style = pen_state::fill_style;
    const word set =
        color == ink::foreground || pen_.fill == style::opaque_stippled ? pen_.foreground : pen_.background;
    colors_.assign(run.width(), set);
    pixel_row row{run.left, y, run.width(), colors_.data()};
    if (pen_.fill != style::solid) {
        const rectangle& pattern_bounds = pen_.pattern_area;
        const word* pattern =
            &pen_.pattern[std::size_t{1} * modulo(y - pattern_bounds.bottom, pattern_bounds.height()) *
                          pattern_bounds.width()];
        covered_.resize(row.count);
        for (int i = 0, column = modulo(run.left - pattern_bounds.left, pattern_bounds.width());
             i < row.count; ++i) {
            covered_[i] = pattern[column] != 0;
            colors_[i] = pen_.fill == style::tiled ? pattern[column] : covered_[i] ? set : pen_.background;
            if (++column == pattern_bounds.width()) column = 0;
        }
        if (pen_.fill == style::stippled) row.covered = covered_.data();
    }
    path_.draw({}, row);
}

void painter::draw_glyph_row(int x, int y, int count, const byte* set, bool opaque) {
    colors_.resize(count);
    for (int i = 0; i < count; ++i) colors_[i] = set[i] ? pen_.foreground : pen_.background;
    path_.draw({}, {x, y, count, colors_.data(), nullptr, nullptr, opaque ? nullptr : set});
}

void painter::fill(const rectangle& area) {
    const rectangle visible = area & clip_;
    for (int y = visible.top - 1; y >= visible.bottom; --y) fill_run(visible.left, visible.right, y);
}

void painter::outline(const rectangle& area) {
    if (area.empty()) return;
    if (pen_.width > 0 || pen_.line != pen_state::line_style::solid) {
        const wide_line::point low(area.left + 0.5, area.bottom + 0.5);
        const wide_line::point high(area.right - 0.5, area.top - 0.5);
        return stroke({low, {high.x, low.y}, high, {low.x, high.y}, low});
    }
    if (area.width() <= 2 || area.height() <= 2) return fill(area);
    fill({area.left, area.top - 1, area.right, area.top});
    fill({area.left, area.bottom + 1, area.left + 1, area.top - 1});
    fill({area.right - 1, area.bottom + 1, area.right, area.top - 1});
    fill({area.left, area.bottom, area.right, area.bottom + 1});
}

/// Bresenham's pixels, found from each step's number so that only the visible steps are taken. Dashes are
/// measured in steps, from `place` on.
void painter::thin_line(point from, point to, bool with_end, double pattern_bounds) {
    const std::int64_t dx = to.x - from.x;
    const std::int64_t dy = to.y - from.y;
    const bool x_major = std::abs(dx) >= std::abs(dy);
    const std::int64_t steps = std::abs(x_major ? dx : dy);
    const auto moved = [steps](std::int64_t distance, std::int64_t step) {
        const std::int64_t length = steps == 0 ? 0 : (2 * std::abs(distance) * step + steps) / (2 * steps);
        return static_cast<int>(distance < 0 ? -length : length);
    };
    const int low = x_major ? clip_.left - from.x : clip_.bottom - from.y;
    const int high = x_major ? clip_.right - from.x : clip_.top - from.y;
    const bool solid = pen_.line == pen_state::line_style::solid;
    const bool rising = (x_major ? dx : dy) >= 0;
    const std::int64_t end = std::min<std::int64_t>(steps + with_end, rising ? high : 1 - low);
    for (std::int64_t step = std::max(0, rising ? low : 1 - high); step < end; ++step) {
        const int first_x = from.x + moved(dx, step);
        const int y = moved(dy, step);
        const dash_pattern::dash dash = solid ? dash_pattern::dash{0, INFINITY, true}
                                              : pen_.dashes.at(pattern_bounds + static_cast<double>(step));
        while (step + 1 < end && pattern_bounds + static_cast<double>(step + 1) < dash.to &&
               moved(dy, step + 1) == y)
            ++step;
        const int last_x = from.x + moved(dx, step);
        fill_run(std::min(first_x, last_x), std::max(first_x, last_x) + 1, from.y + y, get_ink(dash));
    }
}

void painter::stroke(const std::vector<wide_line::point>& path, bool curved) {
    if (pen_.width > 0) {
        const wide_line shape(pen_, clip_, path, curved);
        path_.spend_clocks(shape.edge_steps());
        return shape.for_each_run(
            [this](int left, int right, int y, ink color) { fill_run(left, right, y, color); });
    }
    const auto pixel = [&](std::size_t i) { return point(path[i] - 0.5); };
    double pattern_bounds = pen_.dash_offset;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const point step = pixel(i) - pixel(i - 1);
        const bool closes = pattern_bounds > pen_.dash_offset && path[i] == path[0];
        thin_line(pixel(i - 1), pixel(i),
                  i + 1 == path.size() && !closes && pen_.cap != pen_state::cap_style::not_last,
                  pattern_bounds);
        pattern_bounds += std::max(std::abs(step.x), std::abs(step.y));
    }
}

void painter::lines(const command& points, word first, word end) {
    std::vector<wide_line::point> path;
    for (word i = first; i + 2 <= end; i += 2) path.push_back(wide_line::point(point_at(points, i)) + 0.5);
    stroke(path);
}

/// Pixels whose centres are inside.
void painter::polygon(const command& next) {
    struct crossing {
        int y;
        int x;
        int turn;
    };
    std::vector<crossing> crossings;
    const word corners = next.size < 3 ? 0 : (next.size - 1) / 2;
    for (word i = 0; i < corners; ++i) {
        point low = point_at(next, 1 + 2 * i);
        point high = point_at(next, 1 + 2 * ((i + 1) % corners));
        const int turn = low.y < high.y ? 1 : -1;
        if (turn < 0) std::swap(low, high);
        for (int y = std::max(low.y, clip_.bottom); y < std::min(high.y, clip_.top); ++y) {
            crossings.push_back(
                {y, first_pixel_from(low.x + (y + 0.5 - low.y) * (high.x - low.x) / (high.y - low.y)), turn});
        }
    }
    path_.spend_clocks(crossings.size());
    std::stable_sort(crossings.begin(), crossings.end(),
                     [](auto& a, auto& b) { return a.y != b.y ? a.y > b.y : a.x < b.x; });
    const int inside_bits = next.u(0) == 0 ? 1 : ~0;
    int winding = 0;
    for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
        winding += crossings[i].turn;
        if (winding & inside_bits) fill_run(crossings[i].x, crossings[i + 1].x, crossings[i].y);
    }
}

}  // namespace rastersim
