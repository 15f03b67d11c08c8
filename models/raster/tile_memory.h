#pragma once

#include <deque>
#include <vector>

#include "models/graphics/framebuffer/tile_grid.h"
#include "models/memory/storage.h"
#include "models/raster/datapath.h"

namespace rastersim {

/// The on-chip tile of the buffers in one memory, and the transfers between the two.
///
/// Each mask selects bits of a pixel. Stores may be postponed past the end of a frame until something reads
/// their pixels, which stands for a driver that knows whether anything will. So the model keeps every tile's
/// pixels, though the chip holds one tile.
class tile_memory : public pixel_store {
public:
    /// `name` is "color" or "depth".
    tile_memory(raster_datapath& path, memory_port& port, const tile_grid& grid, const tiling_config& config,
                const std::string& name);

    /// A tile whose store was postponed then needs no load.
    void retain_tiles() { retains_tiles_ = true; }

    void begin_tile(word tile);
    /// Makes `bits` of the tile valid, by a load if they are not.
    void require(const surface& planes, word bits);
    /// For bits that are about to be written in every pixel.
    void overwrite(const surface& planes, word bits);
    /// For valid bits that are about to change.
    void modify(const surface& planes, word bits) { find_buffer(planes).dirty_bits |= bits; }
    /// The bits that have changed in this tile.
    word get_dirty_bits(const surface& planes) const;
    /// The tile's copy of the first sample of a pixel of the frame buffer.
    byte* get_pixel(const surface& planes, int x, int row);
    /// Queues the stores of what has changed, or postpones them. Samples are postponed even within a frame.
    void end_tile(bool postpones);
    /// Stores all that has been postponed.
    void store_postponed();

    bool has_queued_stores() const { return next_store_ < stores_.size(); }
    /// Issues queued stores for as long as the memory keeps up with the engine's current work.
    void advance_stores();
    void issue_stores();

    void fetch(burst&, access_hint) override {}
    const byte* await(burst& pixels) override { return locate(pixels); }
    void store(burst& pixels, const byte* merged, int first, int count, access_hint) override {
        const word size = pixels.pixel_bytes;
        std::copy_n(merged + first * size, count * size, locate(pixels) + first * size);
    }

private:
    struct buffer {
        buffer(const surface& location, const tile_grid& grid);

        surface planes;
        word all_bits;
        std::size_t tile_bytes;
        storage tiles;
        std::vector<word> postponed_bits;  ///< by tile
        // Of the current tile.
        byte* pixels = nullptr;
        int first_row = 0;  ///< of `planes`
        word valid_bits = 0;
        word dirty_bits = 0;
        pixel_pattern kept;
    };
    struct transfer {
        std::uint64_t address;
        word offset;  ///< in the tile
        word bytes;
    };
    struct queued_store {
        std::uint64_t address;
        const byte* data;
        word bytes;
        const byte* kept_bits;
    };

    buffer& find_buffer(const surface& planes);
    buffer& select_buffer(const surface& planes);
    byte* locate(const burst& pixels) {
        if (pixels.base != last_located_->planes.base) [[unlikely]]
            last_located_ = &find_buffer({.base = pixels.base});
        return last_located_->pixels +
               get_offset(*last_located_, pixels.pixels.x, pixels.pixels.row) * pixels.pixel_bytes;
    }
    word get_offset(const buffer& target, int x, int row) const {
        return (row - target.first_row) * grid_.width + x - x_;
    }
    const std::vector<transfer>& list_transfers(const buffer& target);
    void load(buffer& target);
    void queue_stores(buffer& target);
    void issue_store();

    raster_datapath& path_;
    memory_port& port_;
    const tile_grid& grid_;
    const tiling_config& config_;
    std::deque<buffer> buffers_;
    buffer* last_located_ = nullptr;
    word tile_ = 0;
    int x_ = 0;
    int row_ = 0;
    bool has_postponed_stores_ = false;
    bool retains_tiles_ = false;
    bool has_been_accessed_outside_tiles_ = false;

    std::vector<transfer> transfers_;
    std::vector<byte> loaded_;
    std::vector<queued_store> stores_;
    std::size_t next_store_ = 0;

    counter load_count_;
    counter store_count_;
};

}  // namespace rastersim
