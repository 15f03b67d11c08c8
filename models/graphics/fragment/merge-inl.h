// Blending, dithering, raster ops and write masks. kernels.cpp includes this once for each SIMD target.

HWY_INLINE float_vector blend_factor(word factor, int c, const color_vectors& source,
                                     const color_vectors& old, const rgba& constant) {
    const float_vector one = all(1.0F);
    switch (factor) {
        case GL_ZERO: return all(0.0F);
        case GL_SRC_COLOR: return source.channel[c];
        case GL_ONE_MINUS_SRC_COLOR: return one - source.channel[c];
        case GL_DST_COLOR: return old.channel[c];
        case GL_ONE_MINUS_DST_COLOR: return one - old.channel[c];
        case GL_SRC_ALPHA: return source.channel[3];
        case GL_ONE_MINUS_SRC_ALPHA: return one - source.channel[3];
        case GL_DST_ALPHA: return old.channel[3];
        case GL_ONE_MINUS_DST_ALPHA: return one - old.channel[3];
        case GL_SRC_ALPHA_SATURATE: return c == 3 ? one : hn::Min(source.channel[3], one - old.channel[3]);
        case GL_CONSTANT_COLOR: return all(constant[c]);
        case GL_ONE_MINUS_CONSTANT_COLOR: return all(1 - constant[c]);
        case GL_CONSTANT_ALPHA: return all(constant[3]);
        case GL_ONE_MINUS_CONSTANT_ALPHA: return all(1 - constant[3]);
        default: return one;
    }
}

template <bool Over>
HWY_INLINE color_vectors blend(const color_plan& plan, const color_vectors& source, int_vector stored) {
    color_vectors old;
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) {
        const bit_field& field = plan.planes.channels[c];
        const int_vector level = hn::ShiftRightSame(stored, field.shift) & all(field.maximum());
        old.channel[c] =
            field.bits == 0 ? all(1.0F) : hn::ConvertTo(floats, level) * all(plan.inverse_scale[c]);
    }
    const fragment_state::color_group& state = plan.blend;
    color_vectors result;
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) {
        const word source_factor = Over     ? GL_SRC_ALPHA
                                   : c == 3 ? state.source_alpha_factor
                                            : state.source_factor;
        const word destination_factor = Over     ? GL_ONE_MINUS_SRC_ALPHA
                                        : c == 3 ? state.destination_alpha_factor
                                                 : state.destination_factor;
        const float_vector added =
            source.channel[c] * blend_factor(source_factor, c, source, old, state.blend_color);
        const float_vector kept =
            old.channel[c] * blend_factor(destination_factor, c, source, old, state.blend_color);
        switch (Over ? GL_FUNC_ADD : c == 3 ? state.alpha_equation : state.equation) {
            case GL_FUNC_SUBTRACT: result.channel[c] = clamp(added - kept); break;
            case GL_FUNC_REVERSE_SUBTRACT: result.channel[c] = clamp(kept - added); break;
            case GL_MIN: result.channel[c] = hn::Min(source.channel[c], old.channel[c]); break;
            case GL_MAX: result.channel[c] = hn::Max(source.channel[c], old.channel[c]); break;
            default: result.channel[c] = hn::Min(added + kept, all(1.0F));
        }
    }
    return result;
}

/// The low four bits of OpenGL's raster ops are their truth tables.
HWY_INLINE int_vector raster_op(word operation, int_vector source, int_vector old) {
    const word row[] = {-(operation & 1), -(operation >> 1 & 1), -(operation >> 2 & 1),
                        -(operation >> 3 & 1)};
    return (source & old & all(row[0])) | (hn::AndNot(old, source) & all(row[1])) |
           (hn::AndNot(source, old) & all(row[2])) | hn::AndNot(source | old, all(row[3]));
}

/// A 4x4 ordered dither, each row repeated so that a vector can start in any column.
constexpr std::array<float, 16> dither_row(std::array<int, 4> ranks) {
    std::array<float, 16> row{};
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = (static_cast<float>(ranks[i % 4]) - 7.5F) / 16;
    return row;
}
constexpr std::array<float, 16> dither_rows[] = {dither_row({0, 8, 2, 10}), dither_row({12, 4, 14, 6}),
                                                 dither_row({3, 11, 1, 9}), dither_row({15, 7, 13, 5})};

HWY_INLINE color_vectors clamp(color_vectors color) {
#pragma GCC unroll 4
    for (float_vector& channel : color.channel) channel = clamp(channel);
    return color;
}

