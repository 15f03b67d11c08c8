#pragma once

#include <GL/gl.h>

#include "models/graphics/image/color.h"
#include "models/graphics/image/pixel_layout.h"

namespace rastersim {

/// An OpenGL format and type: how the pixels of a row lie in host memory.
struct image_format {
    word format = GL_RGBA;
    word type = GL_UNSIGNED_BYTE;

    /// 0 unless the format and type are known and go together.
    int pixel_bits() const;
    bool valid() const { return pixel_bits() != 0; }
    std::uint64_t row_bytes(word width) const { return (std::uint64_t{width} * pixel_bits() + 7) / 8; }

    bool holds_indices() const { return format == GL_COLOR_INDEX || format == GL_STENCIL_INDEX; }
    bool holds_colors() const { return !holds_indices() && !holds_depths(); }
    bool holds_depths() const { return format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL; }
    bool holds_luminance() const { return format == GL_LUMINANCE || format == GL_LUMINANCE_ALPHA; }
    /// Whether a component is signed, or wider than a byte and not packed with the others.
    bool is_wide() const { return type >= GL_BYTE && type <= GL_FLOAT && type != GL_UNSIGNED_BYTE; }
    /// Of a valid format that holds colours. A wide one has the layout that it would have in unsigned bytes.
    pixel_layout layout() const;
};

/// The whole part of an index, modulo 2^32.
inline word integer_index(double index) {
    return index > -0x1p62 && index < 0x1p62 ? static_cast<word>(static_cast<std::int64_t>(index)) : 0;
}

/// A pixel of type GL_UNSIGNED_INT_24_8. `depth` is from 0 to 2^32 - 1.
constexpr word pack_depth_stencil(word depth, word stencil) {
    return static_cast<word>((std::uint64_t{depth} * 0xff'ffff + 0x7fff'ffff) / 0xffff'ffff) << 8 |
           (stencil & 255);
}

constexpr word unpack_depth(word depth_stencil) {
    return (depth_stencil & ~255U) | depth_stencil >> 24;
}

}  // namespace rastersim
