// From a span to its texels. sampler.cpp includes this for each SIMD target and each value of `max_pixels`.

constexpr hn::CappedTag<float, std::min(max_pixels, 8)> df;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr int lanes = hn::MaxLanes(df);
using floats = hn::Vec<decltype(df)>;
using ints = hn::Vec<decltype(di)>;

HWY_INLINE floats splat(float value) {
    return hn::Set(df, value);
}
HWY_INLINE ints splat(int value) {
    return hn::Set(di, value);
}

/// Min and Max treat not-a-number differently on each target; this gives `least` on all.
HWY_INLINE floats limited(floats value, float minimum, float maximum) {
    return hn::Min(hn::IfThenElse(value > splat(minimum), value, splat(minimum)), splat(maximum));
}

/// For an integer below 2^22. Adding a large number leaves it in the low bits, for less than a conversion
/// costs.
HWY_INLINE ints to_integer(floats value) {
    return hn::BitCast(di, value + splat(0x1.8p23F)) - splat(0x4b400000);
}

/// Within 0.002, and exact at powers of two.
HWY_INLINE floats get_log2(floats value) {
    const ints bits = hn::BitCast(di, value);
    const floats exponent = hn::ConvertTo(df, hn::ShiftRight<23>(bits) - splat(127));
    const floats fraction = hn::ConvertTo(df, bits & splat(0x7fffff)) * splat(0x1p-23F);
    return exponent + fraction +
           fraction * (splat(1.0F) - fraction) * (splat(0.4229F) - splat(0.1564F) * fraction);
}

HWY_INLINE pixel_mask get_bits(hn::Mask<decltype(di)> mask) {
    std::uint8_t bits[8];
    hn::StoreMaskBits(di, mask, bits);
    return bits[0];
}

/// Where a span lies in the texture. Coordinates are wrapped or clamped to 0..1.
struct footprint {
    alignas(32) float s[max_pixels];
    alignas(32) float t[max_pixels];
    alignas(32) float level[max_pixels];  ///< between two levels for a filter that mixes them
    int lowest_level;
    int highest_level;
    word face;
    // Of an extended sampler only.
    alignas(32) float r[max_pixels];       ///< wrapped, or the depth to compare with
    alignas(32) float weight[max_pixels];  ///< of this probe
    int probe_count;                       ///< the most that a pixel takes
};

HWY_INLINE floats wrapped(floats coordinate, word wrap) {
    if (wrap == GL_CLAMP || wrap == GL_CLAMP_TO_EDGE) return limited(coordinate, 0, 1);
    const floats finite = limited(coordinate, -0x1p22F, 0x1p22F);
    if (HWY_LIKELY(wrap == GL_REPEAT)) return finite - hn::Floor(finite);
    if (wrap == GL_CLAMP_TO_BORDER) return limited(coordinate, -1, 2);
    return hn::Abs(finite - splat(2.0F) * hn::Floor(finite * splat(0.5F) + splat(0.5F)));
}

/// How the coordinates change from a pixel to the next, along the screen's x or y.
struct gradient {
    floats s;
    floats t;
    floats squared_texels;  ///< the length, at the base level
};

HWY_INLINE floats get_level(const sampler& texture, floats squared_texels) {
    const texture_parameters& parameters = texture.parameters;
    const floats unclamped =
        splat(0.5F) * get_log2(squared_texels) + splat(parameters.lod_bias + texture.layer_lod_bias);
    const floats detail = hn::Max(hn::Min(unclamped, splat(parameters.max_lod)), splat(parameters.min_lod));
    // Eight bits of fraction, so that rounding noise at an integer level fetches no second one.
    floats level = hn::Floor(detail * splat(256.0F) + splat(0.5F)) * splat(1.0F / 256);
    const auto magnifies = level <= splat(0.0F);
    if (parameters.min_filter < GL_NEAREST_MIPMAP_LINEAR) level = hn::Ceil(level - splat(0.5F));
    const bool one_filter = texture.plan.minifies_linearly == texture.plan.magnifies_linearly;
    return hn::IfThenElse(magnifies, splat(one_filter ? 0.0F : magnified),
                          hn::Min(level, splat(static_cast<float>(texture.levels - 1))));
}

