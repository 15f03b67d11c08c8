#pragma once

#include <span>
#include <vector>

#include "models/graphics/setup/span.h"
#include "models/graphics/texture/texture_object.h"

namespace rastersim {

/// The stage after the texture filters: OpenGL's texture environments and colour sum. It compiles them into
/// instructions on single channels, and knows nothing of how texels are fetched.
class texture_combiner {
public:
    struct layer {
        word number;
        const texture_environment* environment;
        texel_format format;
    };

    /// The filtered texels of `layers[i]`, in the units of `get_channel_unit`, are to be put in
    /// `get_texels(i)`.
    void compile(std::span<const layer> layers, bool has_color_sum);
    span_colors& get_texels(std::size_t index) { return texels_[index]; }

    /// `colors` hold the primary colour before, and the result after.
    void combine(const extended_primitive& shape, const span& pixels, span_colors& colors);

private:
    /// A channel times `scale`, plus `bias`.
    struct argument {
        const float* values;  ///< null for the previous layer's result
        int channel;
        float scale;
        float bias;
    };
    struct instruction {
        word function;
        int channel;
        float scale;
        bool clamps;
        std::array<argument, 3> arguments;
    };

    bool compile_layer(std::span<const layer> layers, const layer& current);
    std::optional<argument> find_argument(std::span<const layer> layers, const layer& current, word source,
                                          word operand, int channel);
    void execute(const instruction& step, int count, span_colors& colors);

    std::array<span_colors, limits::texture_layers> texels_{};
    span_colors primary_{};
    std::array<float4, max_span_pixels / 4> dot_product_{};
    std::vector<instruction> program_;
    bool keeps_primary_ = false;
    bool has_color_sum_ = false;
};

}  // namespace rastersim
