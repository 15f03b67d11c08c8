#include "models/display/pixel_pipes.h"

#include <algorithm>
#include <cmath>

#include "models/graphics/convert/rgb_decoder.h"

namespace rastersim {
namespace {

void put_color(byte* to, const pixel_pipes::rgb& color) {
    std::copy(color.begin(), color.end(), to);
}

}  // namespace

pixel_pipes::pixel_pipes(const frame_layout& layout) : overlay_(layout.overlay()) {
    set_gamma(1);
}

void pixel_pipes::set_gamma(double gamma) {
    if (!(gamma > 0)) return;
    for (std::size_t level = 0; level < gamma_.size(); ++level)
        gamma_[level].fill(dac_level(std::pow(level / 255.0, 1 / gamma)));
    has_gamma_ = gamma != 1;
}

void pixel_pipes::apply(const command& next) {
    switch (next.code) {
        case op::color_map: return load_table(color_map_, next);
        case op::cursor_colors: return load_table(cursor_colors_, next);
        case op::gamma: return set_gamma(next.f(0));
        case op::gamma_table: has_gamma_ = true; return load_table(gamma_, next);
        case op::overlay_map: overlay_loaded_ = true; return load_table(overlay_map_, next);
        case op::overlay_mode: overlay_use_ = static_cast<overlay_use>(std::min<word>(next.u(0), 2)); return;
        case op::cursor_glyph:
            for (int row = 0; row < cursor_size; ++row) cursor_planes_[next.u(0) & 1][row] = next.u(1 + row);
            return;
        case op::cursor:
            cursor_shown_ = true;
            cursor_x_ = next.i(0);
            cursor_y_ = next.i(1);
            return;
        case op::hide_cursor: cursor_shown_ = false; return;
        default: return;
    }
}

void pixel_pipes::color_run(const display_mode& mode, int eye, const byte* stored, const byte* ancillary,
                            int count, byte* colors) const {
    const bool from_planes = mode.shows == display_mode::source::frame_buffer;
    if (from_planes) rgb_decoder(mode.eyes[eye])(stored, count, colors);
    if (mode.shows == display_mode::source::none) std::fill_n(colors, 3 * count, 0);
    const bool indexed = from_planes && mode.eyes[eye].indexed;
    const bool overlaid = uses_overlay();
    if (!indexed && !overlaid) return;
    for (int i = 0; i < count; ++i, colors += 3) {
        const word over = overlaid ? overlay_.channels[0].of(ancillary[i]) : 0;
        const bool image_is_zero = (colors[0] | colors[1] | colors[2]) == 0;
        if (over != 0 && (overlay_use_ == overlay_use::overlay || image_is_zero)) {
            put_color(colors, overlay_map_[over]);
        } else if (indexed) {
            put_color(colors, color_map_[(mode.map_base + colors[0] + 256 * colors[1]) % color_map_.size()]);
        }
    }
}

void pixel_pipes::finish_line(int row, int width, byte* colors) const {
    const std::int64_t glyph_row = row - cursor_y_;
    for (int column = 0; cursor_shown_ && glyph_row >= 0 && glyph_row < cursor_size && column < cursor_size;
         ++column) {
        const auto bit = [&](int plane) {
            return (cursor_planes_[plane][glyph_row] >> (cursor_size - 1 - column)) & 1;
        };
        const word color = bit(0) + 2 * bit(1);
        const std::int64_t x = cursor_x_ + column;
        if (color != 0 && x >= 0 && x < width) put_color(colors + 3 * x, cursor_colors_[color]);
    }
    for (int x = 0; has_gamma_ && x < width; ++x, colors += 3) {
        for (int channel = 0; channel < 3; ++channel) colors[channel] = gamma_[colors[channel]][channel];
    }
}

}  // namespace rastersim
