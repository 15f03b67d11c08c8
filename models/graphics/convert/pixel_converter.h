#pragma once

#include "models/graphics/image/pixel_layout.h"
#include "models/graphics/setup/span.h"

namespace rastersim {

/// Turns rows of pixels from one layout into another, each channel to its nearest value. Missing colours
/// become 0 and missing alpha 1. Luminance and intensity are taken from red.
class pixel_converter {
public:
    explicit pixel_converter(const pixel_layout& from = rgba8_layout, const pixel_layout& to = rgba8_layout);

    /// Whether the result is always the source, byte for byte.
    bool copies() const { return method_ == method::copy; }
    /// Touches no byte outside the two rows, which must not overlap.
    void operator()(const void* from, int count, void* to) const;
    word operator()(word pixel) const;

    /// Moves the bytes of as many pixels as 16 bytes hold.
    struct byte_shuffle {
        static constexpr byte zero = 0x80;
        int from_bytes;
        int to_bytes;
        int pixels;
        std::array<byte, 16> source;
        std::array<byte, 16> ones;
        std::array<byte, 16> nibbles;  ///< if not 0, the half of each moved byte that is to fill it
        bool has_nibbles;
    };
    /// Scales the channels of a pixel that lies in one word.
    struct field_scaling {
        std::array<bit_field, 4> from;
        std::array<bit_field, 4> to;
        word ones;
    };

private:
    enum class method { copy, shuffle, scale };

    method method_;
    byte_shuffle first_{};  ///< the whole conversion, or from pixels to words
    field_scaling scaling_{};
    byte_shuffle last_{};
};

/// From 8-bit RGBA to values from 0 to 1.
void split_channels(const word* colors, int count, span_colors& result);

/// Replaces each pixel by one of its fields.
void extract_field(bit_field field, word* pixels, int count);
/// The same for a field that holds the distance from the far plane, giving 0 for near to 2^32 - 1 for far.
void extract_depths(bit_field inverted_depth, word* pixels, int count);

}  // namespace rastersim
