#include "models/raster/texture/staged_level.h"

#include <cstring>

namespace rastersim {

void staged_level::attach(const texture_level& level, word border_texel) {
    source = &level;
    tile_log2 = level.grid.tile_log2();
    tile_bytes = level.get_tile_bytes();

    const std::size_t byte_count = level.host_copy.size();
    if (!texels_ || texels_->size() < byte_count + sizeof border_texel)
        texels_.emplace(byte_count + sizeof border_texel);
    std::memcpy(get_texels() + byte_count, &border_texel, sizeof border_texel);

    if (!fetch_numbers.empty()) fetch_numbers[border_tile] = 0;
    border_tile = level.grid.stored_texels() >> tile_log2;
    if (fetch_numbers.size() <= border_tile) fetch_numbers.resize(border_tile + 1);
    fetch_numbers[border_tile] = never;
}

}  // namespace rastersim
