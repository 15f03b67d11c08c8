#include "models/raster/pixels/pen.h"

#include <algorithm>

#include "models/graphics/image/image_operands.h"

namespace rastersim {

dash_pattern::dash_pattern(const word* lengths, word count) : ends_(count % 2 == 0 ? count : 2 * count) {
    double end = 0;
    for (std::size_t i = 0; i < ends_.size(); ++i) ends_[i] = end += std::max(lengths[i % count], 1U);
}

dash_pattern::dash dash_pattern::at(double distance) const {
    const double within = std::fmod(distance, ends_.back());
    const auto end = std::upper_bound(ends_.begin(), ends_.end() - 1, within);
    const double start = distance - within;
    return {start + (end == ends_.begin() ? 0 : end[-1]), start + *end, (end - ends_.begin()) % 2 == 0};
}

void pen_state::apply(const command& next) {
    if (next.code == op::pen) {
        foreground = next.u(0);
        background = next.u(1, background);
        fill = static_cast<fill_style>(next.u(2) % 4);
    } else if (next.code == op::pen_line) {
        width = std::min(next.u(0), max_pen_pixels);
        cap = static_cast<cap_style>(next.u(1) % 4);
        join = static_cast<join_style>(next.u(2) % 3);
    } else if (next.code == op::pen_dashes) {
        line = static_cast<line_style>(next.u(0) % 3);
        dash_offset = next.u(1);
        if (next.size > 2) dashes = {next.words + 2, std::min(next.size - 2, max_pixel_map_entries)};
    } else {
        const std::uint64_t pixels = std::uint64_t{next.u(0)} * next.u(1);
        if (pixels == 0 || pixels > max_pixel_map_entries || next.size != 4 + pixels) return;
        pattern_area = rectangle::sized(modulo(next.i(2), next.i(0)), modulo(next.i(3), next.i(1)), next.u(0),
                                        next.u(1));
        pattern.assign(next.words + 4, next.words + next.size);
    }
}

}  // namespace rastersim
