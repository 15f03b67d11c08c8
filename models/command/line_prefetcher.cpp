#include "models/command/line_prefetcher.h"

#include <bit>
#include <cstring>

namespace rastersim {

line_prefetcher::line_prefetcher(memory_port& port, word line_bytes, word line_count, word max_unread_lines)
    : port_(port),
      line_bytes_(line_bytes),
      line_count_(line_count),
      lines_(std::bit_ceil(line_count + max_unread_lines)),
      data_(lines_.size() * line_bytes) {}

bool line_prefetcher::contains(std::uint64_t line_address) const {
    const std::uint64_t valid_count = std::min<std::uint64_t>(line_count_, fill_count_ - first_valid_fill_);
    for (std::uint64_t age = 1; age <= valid_count; ++age) {
        if (lines_[get_slot(fill_count_ - age)].address == line_address) return true;
    }
    return false;
}

line_prefetcher::request line_prefetcher::start_read(std::uint64_t address, word bytes) {
    for (std::uint64_t start = address & -std::uint64_t{line_bytes_}; start < address + bytes;
         start += line_bytes_) {
        if (contains(start)) continue;
        const std::size_t slot = get_slot(fill_count_++);
        port_.finish(lines_[slot].ticket);  // a prefetched line that was never read may still be in flight
        lines_[slot] = {start, port_.read(start, &data_[slot * line_bytes_], line_bytes_)};
    }
    return {address, bytes, fill_count_};
}

void line_prefetcher::finish_read(const request& requested, void* destination) {
    for (word copied_bytes = 0; copied_bytes < requested.bytes;) {
        const std::uint64_t address = requested.address + copied_bytes;
        const word offset = address & (line_bytes_ - 1);
        std::uint64_t fill = requested.fill_count - 1;
        while (lines_[get_slot(fill)].address != address - offset) --fill;
        port_.finish(lines_[get_slot(fill)].ticket);
        const word bytes = std::min(line_bytes_ - offset, requested.bytes - copied_bytes);
        std::memcpy(static_cast<byte*>(destination) + copied_bytes,
                    &data_[get_slot(fill) * line_bytes_ + offset], bytes);
        copied_bytes += bytes;
    }
}

}  // namespace rastersim
