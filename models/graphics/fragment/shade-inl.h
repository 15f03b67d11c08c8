// Fog and the alpha test. kernels.cpp includes this once for each SIMD target.

/// e^-x, to within 1e-4. A library's exp would differ from CPU to CPU.
HWY_INLINE float_vector decay(float_vector x) {
    const float_vector small = clamp(x, 16) * all(1.0F / 16);
    const float_vector tail = all(1.0F / 2) - small * (all(1.0F / 6) - small * all(1.0F / 24));
    float_vector result = all(1.0F) - small * (all(1.0F) - small * tail);
    for (int i = 0; i < 4; ++i) result *= result;
    return result;
}

void fog(const fragment_state::fog_group& state, bool indexed, const primitive& shape, const span& pixels,
         span_colors& colors) {
    const float per_distance = state.end == state.start ? 1 : 1 / (state.end - state.start);
    span_position at(shape, pixels);
    for (int i = 0; i < pixels.count; i += lanes, at.advance()) {
        const float_vector distance = hn::Abs(at(shape.eye_distance) / at(shape.inverse_w));
        const float_vector thickness = distance * all(state.density);
        const float_vector clear = state.mode == GL_LINEAR
                                       ? clamp((all(state.end) - distance) * all(per_distance))
                                   : state.mode == GL_EXP ? decay(thickness)
                                                          : decay(thickness * thickness);
        const float_vector fogged = all(1.0F) - clear;
        if (indexed) {
            hn::Store(hn::Load(floats, colors.channel[0] + i) + fogged * all(state.index), floats,
                      colors.channel[0] + i);
            continue;
        }
        for (int c = 0; c < 3; ++c) {
            float* const channel = colors.channel[c] + i;
            hn::Store(hn::Load(floats, channel) * clear + fogged * all(state.color[c]), floats, channel);
        }
    }
}

pixel_mask test_alpha(const fragment_state::color_group& state, const span_colors& colors, int count) {
    const float_vector top = all(255.0F);
    const int_vector reference = hn::ConvertTo(ints, all(state.alpha_reference) * top + all(0.5F));
    pixel_mask passed = 0;
    for (int i = 0; i < count; i += lanes) {
        const int_vector alpha =
            hn::ConvertTo(ints, clamp(hn::Load(floats, colors.channel[3] + i)) * top + all(0.5F));
        passed |= to_bits(compare(state.alpha_function, alpha, reference)) << i;
    }
    return passed;
}
