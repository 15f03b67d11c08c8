#include "models/raster/visibility_log.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace rastersim {

/// Of the fragments at one pixel, the last is visible.
void visibility_log::remove_hidden() {
    const std::size_t row_words = divide_up(area_.width(), max_span_pixels) + 1;
    covered_.resize(std::max(covered_.size(), row_words * area_.height()));
    const auto find_words = [&](const span& pixels) {
        return &covered_[(pixels.y - area_.bottom) * row_words + (pixels.x - area_.left) / max_span_pixels];
    };
    for (visible_span& entry : spans_ | std::views::reverse) {
        pixel_mask* const words = find_words(entry.pixels);
        const int shift = (entry.pixels.x - area_.left) % max_span_pixels;
        entry.mask &= ~(words[0] >> shift | words[1] << 1 << (max_span_pixels - 1 - shift));
        words[0] |= entry.mask << shift;
        words[1] |= entry.mask >> 1 >> (max_span_pixels - 1 - shift);
    }
    std::erase_if(spans_, [](const visible_span& entry) { return entry.mask == 0; });
    for (visible_span& entry : spans_) {
        std::fill_n(find_words(entry.pixels), 2, 0);
        const int first = std::countr_zero(entry.mask);
        entry.mask >>= first;
        entry.pixels = {entry.pixels.x + first, entry.pixels.y, std::bit_width(entry.mask)};
    }
}

/// Keeps the log within a few entries for each pixel, however many primitives are drawn.
void visibility_log::make_space() {
    remove_hidden();
    word kept_count = 0;
    word last_index = ~word{0};
    for (visible_span& entry : spans_) {
        if (std::exchange(last_index, entry.primitive_index) != entry.primitive_index)
            primitives_[kept_count++] = primitives_[entry.primitive_index];
        entry.primitive_index = kept_count - 1;
    }
    primitives_.resize(kept_count);
    spans_.reserve(std::max<std::size_t>(2 * spans_.size(), 4096));
}

}  // namespace rastersim
