// Mipmap generation: each level is read from texture memory, filtered and written as the next.
#include <algorithm>
#include <cmath>

#include "models/raster/texture/texture_images.h"

namespace rastersim {
namespace {

struct filter_tap {
    int position;
    double weight;
};

/// The source texels of a linear filter at the centre of each target texel. Positions count from the border,
/// which is filtered from the border.
std::vector<std::vector<filter_tap>> plan_axis(int source_size, int target_size, int border) {
    std::vector<std::vector<filter_tap>> taps;
    if (border != 0) taps.push_back({{0, 1}});
    for (int i = 0; i < target_size; ++i) {
        const double centre = (i + 0.5) * source_size / target_size - 0.5;
        const double fraction = centre - std::floor(centre);
        taps.push_back({{static_cast<int>(centre) + border, 1 - fraction}});
        if (fraction > 0) taps.back().push_back({static_cast<int>(centre) + border + 1, fraction});
    }
    if (border != 0) taps.push_back({{source_size + 1, 1}});
    return taps;
}

}  // namespace

void texture_images::generate_mipmaps(texture_object& texture, word face, int dimension_count) {
    const word last = std::min(texture.parameters.max_level, max_texture_levels - 1);
    for (word level = texture.parameters.base_level; level < last; ++level) {
        const texture_level* const source = texture.find_level(face, level);
        if (source == nullptr || source->format.is_indexed() ||
            (source->grid.depth > 1 && dimension_count < 3))
            return;
        const std::array<int, 3> size = source->grid.get_inner_size();
        if (std::ranges::min(size) < 1 || std::ranges::max(size) == 1 ||
            (source->format.is_compressed() && dimension_count != 2))
            return;
        filter_level(*source, texture.get_level(face, level + 1), dimension_count);
    }
}

void texture_images::filter_level(const texture_level& source, texture_level& target, int dimension_count) {
    const std::vector<byte> texels = store_.read(source);
    const std::array<int, 3> source_size = source.grid.get_inner_size();
    texture_operands operands(source.grid.border_x, get_level_size(source_size, 1), dimension_count);
    std::array<std::vector<std::vector<filter_tap>>, 3> axes;
    for (int i = 0; i < 3; ++i) {
        const int border = std::array{source.grid.border_x, source.grid.border_y, source.grid.border_z}[i];
        axes[i] = plan_axis(source_size[i], operands.size[i], border);
        operands.size[i] = static_cast<int>(axes[i].size());
    }
    const pixel_layout layout{sizeof(word), source.format.distinct().channels};
    define(target, source.format, operands);
    begin_upload(target, operands, layout);

    std::vector<word> row(operands.size[0]);
    for (const auto& z_taps : axes[2]) {
        for (const auto& y_taps : axes[1]) {
            word tap_count = 0;
            for (std::size_t i = 0; i < row.size(); ++i) {
                std::array<double, 4> sums{};
                for (const auto [z, z_weight] : z_taps) {
                    for (const auto [y, y_weight] : y_taps) {
                        for (const auto [x, x_weight] : axes[0][i]) {
                            const word texel = source.load_texel(texels.data(), x, y, z);
                            for (int c = 0; c < 4; ++c)
                                sums[c] += layout.channels[c].of(texel) * x_weight * y_weight * z_weight;
                            ++tap_count;
                        }
                    }
                }
                row[i] = 0;
                for (int c = 0; c < 4; ++c)
                    row[i] |= static_cast<word>(2 * sums[c] + 1) / 2 << layout.channels[c].shift;
                if (source.format.base == GL_DEPTH_COMPONENT)
                    row[i] = quantised(sums[0] / layout.channels[0].maximum(), ~word{0});
            }
            const ps duration = divide_up<word>(tap_count, config_.texels_per_clock) * owner_.clock_period;
            owner_.transfer_time += duration;
            owner_.engine.start_work(duration);
            generated_texels_ += row.size();
            store_row(row.data());
        }
    }
}

}  // namespace rastersim
