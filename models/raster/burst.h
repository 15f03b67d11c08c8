#pragma once

#include <algorithm>
#include <array>

#include "models/core/memory_port.h"
#include "models/graphics/fragment/kernels.h"
#include "models/protocol/depth_request.h"
#include "models/raster/raster_config.h"

namespace rastersim {

static_assert(vector_slack_bytes >= access_attributes::padding_bytes);

/// Four pixels, repeated for long enough that a burst can start with any of them.
class pixel_pattern {
public:
    void repeat(const word* four, word pixel_bytes) {
        for (word i = 0; i < 4; ++i) store_pixel(&bytes_[i * pixel_bytes], pixel_bytes, four[i]);
        for (std::size_t done = 4 * pixel_bytes; done < bytes_.size(); done *= 2)
            std::copy_n(bytes_.begin(), std::min(done, bytes_.size() - done), bytes_.begin() + done);
    }
    void repeat(word pixel, word pixel_bytes) {
        repeat(std::array{pixel, pixel, pixel, pixel}.data(), pixel_bytes);
    }
    const byte* data() const { return bytes_.data(); }

private:
    std::array<byte, (max_burst_pixels + 4) * 4 + vector_slack_bytes> bytes_{};
};

/// The packed pixels of a row_part on their way from memory and back.
struct burst {
    std::uint64_t base = 0;  ///< of its buffer
    std::uint64_t address = 0;
    word pixel_bytes = 0;
    row_part pixels{};
    memory_port::ticket last_request = 0;
    ps arrival_time = 0;  ///< in place of the ticket, if depth moves in segments
    void aim(const surface& buffer, const row_part& part, word pixel_number) {
        base = buffer.base;
        address = buffer.base + std::uint64_t{pixel_number} * buffer.pixel_bytes;
        pixel_bytes = buffer.pixel_bytes;
        pixels = part;
    }
    void aim(const surface& buffer, const row_part& part) {
        aim(buffer, part, buffer.pixel_number(part.x, part.row));
    }
    [[gnu::always_inline]] void announce(const memory_port& port) const {
        constexpr int cache_line_pixels = 16;
        port.expect(address);
        for (int x = 2 * cache_line_pixels; x < pixels.count + cache_line_pixels / 2;
             x += 2 * cache_line_pixels) [[unlikely]]
            port.expect(address + x * pixel_bytes);
    }
    /// At one sample of the frame buffer's pixels `part`.
    void aim_at_sample(const surface& buffer, const row_part& part, int sample) {
        aim(buffer, {part.x, buffer.get_sample_row(part.row, sample), part.count});
    }

    std::array<byte, (max_burst_pixels + segment_pixels) * 4 + vector_slack_bytes> fetched{};
    std::array<byte, max_burst_pixels * 4 + vector_slack_bytes> merged{};
};

/// Calls `write(first, count, changed_count)` for each write that stores the `changed` pixels of a burst.
/// Pixels that were fetched can be written back unchanged, so one write then covers any gaps.
template <class Write>
[[gnu::always_inline]] inline void for_each_write(pixel_mask changed, bool is_fetched, Write write) {
    while (changed != 0) {
        const int first = std::countr_zero(changed);
        const pixel_mask from_first = changed >> first;
        const pixel_mask taken = is_fetched ? from_first : from_first & ~(from_first + 1);
        write(first, std::bit_width(taken), count_set_bits(taken));
        changed ^= taken << first;
    }
}

/// Stands between a raster engine and a memory's plain reads and writes.
class pixel_store {
public:
    virtual ~pixel_store() = default;
    virtual void fetch(burst& pixels, access_hint hint) = 0;
    /// Waits for the fetched pixels, and returns the first.
    virtual const byte* await(burst& pixels) = 0;
    /// Stores `count` of the `merged` pixels from `first` on.
    virtual void store(burst& pixels, const byte* merged, int first, int count, access_hint hint) = 0;
};

}  // namespace rastersim
