// The part of the painter that draws ellipses and their parts.
#include <algorithm>
#include <glm/geometric.hpp>
#include <optional>

#include "models/graphics/image/image_operands.h"
#include "models/raster/pixels/painter.h"

namespace rastersim {
namespace {

constexpr double radians = 3.14159265358979323846 / 180;

/// The part of an ellipse that an arc command keeps. Angles are those of the circle before it is stretched.
class arc_part {
public:
    explicit arc_part(const command& arc) : chord_(arc.u(6) != 0) {
        const double start = arc.f(4) + std::min(arc.f(5), 0.0F);
        sweep_ = std::abs(arc.f(5, 360));
        from_ = {std::cos(start * radians), std::sin(start * radians)};
        to_ = {std::cos((start + sweep_) * radians), std::sin((start + sweep_) * radians)};
    }

    bool holds(double x, double y) const {
        if (sweep_ >= 360) return true;
        if (chord_) return (to_[0] - from_[0]) * (y - from_[1]) < (to_[1] - from_[1]) * (x - from_[0]);
        const bool after_start = from_[0] * y >= from_[1] * x;
        const bool before_end = to_[0] * y < to_[1] * x;
        return sweep_ <= 180 ? after_start && before_end : after_start || before_end;
    }

private:
    bool chord_;
    double sweep_;
    std::array<double, 2> from_;
    std::array<double, 2> to_;
};

/// The ellipse through the centres of a box's outermost pixels, in chords that stay within 0.02 pixels of it.
std::vector<wide_line::point> arc_path(const command& arc, const rectangle& box) {
    const double sweep = std::clamp<double>(arc.f(5, 360), -360, 360);
    if (box.empty() || !std::isfinite(arc.f(4) + sweep)) return {};
    const wide_line::point radius = wide_line::point(box.width() - 1, box.height() - 1) / 2.0;
    const wide_line::point centre = wide_line::point(box.left, box.bottom) + radius + 0.5;
    const int chords =
        4 * static_cast<int>(std::ceil(4 * std::sqrt(std::max(radius.x, radius.y) + max_pen_pixels)));
    std::vector<wide_line::point> path;
    for (int i = 0; i <= chords; ++i) {
        const double angle = (arc.f(4) + sweep * i / chords) * radians;
        // Rounding keeps the last bits of the C library out of the image.
        const wide_line::point offset = radius * wide_line::point(std::cos(angle), std::sin(angle)) * 0x1p20;
        path.push_back(centre + wide_line::point(std::round(offset.x), std::round(offset.y)) * 0x1p-20);
    }
    if (std::abs(sweep) == 360) path.back() = path.front();
    return path;
}

/// How far along an arc each direction from its centre lies.
class arc_ruler {
public:
    arc_ruler(const command& arc, const std::vector<wide_line::point>& path)
        : start_(arc.f(4)), sweep_(std::clamp<double>(arc.f(5, 360), -360, 360)) {
        for (std::size_t i = 1; i < path.size(); ++i)
            lengths_.push_back(lengths_.back() + glm::distance(path[i - 1], path[i]));
    }

    double at(double x, double y) const {
        const double turns = (std::atan2(y, x) / radians - start_) / std::copysign(360, sweep_);
        const double share = saturated((turns - std::floor(turns)) * 360 / std::abs(sweep_));
        const double chords = share * static_cast<double>(lengths_.size() - 1);
        const double before = lengths_[static_cast<std::size_t>(chords)];
        return before + (chords - std::floor(chords)) *
                            (lengths_[static_cast<std::size_t>(std::ceil(chords))] - before);
    }

private:
    double start_;
    double sweep_;
    std::vector<double> lengths_{0};
};

}  // namespace

void painter::arc(const command& next) {
    const rectangle box = rectangle::sized(next.i(0), next.i(1), next.u(2), next.u(3));
    if (next.code == op::draw_arc && pen_.width > 0) return stroke(arc_path(next, box), true);
    const rectangle visible = box & clip_;
    if (visible.empty()) return;
    const arc_part part(next);
    std::optional<arc_ruler> ruler;
    if (next.code == op::draw_arc && pen_.line != pen_state::line_style::solid)
        ruler.emplace(next, arc_path(next, box));
    const auto ink_at = [&](double x, double y) {
        if (!part.holds(x, y)) return ink::none;
        return ruler ? get_ink(pen_.dashes.at(pen_.dash_offset + ruler->at(x, y))) : ink::foreground;
    };
    const double radius_x = box.width() / 2.0;
    const double radius_y = box.height() / 2.0;
    const auto get_height = [&](int y) { return (y + 0.5 - box.bottom) / radius_y - 1; };
    // How many pixels at each end of a row of the box lie outside the ellipse.
    const auto margin = [&](int y) {
        return first_pixel_from(radius_x * (1 - std::sqrt(std::max(1 - get_height(y) * get_height(y), 0.0))));
    };
    for (int y = visible.top - 1; y >= visible.bottom; --y) {
        const int outer = margin(y);
        const bool solid = next.code == op::fill_arc || y == box.bottom || y == box.top - 1;
        const int inner = solid ? box.width() : std::max({outer + 1, margin(y - 1), margin(y + 1)});
        int start = std::max(box.left + outer, visible.left);
        const int end = std::min(box.right - outer, visible.right);
        ink run = ink::none;
        for (int x = start; x <= end; ++x) {
            const bool hollow = x >= box.left + inner && x < box.right - inner;
            const ink color =
                x == end || hollow ? ink::none : ink_at((x + 0.5 - box.left) / radius_x - 1, get_height(y));
            if (color != run) {
                if (run != ink::none) fill_run(start, x, y, run);
                start = x;
                run = color;
            }
            if (hollow) x = box.right - inner - 1;
        }
    }
}

}  // namespace rastersim
