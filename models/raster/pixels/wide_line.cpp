#include "models/raster/pixels/wide_line.h"

#include <algorithm>
#include <glm/geometric.hpp>

namespace rastersim {
namespace {

/// X11 bevels a miter sharper than 11 degrees, which would reach this many half widths.
constexpr double longest_miter = 10.43;

glm::dvec2 get_left(glm::dvec2 along) {
    return {-along.y, along.x};
}

}  // namespace

wide_line::wide_line(const pen_state& pen, const rectangle& clip, std::vector<point> path, bool curved)
    : pen_(pen),
      clip_(clip),
      half_width_(pen.width / 2.0),
      join_(curved ? pen_state::join_style::round : pen.join),
      rows_(clip.empty() ? 0 : clip.height()) {
    path.erase(std::unique(path.begin(), path.end()), path.end());
    if (path.empty() || rows_.empty()) return;
    if (pen.line == pen_state::line_style::double_dash) {
        ink_ = ink::background;
        trace(path, false);
        ink_ = ink::foreground;
    }
    trace(path, pen.line != pen_state::line_style::solid);
}

void wide_line::trace(const std::vector<point>& path, bool dashed) {
    const auto on_after = [&](double distance) { return !dashed || pen_.dashes.at(distance).on; };
    const auto on_before = [&](double distance) {
        return on_after(distance) != (dashed && pen_.dashes.at(distance).from == distance);
    };
    double distance = pen_.dash_offset;
    point first_along{1, 0};
    point along = first_along;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const point before = along;
        const double length = glm::distance(path[i - 1], path[i]);
        along = (path[i] - path[i - 1]) / length;
        if (i == 1) first_along = along;
        if (i > 1 && on_before(distance) && on_after(distance)) join(path[i - 1], before, along);
        dashed ? dashes(path[i - 1], path[i], distance) : body(path[i - 1], path[i], along);
        distance += length;
    }
    const bool starts = on_after(pen_.dash_offset);
    const bool ends = path.size() == 1 ? starts : on_before(distance);
    const bool closed = path.size() > 2 && path.front() == path.back();
    if (closed && starts && ends) return join(path.front(), along, first_along);
    if (closed && pen_.line == pen_state::line_style::double_dash) return;
    if (starts) cap(path.front(), -first_along);
    if (ends) cap(path.back(), along);
}

/// Takes only the stretch of the segment that can reach the clip rectangle.
void wide_line::dashes(point from, point to, double distance) {
    const double length = glm::distance(from, to);
    const point along = (to - from) / length;
    const point centre = point(clip_.left + clip_.right, clip_.bottom + clip_.top) / 2.0;
    const double nearest = glm::dot(centre - from, along);
    const double reach = (clip_.width() + clip_.height()) / 2.0 + half_width_;
    const double end = distance + length;
    const bool capped = pen_.line == pen_state::line_style::on_off_dash;
    for (double at = distance + std::max(nearest - reach, 0.0);
         at < std::min(end, distance + nearest + reach);) {
        const dash_pattern::dash dash = pen_.dashes.at(at);
        at = std::max(dash.to, std::nextafter(at, end));  // even where a path is too long to count exactly
        if (!dash.on) continue;
        const point start = from + along * std::max(dash.from - distance, 0.0);
        const point stop = dash.to < end ? from + along * (dash.to - distance) : to;
        body(start, stop, along);
        if (capped && dash.from >= distance && dash.from > pen_.dash_offset) cap(start, -along);
        if (capped && dash.to <= end) cap(stop, along);
    }
}

void wide_line::body(point from, point to, point along) {
    const point across = get_left(along);
    mark({{from, along},
          {to, -along},
          {from + across * half_width_, -across},
          {from - across * half_width_, across}},
         from, to, std::abs(across.y) * half_width_, false);
}

/// Fills the wedge that two segments leave open on the outside of a turn.
void wide_line::join(point corner, point before, point after) {
    const half_plane past_first{corner, before};
    const half_plane short_of_second{corner, -after};
    if (join_ == pen_state::join_style::round)
        return mark({past_first, short_of_second}, corner, corner, half_width_, true);
    const double side = glm::dot(get_left(before), after) < 0 ? 1 : -1;
    const half_plane first_edge{corner + get_left(before) * side * half_width_, get_left(before) * -side};
    const half_plane second_edge{corner + get_left(after) * side * half_width_, get_left(after) * -side};
    const double miter = 2 / glm::length(before + after);
    if (join_ == pen_state::join_style::miter && miter <= longest_miter)
        mark({past_first, short_of_second, first_edge, second_edge}, corner, corner, miter * half_width_,
             false);
    else
        mark({past_first, short_of_second, {first_edge.on_edge, after - before}}, corner, corner, half_width_,
             false);
}

void wide_line::cap(point end, point outward) {
    if (pen_.cap == pen_state::cap_style::round) mark({{end, outward}}, end, end, half_width_, true);
    if (pen_.cap == pen_state::cap_style::projecting) body(end, end + outward * half_width_, outward);
}

void wide_line::mark(std::initializer_list<half_plane> sides, point from, point to, double reach,
                     bool round) {
    const int bottom = std::max(clip_.bottom, first_pixel_from(std::min(from.y, to.y) - reach));
    const int top = std::min(clip_.top, first_pixel_from(std::max(from.y, to.y) + reach));
    for (int y = bottom; y < top; ++y) {
        const double height = y + 0.5;
        double left = clip_.left;
        double right = clip_.right;
        if (round) {
            const double half_chord =
                std::sqrt(std::max(reach * reach - (height - from.y) * (height - from.y), 0.0));
            left = std::max(left, from.x - half_chord);
            right = std::min(right, from.x + half_chord);
        }
        // Pieces that meet find the same place for their common edge, so no pixel falls between them.
        for (const auto& [on_edge, inward] : sides) {
            if (inward.x == 0) {
                if (inward.y > 0 ? height < on_edge.y : height >= on_edge.y) right = left;
                continue;
            }
            const double x = on_edge.x - (height - on_edge.y) * inward.y / inward.x;
            inward.x > 0 ? left = std::max(left, x) : right = std::min(right, x);
        }
        const int first = first_pixel_from(left);
        const int end = first_pixel_from(right);
        if (first >= end) continue;
        edge_steps_ += 2;
        row& marked = rows_[y - clip_.bottom];
        if (marked.pixels.empty()) marked = {first, end, std::vector<ink>(clip_.width())};
        marked.left = std::min(marked.left, first);
        marked.right = std::max(marked.right, end);
        std::fill_n(&marked.pixels[first - clip_.left], end - first, ink_);
    }
}

void wide_line::for_each_run(const std::function<void(int, int, int, ink)>& use) const {
    for (int i = static_cast<int>(rows_.size()) - 1; i >= 0; --i) {
        const row& marked = rows_[i];
        for (int left = marked.left, right = left; left < marked.right; left = right) {
            const ink color = marked.pixels[left - clip_.left];
            while (right < marked.right && marked.pixels[right - clip_.left] == color) ++right;
            if (color != ink::none) use(left, right, clip_.bottom + i, color);
        }
    }
}

}  // namespace rastersim