/// An anisotropic filter takes several probes along the longer axis of a pixel's footprint.
template <bool Extended>
HWY_INLINE void locate(const sampler& texture, const texture_coordinates& coordinates, const span& where,
                       int count, pixel_mask mask, int probe, footprint& out) {
    const float y = static_cast<float>(where.y - coordinates.origin_y);
    const sampler::level_plan& base = texture.plan.levels[0];
    floats lowest = splat(-no_level);
    floats highest = splat(no_level);
    floats max_probes = splat(1.0F);
    for (int i = 0; i < count; i += lanes) {
        const floats x =
            hn::LoadU(df, lane_numbers) + splat(static_cast<float>(where.x - coordinates.origin_x + i));
        const auto at = [&](const plane& value) HWY_ATTR __attribute__((always_inline)) {
            return splat(value.at_origin + value.per_y * y) + splat(value.per_x) * x;
        };
        const floats per_q = splat(1.0F) / at(coordinates.stq[2]);
        floats s = at(coordinates.stq[0]) * per_q;
        floats t = at(coordinates.stq[1]) * per_q;
        const floats r = Extended ? at(coordinates.r) * per_q : splat(0.0F);
        const auto get_gradient = [&](float plane::* step) HWY_ATTR __attribute__((always_inline)) {
            const floats q_step = splat(coordinates.stq[2].*step);
            const floats s_step = (splat(coordinates.stq[0].*step) - s * q_step) * per_q;
            const floats t_step = (splat(coordinates.stq[1].*step) - t * q_step) * per_q;
            const floats u = s_step * splat(base.x.size);
            const floats v = t_step * splat(texture.plan.dimensions == 1 ? 0.0F : base.y.size);
            floats sum = u * u + v * v;
            if (Extended && texture.plan.dimensions == 3) {
                const floats w = (splat(coordinates.r.*step) - r * q_step) * per_q * splat(base.z.size);
                sum = sum + w * w;
            }
            return gradient{s_step, t_step, limited(sum, 0, 0x1p100F)};
        };

        auto used =
            hn::RebindMask(df, hn::TestBit(splat(static_cast<int>(mask >> i)), hn::LoadU(di, lane_bits)));
        floats level = hn::IfThenZeroElse(used, splat(no_level));
        floats probes = splat(1.0F);
        if (texture.plan.needs_detail) {
            const gradient along_x = get_gradient(&plane::per_x);
            const gradient along_y = get_gradient(&plane::per_y);
            floats longest = hn::Max(along_x.squared_texels, along_y.squared_texels);
            if (Extended && texture.parameters.max_anisotropy > 1) {
                // Probes less than a texel apart would add nothing, and rounding noise must add none.
                const floats shortest =
                    hn::Max(hn::Min(along_x.squared_texels, along_y.squared_texels), splat(1.0F));
                probes = hn::Ceil(limited(hn::Sqrt(longest / shortest) - splat(1.0F / 64), 1,
                                          texture.parameters.max_anisotropy));
                max_probes = hn::Max(max_probes, hn::IfThenElseZero(used, probes));
                const floats number = splat(static_cast<float>(probe));
                used = hn::And(used, number < probes);
                const floats offset = (number + splat(0.5F)) / probes - splat(0.5F);
                const auto is_along_x = along_x.squared_texels == longest;
                s = s + offset * hn::IfThenElse(is_along_x, along_x.s, along_y.s);
                t = t + offset * hn::IfThenElse(is_along_x, along_x.t, along_y.t);
                longest = longest / (probes * probes);
            }
            level = hn::IfThenElse(used, get_level(texture, longest), splat(no_level));
            lowest = hn::Min(lowest, hn::IfThenElse(used, level, lowest));
            highest = hn::Max(highest, level);
        }
        hn::Store(wrapped(s, texture.parameters.wrap_s), df, out.s + i);
        hn::Store(wrapped(t, texture.parameters.wrap_t), df, out.t + i);
        hn::Store(level, df, out.level + i);
        if (!Extended) continue;
        hn::Store(wrapped(r, texture.plan.compares ? GL_CLAMP : texture.parameters.wrap_r), df, out.r + i);
        hn::Store(splat(1.0F) / probes, df, out.weight + i);
    }
    out.face = coordinates.face;
    out.probe_count = Extended ? hn::GetLane(hn::ConvertTo(di, hn::MaxOfLanes(df, max_probes))) : 1;
    out.lowest_level = out.highest_level = 0;
    if (!texture.plan.needs_detail) return;
    out.lowest_level = hn::GetLane(to_integer(hn::Floor(hn::MinOfLanes(df, lowest))));
    out.highest_level = hn::GetLane(to_integer(hn::Ceil(hn::MaxOfLanes(df, highest))));
}

