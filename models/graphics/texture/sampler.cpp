#include "models/graphics/texture/sampler.h"

#include <algorithm>
#include <cstring>

#include "models/core/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/graphics/texture/sampler.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rastersim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The level of a magnified pixel whose filter differs from that of level 0, and of a pixel left out.
constexpr int magnified = -1;
constexpr float no_level = -100;

// Iota is a scalar loop.
constexpr float lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
constexpr std::int32_t lanes_before[] = {0, 0, 1, 2, 3, 4, 5, 6};
constexpr std::int32_t lane_bits[] = {1, 2, 4, 8, 16, 32, 64, 128};

// Most spans of real models have a few pixels. The same code compiled for those has no loops to prepare.
namespace short_spans {
constexpr int max_pixels = 4;
#include "models/graphics/texture/address-inl.h"
#include "models/graphics/texture/filter-inl.h"
}  // namespace short_spans

namespace long_spans {
constexpr int max_pixels = max_span_pixels;
#include "models/graphics/texture/address-inl.h"
#include "models/graphics/texture/filter-inl.h"
}  // namespace long_spans

}  // namespace

sampler::kernels sampler_kernels() {
    return {short_spans::texture_span, long_spans::texture_span, long_spans::add_span<true>,
            short_spans::max_pixels};
}

}  // namespace rastersim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rastersim {
namespace {

HWY_EXPORT(sampler_kernels);

bool filters_linearly(word filter) {
    return filter == GL_LINEAR || filter == GL_LINEAR_MIPMAP_NEAREST || filter == GL_LINEAR_MIPMAP_LINEAR;
}

/// OpenGL's table of cube map faces: the axis and the sign that give s, t and the major axis.
struct signed_axis {
    int axis;
    float sign;
};
constexpr signed_axis face_axes[cube_face_count][3] = {
    {{2, -1}, {1, -1}, {0, 1}}, {{2, 1}, {1, -1}, {0, -1}}, {{0, 1}, {2, 1}, {1, 1}},
    {{0, 1}, {2, -1}, {1, -1}}, {{0, 1}, {1, -1}, {2, 1}},  {{0, -1}, {1, -1}, {2, -1}}};

plane scale_plane(const plane& values, float factor) {
    return {values.at_origin * factor, values.per_x * factor, values.per_y * factor};
}

/// On one face, (s / major + 1) / 2 is a projection like that by q.
texture_coordinates project_on_face(texture_coordinates coordinates, word face) {
    const plane direction[] = {coordinates.stq[0], coordinates.stq[1], coordinates.r};
    const auto get_plane = [&](int i) {
        return scale_plane(direction[face_axes[face][i].axis], face_axes[face][i].sign);
    };
    const plane major = get_plane(2);
    for (int i = 0; i < 3; ++i) {
        const plane minor = get_plane(i);
        coordinates.stq[i] = {minor.at_origin + major.at_origin, minor.per_x + major.per_x,
                              minor.per_y + major.per_y};
    }
    coordinates.face = face;
    return coordinates;
}

word find_face(const texture_coordinates& coordinates, int x, int y) {
    const auto evaluate = [&](const plane& values) {
        return values.at_origin + values.per_y * static_cast<float>(y - coordinates.origin_y) +
               values.per_x * static_cast<float>(x - coordinates.origin_x);
    };
    const std::array direction{evaluate(coordinates.stq[0]), evaluate(coordinates.stq[1]),
                               evaluate(coordinates.r)};
    const word axis = std::ranges::max({0U, 1U, 2U}, {}, [&](word i) { return std::abs(direction[i]); });
    return 2 * axis + (direction[axis] < 0);
}

sampler::axis get_axis(int size, int border, int tile_log2) {
    return {static_cast<float>(size), size - 1, border, (1 << tile_log2) - 1};
}

}  // namespace

void sampler::prepare() {
    kernels_ = HWY_DYNAMIC_DISPATCH(sampler_kernels)();
    plan.minifies_linearly = filters_linearly(parameters.min_filter);
    plan.magnifies_linearly = filters_linearly(parameters.mag_filter);
    plan.dimensions = get_dimension_count(target);
    if (plan.dimensions == 1) parameters.wrap_t = GL_REPEAT;
    plan.compares = parameters.compare_mode != GL_NONE && format.is_depth();
    plan.decodes = palette.entries != nullptr || format.is_compressed();
    plan.is_extended = plan.compares || parameters.max_anisotropy > 1 ||
                       (target != GL_TEXTURE_1D && target != GL_TEXTURE_2D);
    plan.is_periodic = plan.dimensions == 2 && parameters.wrap_s == GL_REPEAT &&
                       parameters.wrap_t == GL_REPEAT && grids[0].border_x == 0 &&
                       std::has_single_bit<unsigned>(grids[0].width) &&
                       std::has_single_bit<unsigned>(grids[0].height);
    plan.needs_detail =
        levels > 1 || plan.minifies_linearly != plan.magnifies_linearly || parameters.max_anisotropy > 1;
    for (int i = 0; i < levels; ++i) {
        const texel_grid& grid = grids[i];
        plan.levels[i] = {get_axis(grid.inner_width(), grid.border_x, grid.tile_width_log2),
                          get_axis(grid.inner_height(), grid.border_y, grid.tile_height_log2),
                          get_axis(grid.get_inner_size()[2], grid.border_z, 0),
                          grid.get_slice_texels(),
                          grid.tile_log2(),
                          grid.tile_row_texels(),
                          grid.stored_texels()};
    }
    for (int c = 0; c < 4; ++c) {
        const word mask = format.channels[c].mask();
        plan.channels[c] = {mask >> 31 != 0, static_cast<int>(mask >> (mask >> 31))};
    }
}

void sampler::filter_extended(texel_source& texels, const texture_coordinates& coordinates, const span& where,
                              pixel_mask mask, span_colors& sums) const {
    for (float* channel : sums.channel) std::fill_n(channel, divide_up(where.count, 8) * 8, 0.0F);
    if (target != GL_TEXTURE_CUBE_MAP) {
        texture_coordinates normalized = coordinates;
        if (target == GL_TEXTURE_RECTANGLE) {
            normalized.stq[0] = scale_plane(coordinates.stq[0], 1 / plan.levels[0].x.size);
            normalized.stq[1] = scale_plane(coordinates.stq[1], 1 / plan.levels[0].y.size);
        }
        return kernels_.add_extended(*this, texels, normalized, where, mask, sums);
    }
    std::array<pixel_mask, cube_face_count> face_masks{};
    for (int i = 0; i < where.count; ++i)
        face_masks[find_face(coordinates, where.x + i, where.y)] |= mask & pixel_mask{1} << i;
    for (word face = 0; face < cube_face_count; ++face) {
        if (face_masks[face] != 0)
            kernels_.add_extended(*this, texels, project_on_face(coordinates, face), where, face_masks[face],
                                  sums);
    }
}

}  // namespace rastersim
#endif
