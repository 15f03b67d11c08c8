#include "models/graphics/framebuffer/sample_filter.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace rastersim {

sample_filter::sample_filter(const frame_layout& layout, const window_spec& window, int surface_index)
    : sample_count_(window.sample_count), pixel_bytes_(layout.color(window, 0).buffer.pixel_bytes) {
    const int buffer_count = window.indexed ? 0 : window.stereo ? 2 : layout.buffers(window);
    for (int buffer = 0; buffer < buffer_count; ++buffer) {
        if (layout.get_surface_index(buffer) == surface_index)
            channels_.append_range(layout.color(window, buffer).channels);
    }
    std::erase_if(channels_, [](const bit_field& channel) { return channel.bits == 0; });
}

void sample_filter::resolve_row(const byte* samples, std::size_t row_bytes, int pixel_count,
                                byte* resolved) const {
    const std::size_t bytes = std::size_t{pixel_bytes_} * pixel_count;
    std::memcpy(resolved, samples, bytes);
    // Away from edges the samples are equal.
    bool is_uniform = true;
    for (int sample = 1; is_uniform && sample < sample_count_; ++sample)
        is_uniform = std::memcmp(samples, samples + sample * row_bytes, bytes) == 0;
    if (is_uniform || channels_.empty()) return;

    const int count_log2 = std::countr_zero<unsigned>(sample_count_);
    for (std::size_t offset = 0; offset < bytes; offset += pixel_bytes_) {
        std::array<word, max_samples> values{};
        word differences = 0;
        for (int sample = 0; sample < sample_count_; ++sample) {
            values[sample] = load_pixel(samples + sample * row_bytes + offset, pixel_bytes_);
            differences |= values[sample] ^ values[0];
        }
        if (differences == 0) continue;
        word pixel = 0;
        for (const bit_field& channel : channels_) {
            word sum = sample_count_ / 2;
            for (const word value : values) sum += channel.of(value);
            pixel |= sum >> count_log2 << channel.shift;
        }
        store_pixel(resolved + offset, pixel_bytes_, pixel);
    }
}

}  // namespace rastersim