/// Dithers and rounds. `Channels` is 4 if the planes have alpha.
template <int Channels>
class quantizer {
public:
    HWY_INLINE explicit quantizer(const color_plan& plan)
        : rounders_(all(-rounder_bits * plan.channel_ones)), dithers_(plan.dithers) {
#pragma GCC unroll 4
        for (int c = 0; c < Channels; ++c) {
            scales_[c] = all(plan.scale[c]);
            shifts_[c] = plan.planes.channels[c].shift;
        }
    }

    HWY_INLINE int_vector operator()(const color_vectors& color, int x, int y) const {
        const float_vector dither =
            dithers_ ? hn::LoadU(floats, &dither_rows[y & 3][x & 3]) : hn::Zero(floats);
        int_vector pixel = rounders_;
#pragma GCC unroll 4
        for (int c = 0; c < Channels; ++c) {
            const float_vector level = color.channel[c] * scales_[c] + dither + all(rounder);
            pixel += hn::ShiftLeftSame(hn::BitCast(ints, level), shifts_[c]);
        }
        return pixel;
    }

private:
    float_vector scales_[Channels];
    int_vector rounders_;
    int shifts_[Channels];
    bool dithers_;
};

HWY_INLINE color_vectors load_clamped(const span_colors& colors, int i) {
    color_vectors color;
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) color.channel[c] = hn::Load(floats, colors.channel[c] + i);
    return clamp(color);
}

template <int Channels>
void paint(const color_plan& plan, iterated_span& next) {
    const quantizer<Channels> to_pixel(plan);
    const word pixel_bytes = plan.planes.buffer.pixel_bytes;
    const span pixels = next.pixels;
    int i = 0;
    do {
        pack(to_pixel(load_clamped(next.colors, i), pixels.x + i, pixels.y), &next.painted[i * pixel_bytes],
             pixel_bytes);
    } while ((i += lanes) < pixels.count);
}

template <bool Over>
HWY_INLINE int_vector store_color(const color_plan& plan, const span_colors& colors, const span& pixels,
                                  int i, int_vector stored) {
    color_vectors color = load_clamped(colors, i);
    if (Over || plan.blends) color = blend<Over>(plan, color, stored);
    return plan.planes.channels[3].bits > 0 ? quantizer<4>(plan)(color, pixels.x + i, pixels.y)
                                            : quantizer<3>(plan)(color, pixels.x + i, pixels.y);
}

HWY_INLINE int_vector write_through_masks(const color_plan& plan, pixel_mask live, int_vector pixel,
                                          int_vector stored) {
    return hn::IfThenElse(to_lanes(live), merge_bits(plan.write_mask, pixel, stored), stored);
}

HWY_INLINE int_vector store_index(const color_plan& plan, const float* indices, int_vector stored) {
    const bit_field& field = plan.planes.channels[0];
    int_vector index =
        hn::ConvertTo(ints, clamp(hn::Load(floats, indices), 1 << 22) + all(0.5F)) & all(field.maximum());
    if (plan.compares) index = hn::Max(index, hn::ShiftRightSame(stored, field.shift) & all(field.maximum()));
    return hn::ShiftLeftSame(index, field.shift);
}

/// `Over` is for a plan that `blends_over`.
template <bool Over>
HWY_NOINLINE void merge_colors(const color_plan& plan, const span_colors& colors, const span& pixels,
                               pixel_mask live, const byte* HWY_RESTRICT old, byte* HWY_RESTRICT merged) {
    const word pixel_bytes = plan.planes.buffer.pixel_bytes;
    for (int i = 0; i < pixels.count; i += lanes) {
        const int_vector stored = unpack(old + i * pixel_bytes, pixel_bytes);
        int_vector pixel = !Over && plan.planes.indexed ? store_index(plan, colors.channel[0] + i, stored)
                                                        : store_color<Over>(plan, colors, pixels, i, stored);
        if (!Over && plan.logic_op != GL_COPY) pixel = raster_op(plan.logic_op, pixel, stored);
        pack(write_through_masks(plan, live >> i, pixel, stored), merged + i * pixel_bytes, pixel_bytes);
    }
}

void merge_any_colors(const color_plan& plan, const span_colors& colors, const span& pixels, pixel_mask live,
                      const byte* old, byte* merged) {
    (plan.blends_over ? merge_colors<true> : merge_colors<false>)(plan, colors, pixels, live, old, merged);
}

void merge_pattern(const byte* old, const byte* kept, const byte* pattern, word length, byte* merged) {
    constexpr hn::CappedTag<byte, 32> raw;
    for (word i = 0; i < length; i += hn::MaxLanes(raw)) {
        hn::StoreU((hn::LoadU(raw, old + i) & hn::LoadU(raw, kept + i)) | hn::LoadU(raw, pattern + i), raw,
                   merged + i);
    }
}
