// The part of the pixel unit that copies a texture level to the window.
#include <algorithm>
#include <cmath>

#include "models/raster/pixels/pixel_unit.h"

namespace rastersim {
namespace {

/// Maps the pixels between two edges of the window to the texels of one axis.
struct stretched_axis {
    double start;
    double end;
    int texel_count;

    /// The first pixel whose centre is past the lower edge, and the first past the upper.
    std::pair<int, int> get_pixel_range() const {
        const auto to_pixel = [](double edge) {
            return static_cast<int>(std::ceil(std::clamp(edge, -0x1p20, 0x1p20) - 0.5));
        };
        return {to_pixel(std::min(start, end)), to_pixel(std::max(start, end))};
    }
    double get_position(int pixel) const { return (pixel + 0.5 - start) * texel_count / (end - start); }
    int get_texel(double position) const {
        return std::clamp(static_cast<int>(std::floor(position)), 0, texel_count - 1);
    }
};

}  // namespace

void pixel_unit::draw_texture(const command& next) {
    const texture_slice slice = textures_.read_slice(next);
    const word planes = next.u(3);
    const bool has_planes =
        planes == GL_STENCIL ? slice.format.has_stencil() : slice.format.is_depth() == (planes == GL_DEPTH);
    if (slice.texels.empty() || !has_planes || !std::isfinite(next.f(5) + next.f(6) + next.f(7) + next.f(8)))
        return;
    const stretched_axis columns{next.f(5), next.f(7), slice.width};
    const stretched_axis rows{next.f(6), next.f(8), slice.height};
    const auto [left, right] = columns.get_pixel_range();
    const auto [bottom, top] = rows.get_pixel_range();
    const rectangle area = rectangle{left, bottom, right, top} & path_.drawable();
    if (area.empty()) return;
    add_to(pixels_copied_, slice.texels.size());

    const auto load = [&](double u, double v) {
        return slice.texels[rows.get_texel(v) * slice.width + columns.get_texel(u)];
    };
    const auto sample = [&](double u, double v) -> word {
        const bit_field& depth = slice.format.channels[0];
        if (planes == GL_STENCIL) return load(u, v) & 255;
        if (planes == GL_DEPTH) return quantised(1.0 * depth.of(load(u, v)) / depth.maximum(), ~word{0});
        if (next.u(4) != GL_LINEAR) return load(u, v);
        rgba sum{};
        for (const double x : {std::floor(u - 0.5) + 0.5, std::floor(u + 0.5) + 0.5}) {
            for (const double y : {std::floor(v - 0.5) + 0.5, std::floor(v + 0.5) + 0.5}) {
                const auto weight = static_cast<float>((1 - std::abs(x - u)) * (1 - std::abs(y - v)));
                for (int c = 0; c < 4; ++c) sum[c] += weight * from_rgba8(load(x, y))[c];
            }
        }
        return to_rgba8(sum);
    };
    words_.resize(area.width());
    for (int y = area.top - 1; y >= area.bottom; --y) {
        for (int x = area.left; x < area.right; ++x)
            words_[x - area.left] = sample(columns.get_position(x), rows.get_position(y));
        pixel_row row{.x = area.left,
                      .y = y,
                      .count = area.width(),
                      .direct = true,
                      .is_depth_only = planes == GL_DEPTH};
        (planes == GL_STENCIL ? row.stencils : planes == GL_DEPTH ? row.depths : row.colors) = words_.data();
        path_.draw({}, row);
    }
}

}  // namespace rastersim
