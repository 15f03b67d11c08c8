// The stencil and depth tests. kernels.cpp includes this once for each SIMD target.

HWY_INLINE int_vector stencil_after(word operation, int_vector value, int_vector reference, word maximum) {
    switch (operation) {
        case GL_ZERO: return hn::Zero(ints);
        case GL_REPLACE: return reference;
        case GL_INCR: return hn::Min(value + all(word{1}), all(maximum));
        case GL_DECR: return hn::Max(value - all(word{1}), hn::Zero(ints));
        case GL_INCR_WRAP: return value + all(word{1});
        case GL_DECR_WRAP: return value - all(word{1});
        case GL_INVERT: return hn::Not(value);
        default: return value;
    }
}

HWY_INLINE int_vector get_inverted_depth(const depth_plan& plan, int_vector stored) {
    return hn::ShiftRightSame(stored, plan.inverted_depth.shift) & all(plan.max_inverted_depth);
}

HWY_INLINE int_vector with_inverted_depth(const depth_plan& plan, lane_mask passed, int_vector inverted_depth,
                                          int_vector stored) {
    const int_vector shifted = hn::ShiftLeftSame(inverted_depth, plan.inverted_depth.shift);
    return hn::IfThenElse(passed, merge_bits(plan.depth_write_mask, shifted, stored), stored);
}

template <word PixelBytes>
pixel_mask test_nearer(const depth_plan& plan, const iterated_span& next, const byte* HWY_RESTRICT old,
                       byte* HWY_RESTRICT merged) {
    pixel_mask all_passed = 0;
    std::size_t i = 0;
    do {
        const int_vector inverted_depth = load_words(&next.inverted_depth[i]);
        const int_vector stored = unpack(old + i * PixelBytes, PixelBytes);
        const lane_mask passed = get_inverted_depth(plan, stored) < inverted_depth + all(plan.passes_equal);
        pack(with_inverted_depth(plan, passed, inverted_depth, stored), merged + i * PixelBytes, PixelBytes);
        all_passed |= to_bits(passed) << i;
    } while (static_cast<int>(i += lanes) < next.pixels.count);
    return all_passed;
}

depth_outcome test_depth(const depth_plan& plan, const iterated_span& next, pixel_mask live,
                         const byte* HWY_RESTRICT old, byte* HWY_RESTRICT merged) {
    const word pixel_bytes = plan.buffer.pixel_bytes;
    const bool tests_stencil = plan.tests_stencil;
    const fragment_state::stencil_group& stencil = plan.stencil;
    depth_outcome outcome{tests_stencil ? 0 : live, 0, 0};
    for (int i = 0; i < next.pixels.count; i += lanes) {
        const int_vector inverted_depth = load_words(&next.inverted_depth[i]);
        const int_vector stored = unpack(old + i * pixel_bytes, pixel_bytes);
        const lane_mask alive = to_lanes(live >> i);
        lane_mask passed =
            hn::And(alive, compare(plan.function, get_inverted_depth(plan, stored), inverted_depth));
        int_vector result = stored;
        if (tests_stencil) {
            const int_vector value = stored & all(plan.stencil_max);
            const int_vector reference =
                plan.stores_stencils ? load_words(&next.stencils[i]) : hn::Set(ints, stencil.reference);
            const int_vector compared = all(stencil.compare_mask);
            const lane_mask held =
                hn::And(alive, compare(stencil.function, reference & compared, value & compared));
            passed = hn::And(passed, held);
            int_vector after = stencil_after(stencil.on_fail, value, reference, plan.stencil_max);
            after = hn::IfThenElse(
                held, stencil_after(stencil.on_depth_fail, value, reference, plan.stencil_max), after);
            after = hn::IfThenElse(passed, stencil_after(stencil.on_pass, value, reference, plan.stencil_max),
                                   after);
            result = hn::IfThenElse(alive, merge_bits(stencil.write_mask, after, stored), stored);
            outcome.passed_stencil |= to_bits(held) << i;
            outcome.written |= to_bits(result != stored) << i;
        }
        pack(with_inverted_depth(plan, passed, inverted_depth, result), merged + i * pixel_bytes,
             pixel_bytes);
        outcome.passed |= to_bits(passed) << i;
    }
    if (plan.depth_write_mask != 0) outcome.written |= outcome.passed;
    return outcome;
}
