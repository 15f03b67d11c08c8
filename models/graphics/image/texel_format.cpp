#include "models/graphics/image/texel_format.h"
#include <algorithm>

namespace rastersim {

texel_format::texel_format(word base_format, const std::array<int, 4>& widths) : base(base_format) {
    int shift = 0;
    for (int i = 0; i < 4; ++i) {
        if (widths[i] > 0) channels[i] = {shift, widths[i]};
        shift += widths[i];
    }
    bits = shift;
    bytes = divide_up(bits, 8U);
    if (widths[1] == 0) channels[1] = channels[2] = channels[0];
    if (base == GL_INTENSITY) channels[3] = channels[0];
}

texel_format::texel_format(word internal_format, int max_bits) {
    const auto between = [&](word first, word last) {
        return internal_format >= first && internal_format <= last;
    };
    const auto is = [&](word name) { return internal_format == name; };
    const bool narrow = max_bits < 32;
    if (is(GL_ALPHA) || between(GL_ALPHA4, GL_ALPHA16)) {
        *this = {GL_ALPHA, {0, 0, 0, 8}};
    } else if (is(1) || is(GL_LUMINANCE) || between(GL_LUMINANCE4, GL_LUMINANCE16)) {
        *this = {GL_LUMINANCE, {8, 0, 0, 0}};
    } else if (is(2) || is(GL_LUMINANCE_ALPHA) || between(GL_LUMINANCE4_ALPHA4, GL_LUMINANCE16_ALPHA16)) {
        *this = {GL_LUMINANCE_ALPHA, {8, 0, 0, 8}};
    } else if (between(GL_INTENSITY, GL_INTENSITY16)) {
        *this = {GL_INTENSITY, {8, 0, 0, 0}};
    } else if (is(GL_R3_G3_B2)) {
        *this = {GL_RGB, {3, 3, 2, 0}};
    } else if (is(3) || is(GL_RGB) || between(GL_RGB4, GL_RGB16)) {
        *this = narrow || between(GL_RGB4, GL_RGB5) ? texel_format(GL_RGB, {5, 6, 5, 0})
                                                    : texel_format(GL_RGB, {8, 8, 8, 0});
    } else if (is(GL_RGB5_A1)) {
        *this = {GL_RGBA, {5, 5, 5, 1}};
    } else if (is(4) || is(GL_RGBA) || between(GL_RGBA2, GL_RGBA16)) {
        const int width = narrow || between(GL_RGBA2, GL_RGBA4) ? 4 : 8;
        *this = {GL_RGBA, {width, width, width, width}};
    } else if (between(GL_COLOR_INDEX1_EXT, GL_COLOR_INDEX16_EXT)) {
        *this = {GL_COLOR_INDEX, {internal_format <= GL_COLOR_INDEX4_EXT ? 4 : 8, 0, 0, 0}};
    } else if (is(GL_DEPTH_COMPONENT) || between(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT32)) {
        *this = {GL_DEPTH_COMPONENT, {narrow || is(GL_DEPTH_COMPONENT16) ? 16 : 24, 0, 0, 0}};
    } else if (is(GL_DEPTH_STENCIL) || is(GL_DEPTH24_STENCIL8)) {
        *this = {GL_DEPTH_STENCIL, {32, 0, 0, 0}};
        std::fill_n(channels.begin(), 3, bit_field{8, 24});
    } else if (between(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT)) {
        *this = is(GL_COMPRESSED_RGB_S3TC_DXT1_EXT) ? texel_format(GL_RGB, {8, 8, 8, 0})
                                                    : texel_format(GL_RGBA, {8, 8, 8, 8});
        bytes = 4;
        bits = internal_format <= GL_COMPRESSED_RGBA_S3TC_DXT1_EXT ? 4 : 8;
        compression = internal_format;
    }
}

}  // namespace rastersim
