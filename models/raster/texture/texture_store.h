#pragma once

#include <map>
#include <span>

#include "models/core/memory_port.h"
#include "models/graphics/texture/texture_level.h"
#include "models/protocol/command_stream.h"
#include "models/raster/texture/texture_config.h"

namespace rastersim {

/// What a texture unit has of its machine.
struct texture_instance_config {
    /// Its part of the port's memory, which no other unit may use.
    std::uint64_t base;
    std::uint64_t bytes;
    dma_timing bus;
    int units;  ///< how many take turns on the bus
};

/// Decides which levels lie in texture memory and where, and moves texels there. When capacity is short,
/// levels of low priority go first, and among equals those unused for longest.
class texture_store {
public:
    texture_store(block& owner, memory_port& port, const texture_config& config,
                  const texture_instance_config& instance);

    /// Gives a new level an address, if the memory can hold it at all.
    void admit(texture_level& level);
    void release(texture_level& level);
    /// Brings back those of the levels that were evicted. If they cannot all fit, the first stay with the
    /// host.
    void require(std::span<texture_level* const> levels);

    /// Copy between the host's copy of a resident level and texture memory.
    void write(const texture_level& level, std::size_t offset, std::size_t bytes);
    std::vector<byte> read(const texture_level& level);
    /// Waits while texels cross the bus from host memory, in a DMA that begins at `start`.
    ps await_host(ps start, std::uint64_t bytes);

    /// Adds that DMA to the counters of the bus.
    void report(run_record& record) const;

private:
    bool allocate(texture_level& level);
    bool evict_one();
    void reload(texture_level& level);

    block& owner_;
    memory_port& port_;
    dma_timing bus_;
    ps bus_turn_;  ///< from one bus clock of this unit to its next
    std::size_t burst_bytes_;
    std::uint64_t capacity_;
    std::map<std::uint64_t, std::uint64_t> gaps_;        ///< start to end
    std::map<std::uint64_t, texture_level*> residents_;  ///< by address
    std::uint64_t uses_ = 0;

    counter evictions_{&owner_, "texture_evictions", "Texture levels put out of texture memory to make room"};
    counter reloaded_bytes_{&owner_, "texture_reloaded_bytes",
                            "Texels fetched from host memory because they were not in texture memory"};
    counter reload_time_{&owner_, "texture_reload_ps", "Bus time for those texels"};
    accumulator bus_bytes_{&owner_};
    accumulator dma_starts_{&owner_};
};

}  // namespace rastersim
