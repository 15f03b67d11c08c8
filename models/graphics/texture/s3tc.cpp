#include "models/graphics/texture/s3tc.h"

#include <algorithm>
#include <cstring>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

namespace rastersim::s3tc {
namespace {

constexpr word opaque = 0xff000000;

struct color_block {
    std::uint16_t first;
    std::uint16_t second;
    word selectors;
};

bool has_alpha_block(word format) {
    return format >= GL_COMPRESSED_RGBA_S3TC_DXT3_EXT;
}

/// From 5-6-5 to 8 bits a channel, in fields of 16 bits.
std::uint64_t expand_color(word color) {
    const std::uint64_t red = color >> 11, green = color >> 5 & 63, blue = color & 31;
    return (red << 3 | red >> 2) | (green << 2 | green >> 4) << 16 | (blue << 3 | blue >> 2) << 32;
}

word decode_color(word format, const color_block& block, word selector) {
    const bool has_four_colors = block.first > block.second || has_alpha_block(format);
    if (!has_four_colors && selector == 3) return format == GL_COMPRESSED_RGBA_S3TC_DXT1_EXT ? 0 : opaque;
    constexpr word sixths[2][4] = {{0, 6, 3, 0}, {0, 6, 2, 4}};
    const word weight = sixths[has_four_colors][selector];
    const std::uint64_t sums = expand_color(block.first) * (6 - weight) + expand_color(block.second) * weight;
    const auto get_channel = [&](int c) { return static_cast<word>(sums >> 16 * c & 0xffff) / 6 << 8 * c; };
    return get_channel(0) | get_channel(1) | get_channel(2) | opaque;
}

word decode_alpha(word format, std::uint64_t block, word texel) {
    if (format == GL_COMPRESSED_RGBA_S3TC_DXT3_EXT) return (block >> 4 * texel & 15) * 17;
    const word first = block & 255, second = block >> 8 & 255, selector = block >> (16 + 3 * texel) & 7;
    if (selector < 2) return selector == 0 ? first : second;
    if (first > second) return (first * (8 - selector) + second * (selector - 1)) / 7;
    return selector >= 6 ? 255 * (selector - 6) : (first * (6 - selector) + second * (selector - 1)) / 5;
}

bool is_transparent(word texel) {
    return texel >> 31 == 0;
}

int get_squared_distance(word a, word b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int difference = static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255);
        sum += difference * difference;
    }
    return sum;
}

/// Turns a DXT1 block into the form with three colours and transparency, which stb_dxt does not make.
void add_transparency(const texel_block& texels, byte* encoded) {
    color_block block;
    std::memcpy(&block, encoded, sizeof block);
    block = {std::min(block.first, block.second), std::max(block.first, block.second), 0};
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const word nearest = std::ranges::min({0U, 1U, 2U}, {}, [&](word selector) {
            return get_squared_distance(texels[i],
                                        decode_color(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, block, selector));
        });
        block.selectors |= (is_transparent(texels[i]) ? 3 : nearest) << 2 * i;
    }
    std::memcpy(encoded, &block, sizeof block);
}

}  // namespace

word decode_texel(word format, const byte* blocks, int tile_width_log2, word index) {
    const word x = index & ((1U << tile_width_log2) - 1);
    const word row = index >> tile_width_log2;
    const std::size_t block = (row / block_side << tile_width_log2 | x) / block_side;
    const word texel = row % block_side * block_side + x % block_side;
    const bool has_alpha = has_alpha_block(format);
    color_block colors;
    std::memcpy(&colors, blocks + sizeof colors * (has_alpha ? 2 * block + 1 : block), sizeof colors);
    const word color = decode_color(format, colors, colors.selectors >> 2 * texel & 3);
    if (!has_alpha) return color;
    std::uint64_t alphas = 0;
    std::memcpy(&alphas, blocks + sizeof colors * 2 * block, sizeof alphas);
    return (color & ~opaque) | decode_alpha(format, alphas, texel) << 24;
}

void encode_block(word format, texel_block texels, byte* block) {
    if (format == GL_COMPRESSED_RGBA_S3TC_DXT3_EXT) {
        std::uint64_t alphas = 0;
        for (std::size_t i = 0; i < texels.size(); ++i)
            alphas |= std::uint64_t{((texels[i] >> 24) + 8) / 17} << 4 * i;
        std::memcpy(block, &alphas, sizeof alphas);
        block += sizeof alphas;
    }
    const bool is_dxt5 = format == GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    const texel_block original = texels;
    for (word& texel : texels) texel |= is_dxt5 ? 0 : opaque;
    stb_compress_dxt_block(block, reinterpret_cast<const byte*>(texels.data()), is_dxt5, STB_DXT_NORMAL);
    if (format == GL_COMPRESSED_RGBA_S3TC_DXT1_EXT && std::ranges::any_of(original, is_transparent))
        add_transparency(original, block);
}

}  // namespace rastersim::s3tc
