#pragma once

#include <vector>

#include "models/graphics/convert/pixel_converter.h"
#include "models/graphics/image/image_format.h"

namespace rastersim {

/// Reads and writes rows of a valid format.
class image_codec {
public:
    explicit image_codec(const image_format& format = {});

    const image_format& format() const { return format_; }
    /// Whether a row already is 8-bit RGBA.
    bool holds_rgba8() const { return format_.holds_colors() && !format_.is_wide() && to_rgba8_.copies(); }

    // For a format that holds colours. Packing limits values to 0..1, and luminance is red + green + blue.
    void unpack(const byte* row, int count, rgba* colors) const;
    void pack(const rgba* colors, int count, byte* row) const;
    // The same for 8-bit RGBA.
    void unpack(const byte* row, int count, word* colors);
    void pack(const word* colors, int count, byte* row);
    // For a format that holds indices, or depths from 0 to 1.
    void unpack(const byte* row, int count, double* values) const;
    void pack(const double* values, int count, byte* row) const;
    /// The same from whole indices, or depths from 0 to 2^32 - 1. The type is not GL_BITMAP.
    void pack_stored(const word* values, int count, byte* row) const;

private:
    image_format format_;
    pixel_layout layout_;
    pixel_converter to_rgba8_;
    pixel_converter from_rgba8_;
    std::vector<byte> narrowed_;  ///< a row of a wide type, in unsigned bytes
    std::vector<word> luminances_;
};

}  // namespace rastersim
