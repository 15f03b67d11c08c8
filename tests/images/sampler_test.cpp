#include "models/graphics/texture/sampler.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>
#include <random>

namespace rastersim {
namespace {

/// A random RGBA8 texture with random filters, and OpenGL 1.1's section 3.8.1 written out for it.
class random_texture : public texel_source {
public:
    explicit random_texture(std::mt19937& random) {
        const auto one_of = [&](std::initializer_list<word> names) {
            return names.begin()[random() % names.size()];
        };
        texture_parameters& parameters = state.parameters;
        parameters.min_filter =
            one_of({GL_NEAREST, GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                    GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR});
        parameters.mag_filter = one_of({GL_NEAREST, GL_LINEAR});
        parameters.wrap_s = one_of({GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT});
        parameters.wrap_t = one_of({GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT});
        parameters.lod_bias = static_cast<float>(random() % 3) - 1;

        state.format = texel_format(GL_RGBA8);
        state.target = one_of({GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_2D});
        const int border = static_cast<int>(random() % 2);
        const int border_y = get_dimension_count(state.target) == 2 ? border : 0;
        int width = static_cast<int>(one_of({1, 4, 13, 32}));
        int height = get_dimension_count(state.target) == 2 ? static_cast<int>(one_of({2, 7, 16})) : 1;
        for (bool more = true; more; width = std::max(width / 2, 1), height = std::max(height / 2, 1)) {
            const texel_grid grid{width + 2 * border,
                                  height + 2 * border_y,
                                  border,
                                  border_y,
                                  2,
                                  get_dimension_count(state.target) - 1};
            state.grids[state.levels++] = grid;
            for (word& texel : images_.emplace_back(grid.stored_texels() + 1)) texel = random();
            more = parameters.mipmapped() && width * height > 1;
        }
    }

    const byte* fetch(const texel_request& request) override {
        const std::vector<word>& image = images_.at(request.level);
        asked_.assign(image.size(), 0);
        const int tile_texels = 1 << state.grids[request.level].tile_log2();
        asked_.back() = image.back();
        for (int i = 0; i < 64 * request.masks; ++i) {
            if ((request.new_tiles[i / 64] >> i % 64 & 1) == 0 || request.index[i] + 1U == image.size())
                continue;
            const int first = request.index[i] & -tile_texels;
            for (int texel = first; texel < first + tile_texels; ++texel) asked_.at(texel) = image.at(texel);
        }
        return reinterpret_cast<const byte*>(asked_.data());
    }

    double red(const primitive& shape, double x, double y) const {
        const auto coordinate = [&](int which, double at_x, double at_y) {
            const auto value = [&](const plane& of) {
                return of.at_origin + of.per_x * at_x + of.per_y * at_y;
            };
            return value(shape.texture[which]) / value(shape.texture[2]);
        };
        const double s = coordinate(0, x, y);
        const double t = coordinate(1, x, y);
        const auto step = [&](double dx, double dy) {
            return 1e4 * std::hypot((coordinate(0, x + dx, y + dy) - s) * state.grids[0].inner_width(),
                                    (coordinate(1, x + dx, y + dy) - t) * state.grids[0].inner_height() *
                                        (get_dimension_count(state.target) - 1));
        };
        const double lambda = std::log2(std::max(step(1e-4, 0), step(0, 1e-4))) + state.parameters.lod_bias;
        const word filter = lambda > 0 ? state.parameters.min_filter : state.parameters.mag_filter;
        const bool linear =
            filter == GL_LINEAR || filter == GL_LINEAR_MIPMAP_NEAREST || filter == GL_LINEAR_MIPMAP_LINEAR;
        const double level = std::clamp<double>(lambda, 0, state.levels - 1);
        if (filter != GL_NEAREST_MIPMAP_LINEAR && filter != GL_LINEAR_MIPMAP_LINEAR)
            return sample(std::round(level), s, t, linear);
        const double fraction = level - std::floor(level);
        return (1 - fraction) * sample(std::floor(level), s, t, linear) +
               fraction * sample(std::ceil(level), s, t, linear);
    }

