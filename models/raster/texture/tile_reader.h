#pragma once

#include "models/raster/texture/texture_store.h"

namespace rastersim {

/// The raster engine that a texture unit is part of.
struct texture_owner {
    block& engine;
    memory_port& port;
    ps clock_period;
    counter& transfer_time;
};

/// Reads texels from texture memory, or from the host if their level is not resident, and charges the time.
class tile_reader {
public:
    tile_reader(const texture_owner& owner, texture_store& store, const texture_config& config)
        : owner_(owner),
          store_(store),
          burst_bytes_(config.burst_bytes),
          miss_stall_(config.miss_stall_clocks * owner.clock_period) {}

    /// Whether each miss stops the engine.
    bool is_blocking() const { return miss_stall_ != 0; }

    /// Starts one burst for `tile_count` missed tiles. `useful_bytes` of it are filtered.
    void read_tiles(const texture_level& level, word first_tile, word tile_count, byte* destination,
                    word useful_bytes) {
        const word tile_bytes = level.get_tile_bytes();
        tile_count_ += tile_count;
        if (is_blocking()) [[unlikely]]
            await_iterator();
        read(level, first_tile * tile_bytes, tile_count * tile_bytes, destination, useful_bytes);
        if (is_blocking()) [[unlikely]]
            stall_for_miss();
    }
    /// After this, the destinations of earlier reads hold their data.
    void collect() {
        arrival_time_ =
            std::max(arrival_time_, owner_.port.get_completion_time(owner_.port.get_last_ticket()));
    }
    /// When the last collected tile arrives.
    ps get_arrival_time() const { return arrival_time_; }

    /// Keeps the engine busy after the work that has been started.
    void spend(std::uint64_t clock_count) {
        owner_.transfer_time += clock_count * owner_.clock_period;
        owner_.engine.start_work(clock_count * owner_.clock_period);
    }
    /// Stops drawing to copy the first `byte_count` bytes of a level on chip, for `clock_count` clocks or as
    /// long as the memory takes.
    void load(const texture_level& level, word byte_count, byte* destination, std::uint64_t clock_count);

private:
    void read(const texture_level& level, word offset, word byte_count, byte* destination,
              word useful_bytes) {
        if (!level.address) [[unlikely]]
            return read_from_host(level, offset, byte_count, destination);
        owner_.port.read(*level.address + offset, destination, byte_count, {}, useful_bytes);
    }
    void read_from_host(const texture_level& level, word offset, word byte_count, byte* destination);
    /// A later stall then adds to the work that has been started, and does not overlap it.
    void await_iterator() { owner_.engine.stall_until(owner_.engine.work_end(), stage_state::busy); }
    void stall_for_miss();

    texture_owner owner_;
    texture_store& store_;
    word burst_bytes_;
    ps miss_stall_;
    ps arrival_time_ = 0;
    counter tile_count_{&owner_.engine, "texture_tiles", "Tiles of texels fetched"};
};

}  // namespace rastersim
