#pragma once

#include <optional>
#include <vector>

#include "models/graphics/texture/texture_level.h"
#include "models/memory/storage.h"

namespace rastersim {

/// The fetched tiles of a bound level. Each lies at its offset in the level, so that a texel needs no search.
/// The border texel follows the last tile.
class staged_level {
public:
    /// No tile is valid afterwards.
    void attach(const texture_level& level, word border_texel);

    byte* get_texels() { return texels_->data(); }
    byte* get_tile(word tile) { return get_texels() + std::size_t{tile} * tile_bytes; }

    const texture_level* source = nullptr;
    int tile_log2 = 0;
    word tile_bytes = 0;
    word border_tile = 0;

    // For fifo_buffer.
    std::vector<std::uint64_t> fetch_numbers;  ///< by tile
    std::uint64_t last_stale_fetch = 0;

private:
    std::optional<storage> texels_;
};

}  // namespace rastersim
