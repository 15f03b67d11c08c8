#pragma once

#include <vector>

#include "models/core/memory_port.h"

namespace rastersim {

/// A first-in, first-out cache whose tags are checked when bytes are requested, and whose data are read
/// later, so that the memory's latency overlaps other requests.
class line_prefetcher {
public:
    struct request {
        std::uint64_t address = 0;
        word bytes = 0;
        std::uint64_t fill_count = 0;  ///< of the cache, once it had requested these bytes
    };

    /// Requests for up to `max_unread_lines` lines may follow one that has not been read.
    line_prefetcher(memory_port& port, word line_bytes, word line_count, word max_unread_lines);

    request start_read(std::uint64_t address, word bytes);
    /// Stalls the port's owner until the bytes have arrived.
    void finish_read(const request& requested, void* destination);
    void invalidate() { first_valid_fill_ = fill_count_; }

private:
    struct line {
        std::uint64_t address = 0;
        memory_port::ticket ticket = 0;
    };

    bool contains(std::uint64_t line_address) const;
    std::size_t get_slot(std::uint64_t fill) const { return fill & (lines_.size() - 1); }

    memory_port& port_;
    word line_bytes_;
    word line_count_;
    std::vector<line> lines_;  ///< a ring, which outlasts the tags for the requests that are unread
    std::vector<byte> data_;
    std::uint64_t fill_count_ = 0;
    std::uint64_t first_valid_fill_ = 0;
};

}  // namespace rastersim
