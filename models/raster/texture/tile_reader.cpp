#include "models/raster/texture/tile_reader.h"

#include <cstring>

namespace rastersim {

void tile_reader::load(const texture_level& level, word byte_count, byte* destination,
                       std::uint64_t clock_count) {
    spend(clock_count);
    for (word offset = 0; offset < byte_count; offset += burst_bytes_) {
        const word burst = std::min(burst_bytes_, byte_count - offset);
        read(level, offset, burst, destination + offset, burst);
    }
    owner_.port.finish_all();
    await_iterator();
}

void tile_reader::read_from_host(const texture_level& level, word offset, word byte_count,
                                 byte* destination) {
    store_.await_host(owner_.engine.work_end(), byte_count);
    std::memcpy(destination, &level.host_copy[offset], byte_count);
}

void tile_reader::stall_for_miss() {
    owner_.port.finish_all();
    owner_.port.stall_until(owner_.engine.now() + miss_stall_);
}

}  // namespace rastersim
