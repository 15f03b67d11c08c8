#pragma once

// A list buffer has three parts. Addresses count words from its start.
// - From address 0: the state commands, each a `command_header` and its operands. Among them stand
//   `capture_state` and `draw_mark`, whose first operand is the address of the first record that they apply
//   to.
// - After the first eighth: the records of primitives and clears, each a `record_header` and its words, less
//   any trailing zeros. A `tile_header` for each tile that has a list follows the last.
// - Down from the end: the blocks of the tiles' lists.

#include <array>

#include "models/core/units.h"

namespace rastersim {

struct command_header {
    word tag : 10;
    word size : 10;
    word weight : 12;  ///< in the queue that it came from
};

struct record_header {
    word is_clear : 1;
    word is_stippled : 1;
    word stipple_position : 14;
    word weight : 16;
};

struct list_entry {
    word address : 24;
    word size : 8;
};

struct list_block {
    static constexpr word capacity = 7;
    std::array<list_entry, capacity> entries;
    word next;  ///< the address of the tile's next block
};

struct tile_header {
    word tile;
    word first_block;
    word entry_count;
};

/// The registers that a raster engine reloads when a tile's next primitive has another state.
constexpr word state_block_words = 16;
/// The binner and the list readers combine consecutive words into bursts of at most this many.
constexpr word list_burst_words = 64;

constexpr word get_first_record_address(word buffer_words) {
    return buffer_words / 8;
}

}  // namespace rastersim
