// From texels to colours. sampler.cpp includes this after address-inl.h.

/// For a texture of indices or of compressed blocks.
HWY_INLINE word decode_texel(const sampler& texture, const byte* image, int level, word index) {
    if (std::cmp_equal(index, texture.plan.levels[level].texels)) return texture.border_texel;
    if (texture.format.is_compressed())
        return s3tc::decode_texel(texture.format.compression, image, texture.grids[level].tile_width_log2,
                                  index);
    const word bit = index * texture.palette.index_bits;
    return texture.palette.entries[image[bit / 8] >> bit % 8 & texture.palette.index_mask];
}

/// All ones where the comparison of `references` with the depths passes, and otherwise 0.
HWY_INLINE ints compare_depths(const sampler& texture, floats references, ints texels) {
    const int shift = texture.format.has_stencil() ? 8 : 0;
    const ints maximum = splat((1 << (texture.format.bits - shift)) - 1);
    const ints reference = hn::NearestInt(references * hn::ConvertTo(df, maximum));
    const ints depth = hn::ShiftRightSame(texels, shift) & maximum;
    // The low three bits of OpenGL's comparisons stand for less, equal and greater.
    const ints relation =
        hn::IfThenElse(reference < depth, splat(1), hn::IfThenElse(reference == depth, splat(2), splat(4)));
    return hn::VecFromMask(
        di, hn::TestBit(splat(static_cast<int>(texture.parameters.compare_function)), relation));
}

/// Plain loads are faster than gather instructions.
HWY_INLINE ints load_texels(const byte* image, const std::int32_t* byte_offsets) {
    const auto load = [&](int lane) __attribute__((always_inline)) {
        std::int32_t value = 0;
        std::memcpy(&value, image + static_cast<word>(byte_offsets[lane]), sizeof value);
        return value;
    };
#if HWY_TARGET == HWY_SCALAR
    return splat(load(0));
#else
    const auto load_four = [&](int first) HWY_ATTR __attribute__((always_inline)) {
        const auto two =
            hn::InsertLane(hn::Set(hn::Full128<std::int32_t>(), load(first)), 1, load(first + 1));
        return hn::InsertLane(hn::InsertLane(two, 2, load(first + 2)), 3, load(first + 3));
    };
    return [&](auto tag) HWY_ATTR __attribute__((always_inline)) {
        if constexpr (hn::MaxLanes(tag) == 8)
            return hn::Combine(tag, load_four(4), load_four(0));
        else
            return load_four(0);
    }(di);
#endif
}

HWY_NOINLINE ints decode_texels(const sampler& texture, const byte* image, int level,
                                const std::int32_t* indices) {
    alignas(32) std::int32_t texels[lanes];
    for (int i = 0; i < lanes; ++i)
        texels[i] = static_cast<std::int32_t>(decode_texel(texture, image, level, indices[i]));
    return hn::Load(di, texels);
}

template <int Corners, bool Extended>
HWY_INLINE void add_texels(const sampler& texture, const byte* image, const corner_taps& taps,
                           const footprint& located, pixel_mask pixels, int level, span_colors& sums) {
    for (int i = 0; pixels != 0; i += lanes, pixels >>= lanes) {
        if ((pixels & first_pixels(lanes)) == 0) continue;
        ints texels[Corners];
        if (texture.plan.decodes) [[unlikely]] {
#pragma GCC unroll 4
            for (int corner = 0; corner < Corners; ++corner)
                texels[corner] = decode_texels(texture, image, level, taps.index + corner * max_pixels + i);
        } else {
#pragma GCC unroll 4
            for (int corner = 0; corner < Corners; ++corner)
                texels[corner] = load_texels(image, taps.byte_offset + corner * max_pixels + i);
        }
        for (int corner = 0; Extended && texture.plan.compares && corner < Corners; ++corner)
            texels[corner] = compare_depths(texture, hn::Load(df, located.r + i), texels[corner]);
        const auto add_channel = [&](int c, auto extract) HWY_ATTR __attribute__((always_inline)) {
            floats sum = hn::Load(df, sums.channel[c] + i);
#pragma GCC unroll 4
            for (int corner = 0; corner < Corners; ++corner) {
                const floats weight = hn::Load(df, taps.weight + corner * max_pixels + i);
                sum = sum + weight * hn::ConvertTo(df, extract(texels[corner]));
            }
            hn::Store(sum, df, sums.channel[c] + i);
        };
#pragma GCC unroll 4
        for (int c = 0; c < 4; ++c) {
            const sampler::channel_plan& channel = texture.plan.channels[c];
            if (channel.mask == 0) continue;
            const ints mask = splat(channel.mask);
            if (!channel.is_halved) {
                add_channel(c,
                            [&](ints texel) HWY_ATTR __attribute__((always_inline)) { return texel & mask; });
            } else {
                add_channel(c, [&](ints texel) HWY_ATTR
                            __attribute__((always_inline)) { return hn::ShiftRight<1>(texel) & mask; });
            }
        }
    }
}

template <int Corners, bool Extended, bool IsPeriodic = false>
HWY_INLINE void filter_level(const sampler& texture, texel_source& texels, const footprint& located,
                             int count, int level, span_colors& sums) {
    const int slice_count = Extended && Corners > 1 && texture.plan.dimensions == 3 ? 2 : 1;
    for (int slice = 0; slice < slice_count; ++slice) {
        texel_request request;
        corner_taps taps;
        request.level = std::max(level, 0);
        request.face = located.face;
        address<Corners, Extended, IsPeriodic>(texture, located, count, level, slice == 1, taps, request);
        if (taps.pixels == 0) continue;
        const byte* const image = texels.fetch(request);
        add_texels<Corners, Extended>(texture, image, taps, located, taps.pixels & texture.filtered_pixels,
                                      request.level, sums);
    }
}

template <bool Extended>
HWY_INLINE void add_span(const sampler& texture, texel_source& texels, const texture_coordinates& coordinates,
                         const span& where, pixel_mask mask, span_colors& sums) {
    const int count = max_pixels < max_span_pixels ? max_pixels : where.count;
    footprint located;
    int probe = 0;
    do {
        locate<Extended>(texture, coordinates, where, count, mask, probe, located);
        for (int level = located.lowest_level; level <= located.highest_level; ++level) {
            if (!(level == magnified ? texture.plan.magnifies_linearly : texture.plan.minifies_linearly))
                filter_level<1, Extended>(texture, texels, located, count, level, sums);
            else if (!Extended && texture.plan.is_periodic)
                filter_level<4, false, true>(texture, texels, located, count, level, sums);
            else if (texture.plan.dimensions > 1)
                filter_level<4, Extended>(texture, texels, located, count, level, sums);
            else
                filter_level<2, Extended>(texture, texels, located, count, level, sums);
        }
    } while (Extended && ++probe < located.probe_count);
}

void texture_span(const sampler& texture, texel_source& texels, const texture_coordinates& coordinates,
                  const span& where, pixel_mask mask, span_colors& sums) {
    for (int i = 0;
         texture.filtered_pixels != 0 && i < (max_pixels < max_span_pixels ? max_pixels : where.count);
         i += lanes) {
#pragma GCC unroll 4
        for (float* channel : sums.channel) hn::Store(splat(0.0F), df, channel + i);
    }
    add_span<false>(texture, texels, coordinates, where, mask, sums);
}
