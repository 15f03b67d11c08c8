#pragma once

#include <array>

#include "models/graphics/image/texel_format.h"

/// Blocks of 4x4 texels. Decoded texels are 8-bit RGBA, with red in the low byte.
namespace rastersim::s3tc {

constexpr int block_side = 4;
using texel_block = std::array<word, std::size_t{block_side} * block_side>;

/// `index` is that of texel_grid, for tiles one block high whose blocks lie from left to right.
word decode_texel(word format, const byte* blocks, int tile_width_log2, word index);
void encode_block(word format, texel_block texels, byte* block);

}  // namespace rastersim::s3tc
