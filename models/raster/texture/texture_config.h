#pragma once

#include <bit>

#include "models/core/parameter.h"
#include "models/core/units.h"

namespace rastersim {

/// The texture unit of each raster engine.
struct texture_config : parameter_group {
    texture_config() : parameter_group("texture") {}

    enum class policy { fifo, direct_mapped, whole_texture };

    parameter<int> units{this, "units", 1, between(1, 8),
                         "Texture units in each raster engine, each with its own filter and buffer; a draw "
                         "with more layers loops through them"};
    parameter<int> texel_bits{this, "texel_bits", 32, power_of_two(16, 32),
                              "The widest texel; with 16, RGB is stored as 5-6-5 and RGBA as 4-4-4-4"};
    parameter<int> texels_per_clock{
        this, "texels_per_clock", 4, between(1, 1024),
        "Texels filtered in a raster clock; a bilinear pixel takes 4, a trilinear one 8"};
    parameter<int> setup_clocks{this, "setup_clocks", 0, between(0, 1000),
                                "Further set-up time for each textured primitive"};
    parameter<int> tile_width{this, "tile_width_texels", 4, power_of_two(1, 64),
                              "Width of the tiles in which texels are stored and fetched"};
    parameter<int> tile_height{this, "tile_height_texels", 4, power_of_two(1, 64), "Height of those tiles"};
    parameter<int> buffer_tiles{
        this, "buffer_tiles", 256, between(0, 65536),
        "Size of the unit's buffer, in tiles of the widest texels; with 0 each span fetches all it needs"};
    choice<policy> buffer_policy{this, "buffer_policy", policy::fifo, "fifo direct_mapped whole_texture",
                                 "What the buffer keeps: the tiles fetched last, the line that the low bits "
                                 "of u and v index, or all of the bound texture"};
    parameter<int> miss_stall_clocks{
        this, "miss_stall_clocks", 0, between(0, 1000),
        "If above 0, each miss of the buffer stops the engine for its memory access and this many clocks"};
    parameter<int> line_switch_clocks{
        this, "line_switch_clocks", 0, between(0, 1000),
        "For which a span stops when it reads another line of a direct-mapped buffer"};
    parameter<int> palette_entry_clocks{this, "palette_entry_clocks", 1, between(0, 1000),
                                        "To load each entry when a draw needs another palette"};
    parameter<int> burst_bytes{this, "burst_bytes", 1024, power_of_two(16, 65536),
                               "The most bytes in one memory access when a level is stored or read back"};

    /// A tile of the widest texels.
    word get_line_bytes() const { return tile_width * tile_height * texel_bits / 8; }

    void find_inactive(inactive_parameters& inactive) const override {
        inactive.require(buffer_policy == policy::direct_mapped, "texture.buffer_policy=direct_mapped",
                         {&line_switch_clocks});
    }
    void check() const {
        buffer_tiles.require(
            buffer_policy != policy::direct_mapped || std::has_single_bit<unsigned>(buffer_tiles),
            "a power of two with texture.buffer_policy=direct_mapped");
    }
};

}  // namespace rastersim