/// The two texels around a coordinate along one axis, counted from the border; negative for the border
/// colour.
struct neighbours {
    ints low;
    ints high;
    floats toward_high;
};

template <bool IsPeriodic>
HWY_INLINE neighbours get_neighbours(floats coordinate, const sampler::axis& axis, word wrap, bool linear) {
    const floats position = coordinate * splat(axis.size) - splat(linear ? 0.5F : 0.0F);
    const floats floor = hn::Floor(position);
    const ints last = splat(axis.last);
    if (IsPeriodic) {
        const ints texel = to_integer(floor);
        return {texel & last, (texel + splat(1)) & last, position - floor};
    }
    if (HWY_UNLIKELY(wrap == GL_CLAMP_TO_BORDER)) {
        const auto clamp_to_border = [&](ints texel) HWY_ATTR __attribute__((always_inline)) {
            texel = hn::Min(hn::Max(texel, splat(-1)), last + splat(1));
            return axis.border != 0 ? texel + splat(1) : hn::IfThenElse(texel > last, splat(-1), texel);
        };
        const ints texel = to_integer(floor);
        return {clamp_to_border(texel), clamp_to_border(texel + splat(1)), position - floor};
    }
    ints low = hn::Min(to_integer(floor), last);
    ints high = low + splat(1);
    // The coordinate is from 0 to 1, so the nearest texel needs no wrapping.
    if (!linear) return {low + splat(axis.border), high, position};
    if (wrap == GL_REPEAT) {
        low = hn::IfThenElse(low < splat(0), last, low);
        high = hn::IfThenZeroElse(high > last, high);
    } else if (wrap != GL_CLAMP) {
        low = hn::Max(low, splat(0));
        high = hn::Min(high, last);
    } else if (axis.border == 0) {
        high = hn::IfThenElse(high > last, splat(-1), high);
    }
    return {low + splat(axis.border), high + splat(axis.border), position - floor};
}

/// The lanes that equal the one before. The first lane does not.
HWY_INLINE auto repeats_previous(ints values) {
    return hn::AndNot(hn::LoadU(di, lane_bits) == splat(1),
                      values == hn::TableLookupLanes(values, hn::SetTableIndices(di, lanes_before)));
}

/// Each lane takes the one after it, and the last stays.
HWY_INLINE ints get_following(ints values) {
    static constexpr auto indices = [] {
        std::array<std::int32_t, lanes> result{};
        for (int i = 0; i < lanes; ++i) result[i] = std::min(i + 1, lanes - 1);
        return result;
    }();
    return hn::TableLookupLanes(values, hn::SetTableIndices(di, indices.data()));
}

/// By corner, then pixel.
struct corner_taps {
    alignas(32) std::int32_t index[4 * max_pixels];
    alignas(32) std::int32_t byte_offset[4 * max_pixels];
    alignas(32) float weight[4 * max_pixels];
    pixel_mask pixels;  ///< those that use the level
};

