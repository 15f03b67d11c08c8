#pragma once

#include <vector>

#include "models/binning/binning_setup.h"
#include "models/binning/list_format.h"
#include "models/core/memory_port.h"
#include "models/core/stepwise_block.h"
#include "models/protocol/command_links.h"

namespace rastersim {

/// Reads a list buffer, and sends a raster engine the pass's state commands, then its tiles one by one.
class list_reader : public stepwise_block {
public:
    /// It reads the tiles in which `engine` owns a pixel.
    list_reader(const sc_core::sc_module_name& name, const binning_setup& setup, int engine);
    const char* kind() const override { return "list_reader"; }

    link_in updates;
    link_out output{this, "raster"};
    link_out to_binner{this, "binner"};
    memory_port list_port{this, "list", list_block::capacity + 1};

private:
    struct state_marker {
        word first_record;
        word address;         ///< of the marker among the commands
        word command_count;   ///< before it
        word command_weight;  ///< of those
    };
    struct draw_marker {
        word first_record;
        std::uint64_t number;
    };

    bool step() override;
    void read_commands(const list_update& update);
    void read_tiles(const list_update& update);
    void read_tile(const tile_header& header);
    void send_record(list_entry entry, const word* words);
    void select_state(std::size_t index, const state_marker& marker);
    memory_port::ticket start_read(word address, void* words, word count);
    /// Returns once the words have arrived in `scratch_`.
    void read(word address, word count);
    void send_own(const command& sent, word fifo_words);

    const binning_setup setup_;
    tile_grid grid_{setup_.tiling, setup_.planes};
    int engine_;
    std::uint64_t base_ = 0;  ///< the byte address of the current buffer

    // Of the pass.
    std::vector<state_marker> states_;
    std::vector<draw_marker> draws_;
    state_marker last_command_{};
    // Of the tile.
    state_marker loaded_state_{};
    word next_state_record_ = 0;
    word next_draw_record_ = 0;

    std::vector<word> scratch_;
    std::vector<word> records_;
    counter read_bytes_{this, "list_bytes", "Bytes read from the list buffers"};
};

}  // namespace rastersim
