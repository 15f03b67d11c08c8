// The depths and colours of a primitive's spans. kernels.cpp includes this once for each SIMD target.

/// Spans are short, so the primitive is loaded into vectors once for several of them.
template <coloring Coloring>
void iterate(const fragment_plan& plan, const primitive& shape, iterated_span* const* spans,
             std::size_t count) {
    constexpr bool paints = Coloring == coloring::painted_rgb || Coloring == coloring::painted_rgba;
    const plane_vectors z(shape.z);
    const plane_vectors inverse_w(shape.inverse_w);
    const plane_vectors channels[] = {plane_vectors(shape.color[0]), plane_vectors(shape.color[1]),
                                      plane_vectors(shape.color[2]), plane_vectors(shape.color[3])};
    const bool smooth = shape.smooth;
    const bool has_depth = plan.depth.active;
    const float_vector inverted_depth_scale = all(plan.depth.inverted_depth_scale);
    const int_vector max_inverted_depth = all(plan.depth.max_inverted_depth);
    const int_vector depth_offset =
        hn::Set(ints, has_depth ? plan.depth.inverted_depth.from_offset(shape.depth_offset) : 0);
    static constexpr color_plan no_buffer;
    const color_plan& target = paints ? plan.colors[0] : no_buffer;
    const quantizer<Coloring == coloring::painted_rgba ? 4 : 3> to_pixel(target);
    const word pixel_bytes = target.planes.buffer.pixel_bytes;

    for (iterated_span* const* const end = spans + count; spans != end; ++spans) {
        iterated_span& next = **spans;
        const span pixels = next.pixels;
        span_position at(shape, pixels);
        byte* painted = next.painted.data();
        std::size_t i = 0;
        do {
            if (has_depth) {
                const float_vector scaled = clamp(all(1.0F) - at(z)) * inverted_depth_scale + all(0.5F);
                const int_vector offset =
                    hn::Min(hn::ConvertTo(ints, scaled), max_inverted_depth) + depth_offset;
                hn::Store(hn::Min(hn::Max(offset, hn::Zero(ints)), max_inverted_depth), ints,
                          reinterpret_cast<std::int32_t*>(&next.inverted_depth[i]));
            }
            color_vectors color;
            if (smooth) {
                const float_vector w = all(1.0F) / at(inverse_w);
#pragma GCC unroll 4
                for (int c = 0; c < 4; ++c) color.channel[c] = at(channels[c]) * w;
            } else {
#pragma GCC unroll 4
                for (int c = 0; c < 4; ++c) color.channel[c] = channels[c].at_origin;
            }
            if (paints) {
                pack(to_pixel(clamp(color), pixels.x + static_cast<int>(i), pixels.y), painted, pixel_bytes);
                painted += lanes * pixel_bytes;
            } else if (Coloring == coloring::shaded) {
#pragma GCC unroll 4
                for (int c = 0; c < 4; ++c) hn::Store(color.channel[c], floats, next.colors.channel[c] + i);
            }
            at.advance();
        } while (static_cast<int>(i += lanes) < pixels.count);
    }
}
