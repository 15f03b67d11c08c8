#pragma once

#include "models/core/parameter.h"
#include "models/core/units.h"

namespace rastersim {

/// For the tiled and deferred architectures.
struct tiling_config : parameter_group {
    tiling_config() : parameter_group("tiling") {}

    enum class processor { card, host };
    enum class tile_test { bounding_box, edges };
    enum class transfer_policy { when_needed, always };

    parameter<int> width{this, "width_pixels", 32, between(4, 8192),
                         "Width of a tile; the frame buffer's width or more gives bands"};
    parameter<int> height{this, "height_pixels", 32, between(4, 8192), "Height of a tile"};
    choice<processor> location{this, "location", processor::card, "card host",
                               "Where primitives are binned and their lists are kept"};
    choice<tile_test> test{this, "test", tile_test::edges, "bounding_box edges",
                           "Whether a triangle goes to every tile of its bounding box, or only to those "
                           "that its edges do not exclude"};
    parameter<int> list_buffer_kib{this, "list_buffer_kib", 8192, between(4, 65536),
                                   "Memory for the primitives, state and tile lists of one pass"};
    parameter<bool> overlap_binning{this, "overlap_binning", true,
                                    "Bins into a second list buffer while the first is rendered"};
    parameter<bool> overlap_store{this, "overlap_store", true,
                                  "Stores a tile from a second colour buffer while the next is drawn"};
    parameter<int> primitive_clocks{this, "primitive_clocks", 4, between(0, 10000),
                                    "Binner clocks to find a primitive's tiles"};
    parameter<int> entry_clocks{this, "entry_clocks", 1, between(0, 10000),
                                "Binner clocks for each tile that it tests"};
    parameter<int> start_clocks{this, "start_clocks", 8, between(0, 100000), "Raster clocks to start a tile"};
    parameter<int> state_clocks{this, "state_clocks", 4, between(0, 10000),
                                "Raster clocks to load a state block or a state command within a tile"};
    parameter<bool> broadcast_state{
        this, "broadcast_state", false,
        "Sends every state command to every tile, instead of a state block where a tile needs one"};
    choice<transfer_policy> color_transfers{
        this, "color_transfers", transfer_policy::when_needed, "when_needed always",
        "Whether colour is loaded and stored only where a pass needs it, or for every tile"};
    parameter<bool> reloads_depth{this, "reloads_depth", true,
                                  "If false, as on hardware that never stores depth, a frame that does not "
                                  "clear depth gets the last frame's at no cost"};
    parameter<int> min_transfer_pixels{
        this, "min_transfer_pixels", 0, between(0, 1 << 26),
        "Pixels that a load, store or clear covers at least, if the tile buffer is larger than a tile"};
    parameter<int> visibility_pixels_per_clock{
        this, "visibility_pixels_per_clock", 8, between(1, 64),
        "Pixels of a span whose depth the deferred architecture tests at once"};

    bool is_on_host() const { return location == processor::host; }
    word get_list_buffer_count() const { return overlap_binning ? 2 : 1; }
    word get_list_buffer_words() const { return list_buffer_kib * (1024 / sizeof(word)); }
    std::uint64_t get_list_bytes() const {
        return std::uint64_t{1024} * list_buffer_kib * get_list_buffer_count();
    }
};

}  // namespace rastersim
