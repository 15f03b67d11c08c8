#pragma once

#include "models/graphics/image/image_format.h"

namespace rastersim {

/// How a texture stores one texel. The layout of a compressed one is that of its decoded form.
struct texel_format : pixel_layout {
    /// GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_INTENSITY, GL_RGB, GL_RGBA, GL_COLOR_INDEX,
    /// GL_DEPTH_COMPONENT or GL_DEPTH_STENCIL; 0 if unknown.
    word base = 0;
    /// In memory. Indices of 4 bits are packed, the first in the low half of a byte.
    word bits = 0;
    /// An S3TC internal format, or 0.
    word compression = 0;

    texel_format() = default;
    /// The nearest to any specific internal format on a board whose texels have at most `max_bits`.
    explicit texel_format(word internal_format, int max_bits = 32);

    bool is_indexed() const { return base == GL_COLOR_INDEX; }
    bool is_depth() const { return base == GL_DEPTH_COMPONENT || has_stencil(); }
    /// In the low byte.
    bool has_stencil() const { return base == GL_DEPTH_STENCIL; }
    bool is_compressed() const { return compression != 0; }
    /// Whether the texels can be read back in that form.
    bool is_compatible(const image_format& image) const {
        return is_indexed() || is_depth() ? image.format == base || (has_stencil() && image.holds_depths())
                                          : image.holds_colors();
    }
    /// Of 4x4 texels.
    word get_block_bytes() const { return 2 * bits; }

    bool operator==(const texel_format& other) const {
        return base == other.base && channels[0].bits == other.channels[0].bits &&
               compression == other.compression;
    }

private:
    texel_format(word base_format, const std::array<int, 4>& widths);
};

}  // namespace rastersim