/// `Corners` is 1 for the nearest texel, 2 for a 1D texture, and otherwise 4. A linear filter takes each of
/// two slices of a 3D texture in turn. `IsPeriodic` is as in the sampler's plan.
template <int Corners, bool Extended, bool IsPeriodic>
HWY_INLINE void address(const sampler& texture, const footprint& located, int count, int level,
                        bool is_upper_slice, corner_taps& out, texel_request& request) {
    const sampler::level_plan& plan = texture.plan.levels[request.level];
    const texel_grid& grid = texture.grids[request.level];
    // The two terms of texel_grid::index. A negative coordinate makes their sum negative.
    const auto along_x = [&](ints x) HWY_ATTR __attribute__((always_inline)) {
        const ints in_row = x & splat(plan.x.in_tile);
        const ints term = hn::ShiftLeftSame(x - in_row, grid.tile_height_log2) + in_row;
        return IsPeriodic ? term : term + hn::ShiftLeft<29>(hn::ShiftRight<31>(x));
    };
    const auto along_y = [&](ints y) HWY_ATTR __attribute__((always_inline)) {
        return hn::ShiftRightSame(y, grid.tile_height_log2) * splat(plan.tile_row_texels) +
               hn::ShiftLeftSame(y & splat(plan.y.in_tile), grid.tile_width_log2);
    };
    pixel_mask pixels = 0;
    std::array<pixel_mask, 4> new_tiles{};
    for (int i = 0; i < count; i += lanes) {
        const floats distance = hn::Abs(hn::Load(df, located.level + i) - splat(static_cast<float>(level)));
        floats share = hn::Max(splat(1.0F) - distance, splat(0.0F));
        const auto used = hn::RebindMask(di, share > splat(0.0F));
        const pixel_mask used_bits = get_bits(used);
        if (used_bits == 0) continue;
        pixels |= used_bits << i;
        const bool filters = (texture.filtered_pixels >> i & used_bits) != 0;
        if (Extended) share = share * hn::Load(df, located.weight + i);
        ints slice = splat(0);
        if (Extended && texture.plan.dimensions == 3) {
            const neighbours z = get_neighbours<false>(hn::Load(df, located.r + i), plan.z,
                                                       texture.parameters.wrap_r, Corners > 1);
            slice = is_upper_slice ? z.high : z.low;
            if (Corners > 1) share = share * (is_upper_slice ? z.toward_high : splat(1.0F) - z.toward_high);
        }
        // Returns the tile.
        const auto store_index = [&](int corner, ints index) HWY_ATTR __attribute__((always_inline)) {
            if (Extended)
                index = (index + slice * splat(plan.slice_texels)) | hn::ShiftRight<31>(index | slice);
            // As an unsigned number, a negative index is past the last too.
            constexpr hn::RebindToUnsigned<decltype(di)> du;
            index = hn::BitCast(di, hn::Min(hn::BitCast(du, index | hn::VecFromMask(di, hn::Not(used))),
                                            hn::BitCast(du, splat(plan.texels))));
            hn::Store(index, di, out.index + corner * max_pixels + i);
            if (filters)
                hn::Store(index * splat(static_cast<int>(texture.format.bytes)), di,
                          out.byte_offset + corner * max_pixels + i);
            return hn::ShiftRightSame(index, plan.tile_log2);
        };
        const auto store_weight = [&](int corner, floats weight) HWY_ATTR
            __attribute__((always_inline)) { hn::Store(weight, df, out.weight + corner * max_pixels + i); };
        const auto mark_new = [&](int corner, auto is_known) HWY_ATTR __attribute__((always_inline)) {
            new_tiles[corner * max_pixels / 64] |= (used_bits & ~get_bits(is_known))
                                                   << (corner * max_pixels % 64 + i);
        };

        const neighbours x = get_neighbours<IsPeriodic>(hn::Load(df, located.s + i), plan.x,
                                                        texture.parameters.wrap_s, Corners > 1);
        const neighbours y = get_neighbours<IsPeriodic>(hn::Load(df, located.t + i), plan.y,
                                                        texture.parameters.wrap_t, Corners == 4);
        const ints left = along_x(x.low);
        const ints bottom = along_y(y.low);
        const ints first = store_index(0, left + bottom);
        mark_new(0, repeats_previous(first));
        if (Corners == 1) {
            store_weight(0, share);
            continue;
        }
        const ints right = along_x(x.high);
        const ints second = store_index(1, right + bottom);
        mark_new(1,
                 hn::Or(hn::Or(second == first, second == get_following(first)), repeats_previous(second)));
        if (filters) {
            const floats upper = Corners == 4 ? share * y.toward_high : splat(0.0F);
            const floats lower = share - upper;
            store_weight(0, lower - lower * x.toward_high);
            store_weight(1, lower * x.toward_high);
            store_weight(2, upper - upper * x.toward_high);
            store_weight(3, upper * x.toward_high);
        }
        if (Corners == 2) continue;
        const ints top = along_y(y.high);
        const ints third = store_index(2, left + top);
        const ints fourth = store_index(3, right + top);
        mark_new(2, hn::Or(third == first, repeats_previous(third)));
        mark_new(3, hn::Or(hn::Or(fourth == second, fourth == third),
                           hn::Or(fourth == get_following(third), repeats_previous(fourth))));
    }
    out.pixels = pixels;
    request.index = out.index;
    request.corner_count = Corners;
    request.corner_stride = max_pixels;
    request.pixels = pixels;
    request.new_tiles = new_tiles;
    request.masks = divide_up(Corners * max_pixels, 64);
    request.texels = Corners * static_cast<word>(hwy::PopCount(pixels));
}
