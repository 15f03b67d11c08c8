#include "models/raster/pixels/zoom.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace rastersim {
namespace {

/// The pixels from `least` to `most` whose centres lie between two edges. Not-a-number gives none.
std::pair<int, int> pixels_between(double one_edge, double other_edge, int minimum, int maximum) {
    if (std::isnan(one_edge + other_edge) || minimum >= maximum) return {0, 0};
    const auto pixel = [&](double edge) {
        return static_cast<int>(std::clamp<double>(std::ceil(edge - 0.5), minimum, maximum));
    };
    return {pixel(std::min(one_edge, other_edge)), pixel(std::max(one_edge, other_edge))};
}

}  // namespace

zoomed_image::zoomed_image(const window_vertex& origin, float zoom_x, float zoom_y, int width, bool mirrored,
                           const rectangle& clip)
    : origin_(origin), zoom_y_(zoom_y), clip_(clip), consecutive_(zoom_x == 1 && !mirrored) {
    std::tie(clip_.left, clip_.right) =
        pixels_between(origin.x, origin.x + double{zoom_x} * width, clip.left, clip.right);
    for (int x = clip_.left; x < clip_.right; ++x) {
        const int column = static_cast<int>(std::clamp((x + 0.5 - origin.x) / zoom_x, 0.0, width - 1.0));
        columns_.push_back(mirrored ? width - 1 - column : column);
    }
}

rectangle zoomed_image::get_row_area(int y) const {
    const auto [bottom, top] =
        pixels_between(origin_.y + zoom_y_ * y, origin_.y + zoom_y_ * (y + 1), clip_.bottom, clip_.top);
    return {clip_.left, bottom, clip_.right, top};
}

std::uint64_t zoomed_image::draw(pixel_path& path, pixel_row row) {
    const rectangle row_area = get_row_area(row.y);
    if (row_area.empty()) return 0;
    const auto scale = [this](auto*& values, auto& scaled) {
        if (values == nullptr) return;
        if (consecutive_) {
            values += columns_[0];
            return;
        }
        scaled.resize(columns_.size());
        for (std::size_t i = 0; i < columns_.size(); ++i) scaled[i] = values[columns_[i]];
        values = scaled.data();
    };
    scale(row.colors, colors_);
    scale(row.depths, depths_);
    scale(row.stencils, stencils_);
    scale(row.covered, covered_);
    row.x = row_area.left;
    row.count = row_area.width();
    for (row.y = row_area.bottom; row.y < row_area.top; ++row.y) path.draw(origin_, row);
    return std::uint64_t{1} * row_area.width() * row_area.height();
}

}  // namespace rastersim
