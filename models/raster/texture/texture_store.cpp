#include "models/raster/texture/texture_store.h"

#include <algorithm>
#include <tuple>

namespace rastersim {

texture_store::texture_store(block& owner, memory_port& port, const texture_config& config,
                             const texture_instance_config& instance)
    : owner_(owner),
      port_(port),
      bus_(instance.bus),
      bus_turn_(instance.bus.clock_period * instance.units),
      burst_bytes_(config.burst_bytes),
      capacity_(instance.bytes),
      gaps_{{instance.base, instance.base + instance.bytes}} {
    owner.add_load("bus", reload_time_);
}

void texture_store::admit(texture_level& level) {
    level.last_use = ++uses_;
    if (level.host_copy.size() <= capacity_) allocate(level);
}

void texture_store::release(texture_level& level) {
    if (!level.address) return;
    const std::uint64_t start = *level.address;
    std::uint64_t end = start + level.host_copy.size();
    residents_.erase(start);
    level.address.reset();
    if (const auto after = gaps_.extract(end)) end = after.mapped();
    const auto next = gaps_.upper_bound(start);
    if (next != gaps_.begin() && std::prev(next)->second == start)
        std::prev(next)->second = end;
    else
        gaps_[start] = end;
}

void texture_store::require(std::span<texture_level* const> levels) {
    ++uses_;
    const auto count = std::ssize(levels);
    auto first = count;
    for (std::uint64_t total = 0; first > 0 && (total += levels[first - 1]->host_copy.size()) <= capacity_;) {
        levels[--first]->last_use = uses_;
    }
    for (auto i = first; i < count; ++i) {
        if (levels[i]->address) continue;
        if (allocate(*levels[i])) {
            reload(*levels[i]);
            continue;
        }
        // Only these levels are left, and they split the free space. Packed, they all fit.
        for (texture_level* level : levels.subspan(first)) release(*level);
        i = first - 1;
    }
}

bool texture_store::allocate(texture_level& level) {
    const std::size_t bytes = level.host_copy.size();
    do {
        const auto gap = std::find_if(gaps_.begin(), gaps_.end(),
                                      [&](auto& free) { return free.second - free.first >= bytes; });
        if (gap == gaps_.end()) continue;
        const auto [start, end] = *gap;
        gaps_.erase(gap);
        if (start + bytes < end) gaps_[start + bytes] = end;
        level.address = start;
        residents_[start] = &level;
        return true;
    } while (evict_one());
    return false;
}

bool texture_store::evict_one() {
    const auto worth = [this](const texture_level& level) {
        return std::tuple(level.last_use == uses_, level.priority, level.last_use);
    };
    const auto minimum = std::min_element(residents_.begin(), residents_.end(), [&](auto& a, auto& b) {
        return worth(*a.second) < worth(*b.second);
    });
    if (minimum == residents_.end() || minimum->second->last_use == uses_) return false;
    release(*minimum->second);
    ++evictions_;
    return true;
}

/// Each DMA burst is stored while the next arrives.
void texture_store::reload(texture_level& level) {
    const std::size_t dma_bytes = sizeof(word) * bus_.burst_words;
    ps arrived = owner_.work_end();
    for (std::size_t offset = 0; offset < level.host_copy.size(); offset += dma_bytes) {
        const std::size_t bytes = std::min(dma_bytes, level.host_copy.size() - offset);
        arrived = await_host(arrived, bytes);
        write(level, offset, bytes);
    }
}

void texture_store::write(const texture_level& level, std::size_t offset, std::size_t bytes) {
    if (!level.address) return;
    memory_port::ticket last = 0;
    for (const std::size_t end = offset + bytes; offset < end; offset += burst_bytes_) {
        last = port_.write(*level.address + offset, &level.host_copy[offset],
                           static_cast<word>(std::min(burst_bytes_, end - offset)));
    }
    port_.get_completion_time(last);  // hands the data back, so that the host's copy may change
}

std::vector<byte> texture_store::read(const texture_level& level) {
    if (!level.address) return level.host_copy;
    std::vector<byte> stored(level.host_copy.size());
    for (std::size_t offset = 0; offset < stored.size(); offset += burst_bytes_) {
        port_.read(*level.address + offset, &stored[offset],
                   static_cast<word>(std::min(burst_bytes_, stored.size() - offset)));
    }
    port_.finish_all();
    return stored;
}

ps texture_store::await_host(ps start, std::uint64_t bytes) {
    const auto words = static_cast<word>(divide_up<std::uint64_t>(bytes, sizeof(word)));
    const std::uint64_t starts = divide_up<word>(words, bus_.burst_words);
    const ps duration = (starts * bus_.start_clocks + bus_.get_data_clocks(words)) * bus_turn_;
    reloaded_bytes_ += bytes;
    reload_time_ += duration;
    bus_bytes_ += sizeof(word) * words;
    dma_starts_ += starts;
    owner_.stall_until(start + duration, stage_state::starved);
    return start + duration;
}

void texture_store::report(run_record& record) const {
    record.counters["bus.bytes"] += bus_bytes_.series(record.frames.size());
    record.counters["bus.dma_starts"] += dma_starts_.series(record.frames.size());
}

}  // namespace rastersim