    sampler state;

private:
    using taps = std::vector<std::pair<int, double>>;
    static taps get_taps(double coordinate, int size, word wrap, bool linear) {
        if (wrap == GL_MIRRORED_REPEAT)
            return get_taps(std::abs(std::remainder(coordinate, 2)), size, GL_CLAMP_TO_EDGE, linear);
        const double u = size * (wrap == GL_REPEAT ? coordinate - std::floor(coordinate)
                                                   : std::clamp(coordinate, 0.0, 1.0));
        if (!linear) return {{std::min(static_cast<int>(u), size - 1), 1}};
        const int low = static_cast<int>(std::floor(u - 0.5));
        taps both{{low, 1 - (u - 0.5 - low)}, {low + 1, u - 0.5 - low}};
        for (auto& tap : both) {
            if (wrap == GL_REPEAT) tap.first = (tap.first + size) % size;
            if (wrap == GL_CLAMP_TO_EDGE) tap.first = std::clamp(tap.first, 0, size - 1);
        }
        return both;
    }
    double sample(double level, double s, double t, bool linear) const {
        const texel_grid& grid = state.grids[static_cast<int>(level)];
        const std::vector<word>& image = images_[static_cast<int>(level)];
        double sum = 0;
        for (const auto& [j, weight_j] : get_taps(t, grid.inner_height(), state.parameters.wrap_t,
                                                  linear && get_dimension_count(state.target) == 2)) {
            for (const auto& [i, weight_i] :
                 get_taps(s, grid.inner_width(), state.parameters.wrap_s, linear)) {
                const int x = i + grid.border_x;
                const int y = j + grid.border_y;
                const bool inside = x >= 0 && y >= 0 && x < grid.width && y < grid.height;
                sum += weight_i * weight_j * ((inside ? image[grid.index(x, y)] : image.back()) & 255) / 255;
            }
        }
        return sum;
    }

    std::vector<std::vector<word>> images_;
    std::vector<word> asked_;
};

primitive random_mapping(std::mt19937& random) {
    std::uniform_real_distribution<float> around_zero(-1, 1);
    const float scale = std::exp2(4 * around_zero(random) - 4);
    primitive shape{};
    for (const int i : {0, 1})
        shape.texture[i] = {around_zero(random), scale * around_zero(random), scale * around_zero(random)};
    shape.texture[2] = {1, 0.01F * around_zero(random), 0.01F * around_zero(random)};
    return shape;
}

TEST(sampler, follows_the_specification) {
    std::mt19937 random(2);
    int pixels = 0;
    int wrong = 0;
    for (int round = 0; round < 600; ++round) {
        random_texture texture(random);
        const primitive shape = random_mapping(random);
        const span where{-20, 3, 1 + static_cast<int>(random() % (round % 4 == 1 ? 4 : 64))};
        const pixel_mask mask = pixel_mask{random()} << 32 | random();
        span_colors colors{};
        texture.state.prepare();
        texture.state.filter(texture, {shape.texture, {}, 0, 0}, where, mask, colors);
        for (int i = 0; i < where.count; ++i) {
            if (!(mask >> i & 1)) continue;
            ++pixels;
            wrong +=
                std::abs(colors.channel[0][i] / 255 - texture.red(shape, where.x + i, where.y)) > 1.0 / 255;
        }
    }
    EXPECT_GT(pixels, 5000);
    EXPECT_LT(wrong, pixels / 500) << "only pixels within rounding of a change of filter or level may differ";
}

TEST(sampler, gives_the_same_bits_on_every_target_whatever_the_operands) {
    const auto results = [] {
        std::mt19937 random(3);
        std::vector<word> bits;
        for (int round = 0; round < 400; ++round) {
            random_texture texture(random);
            if (round % 4 == 0) texture.state.parameters.max_anisotropy = 4;
            if (round % 8 == 1) texture.state.parameters.wrap_s = GL_CLAMP_TO_BORDER;
            primitive shape = random_mapping(random);
            const float odd[] = {NAN, INFINITY, -INFINITY, 0, 1e30F, -3e9F, 1e-40F};
            if (round % 3 == 0) shape.texture[random() % 3].per_x = odd[random() % 7];
            if (round % 5 == 0) shape.texture[random() % 3].at_origin = odd[random() % 7];
            const span where{0, 0, 1 + static_cast<int>(random() % (round % 7 < 2 ? 4 : 64))};
            span_colors colors;
            for (auto& channel : colors.channel) std::fill_n(channel, max_span_pixels, 0.7F);
            texture.state.prepare();
            texture.state.filter(texture, {shape.texture, {}, 0, 0}, where, ~pixel_mask{0}, colors);
            for (int c = 0; c < 4; ++c) {
                for (int i = 0; i < where.count; ++i) {
                    const float value =
                        colors.channel[c][i] / get_channel_unit(texture.state.format.channels[c]);
                    EXPECT_TRUE(value >= 0 && value < 255.5F) << value;
                    bits.push_back(to_word(value));
                }
            }
        }
        return bits;
    };
    const std::vector<word> best = results();
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(results() == best) << hwy::TargetName(target);
    }
}

}  // namespace
}  // namespace rastersim
