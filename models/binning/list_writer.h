#pragma once

#include <span>
#include <vector>

#include "models/binning/list_format.h"
#include "models/core/memory_port.h"
#include "models/graphics/framebuffer/tile_grid.h"
#include "models/protocol/packets.h"

namespace rastersim {

/// Fills one list buffer after another, as list_format.h describes.
class list_writer {
public:
    /// The buffers start at byte address `base` behind `port`.
    list_writer(memory_port& port, std::uint64_t base, const tiling_config& config, word tile_count);

    bool has_commands() const { return commands_.get_end() > first_command_; }
    bool empty() const { return commands_.get_end() == 0 && !has_tiles(); }
    bool has_tiles() const { return !used_tiles_.empty(); }
    /// Whether there is space for that many words of commands, of records and one more entry in a tile's
    /// list.
    bool can_hold(word command_words, word record_words) const;
    word get_next_record_address() const { return records_.get_end(); }

    void add_command(const command& next, word weight);
    list_entry add_record(record_header header, std::span<const word> words);
    /// Gives the tile a list, even if that stays empty.
    void add_tile(word tile);
    void add_entry(word tile, list_entry entry);

    /// Returns once memory holds the commands so far.
    list_update flush_commands();
    /// The same for the whole pass. What follows goes to the next buffer.
    list_update end_pass();

    /// On chip: the open block and the header of every tile.
    std::uint64_t get_storage_bytes() const { return tiles_.size() * sizeof(tile_list); }

private:
    /// Consecutive words, which are written in bursts.
    class word_stream {
    public:
        explicit word_stream(list_writer& writer) : writer_(writer) {}
        word get_end() const { return address_ + static_cast<word>(count_); }
        void restart(word address) { address_ = address; }
        void append(std::span<const word> words);
        template <class Record>
        void append(const Record& record) {
            append(std::span<const word>(std::bit_cast<std::array<word, word_count<Record>>>(record)));
        }
        void flush();

    private:
        list_writer& writer_;
        word address_ = 0;
        std::size_t count_ = 0;
        std::array<word, list_burst_words> words_{};
    };
    struct tile_list {
        list_block open_block;
        word open_address = 0;  ///< 0 if the tile has no list
        word first_address = 0;
        word entry_count = 0;
    };

    void write(word address, const void* words, std::size_t count);
    void start_buffer();
    word allocate_block() { return first_block_ -= word_count<list_block>; }

    memory_port& port_;
    std::uint64_t base_;
    word buffer_words_;
    word buffer_count_;
    word buffer_index_ = 0;
    word_stream commands_{*this};
    word_stream records_{*this};
    word first_command_ = 0;  ///< that no update has named
    word first_block_ = 0;
    std::vector<tile_list> tiles_;
    std::vector<word> used_tiles_;
    counter written_bytes_;
};

}  // namespace rastersim
