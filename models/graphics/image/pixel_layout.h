#pragma once

#include <array>

#include "models/core/units.h"

namespace rastersim {

/// A little-endian pixel of 1 to 4 bytes.
inline word load_pixel(const byte* pixel, word bytes) {
    word value = pixel[0];
    if (bytes > 1) value |= word{pixel[1]} << 8;
    if (bytes > 2) value |= word{pixel[2]} << 16;
    return bytes > 3 ? value | word{pixel[3]} << 24 : value;
}
inline void store_pixel(byte* pixel, word bytes, word value) {
    pixel[0] = static_cast<byte>(value);
    if (bytes > 1) pixel[1] = static_cast<byte>(value >> 8);
    if (bytes > 2) pixel[2] = static_cast<byte>(value >> 16);
    if (bytes > 3) pixel[3] = static_cast<byte>(value >> 24);
}

/// Some adjacent bits of a pixel.
struct bit_field {
    int shift = 0;
    int bits = 0;

    word maximum() const { return static_cast<word>((std::uint64_t{1} << bits) - 1); }
    word mask() const { return maximum() << shift; }
    word of(word pixel) const { return (pixel >> shift) & maximum(); }
};

/// Where the channels lie in a pixel of 1 to 4 bytes.
struct pixel_layout {
    word bytes = 0;
    /// Red, green, blue and alpha; one that is missing has no bits. Luminance and intensity lie under each
    /// channel that they stand for.
    std::array<bit_field, 4> channels;

    /// With luminance and intensity as red alone.
    pixel_layout distinct() const {
        pixel_layout result = *this;
        for (int i = 1; i < 4; ++i) {
            if (channels[i].mask() == channels[0].mask()) result.channels[i] = {};
        }
        return result;
    }
};

/// Red, green, blue and alpha in a byte each, as far as the pixel reaches.
constexpr pixel_layout byte_channels(word bytes) {
    pixel_layout layout{bytes, {}};
    for (word i = 0; i < bytes; ++i) layout.channels[i] = {8 * static_cast<int>(i), 8};
    return layout;
}
constexpr pixel_layout rgba8_layout = byte_channels(4);

}  // namespace rastersim
