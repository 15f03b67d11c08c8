#pragma once

#include "models/graphics/fragment/fragment_plan.h"
#include "models/graphics/setup/span.h"

namespace rastersim {

/// Kernels read and write whole vectors, so a buffer of packed pixels needs this many bytes after its last
/// pixel.
constexpr int vector_slack_bytes = 48;

/// A span, with the values that its pixels have before memory has a say.
struct iterated_span {
    span_colors colors;
    span pixels;
    alignas(32) std::array<word, max_span_pixels> inverted_depth;
    std::array<byte, max_span_pixels * 4 + vector_slack_bytes> painted;
    std::array<word, max_span_pixels> stencils;  ///< of an image, in place of the reference
};

/// What the iterator makes of colours.
enum class coloring {
    none,
    shaded,       ///< `colors`
    painted_rgb,  ///< `painted`: pixels of the first buffer, ready to be stored
    painted_rgba
};

struct depth_outcome {
    pixel_mask passed_stencil;
    pixel_mask passed;
    pixel_mask written;
};

/// The arithmetic on a span, for the best SIMD instructions of this CPU. Every CPU gives the same results.
struct span_kernels {
    static span_kernels best();

    /// (old & kept) | pattern, byte by byte.
    void (*merge_pattern)(const byte* old, const byte* kept, const byte* pattern, word length, byte* merged);
    /// Fills in colours, and depths if they are used, for several spans of a primitive. By `coloring`.
    using iterator = void (*)(const fragment_plan& plan, const primitive& shape, iterated_span* const* spans,
                              std::size_t count);
    iterator iterate[4];
    void (*fog)(const fragment_state::fog_group& fog, bool indexed, const primitive& shape,
                const span& pixels, span_colors& colors);
    pixel_mask (*test_alpha)(const fragment_state::color_group& state, const span_colors& colors, int count);
    /// Reads packed pixels from `old`, and writes them to `merged`, changed where the tests say.
    depth_outcome (*test_depth)(const depth_plan& plan, const iterated_span& next, pixel_mask live,
                                const byte* old, byte* merged);
    /// The same for GL_LESS or GL_LEQUAL on every pixel, with no stencil, for each size of pixel. Returns
    /// those that pass, and any past the span's end.
    using nearer_test = pixel_mask (*)(const depth_plan& plan, const iterated_span& next, const byte* old,
                                       byte* merged);
    nearer_test test_nearer[4];
    /// From `colors` to `painted`, for planes without and with alpha.
    using painter = void (*)(const color_plan& plan, iterated_span& next);
    painter paint[2];
    void (*merge_colors)(const color_plan& plan, const span_colors& colors, const span& pixels,
                         pixel_mask live, const byte* old, byte* merged);
};

/// A plane's value at a pixel, exactly as the kernels work it out.
inline float value_at(const plane& values, const primitive& shape, int x, int y) {
    return values.at_origin + values.per_y * static_cast<float>(y - shape.origin_y) +
           values.per_x * static_cast<float>(x - shape.origin_x);
}

}  // namespace rastersim
