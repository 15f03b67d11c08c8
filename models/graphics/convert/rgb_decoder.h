#pragma once

#include "models/graphics/convert/pixel_converter.h"
#include "models/graphics/framebuffer/layout.h"

namespace rastersim {

/// From stored pixels to three bytes each: red, green and blue, or an index with its low byte first.
inline pixel_converter rgb_decoder(const color_planes& planes) {
    const word bytes = planes.buffer.pixel_bytes;
    if (!planes.indexed) return pixel_converter({bytes, planes.channels}, byte_channels(3));
    // The bits above the index are a channel that the source lacks, so they become 0.
    const bit_field index = planes.channels[0];
    return pixel_converter({bytes, {index}},
                           {3, {bit_field{0, index.bits}, bit_field{index.bits, 24 - index.bits}}});
}

}  // namespace rastersim
