#include "models/zbuffer/depth_codec.h"

#include <cstring>

#include "models/graphics/framebuffer/layout.h"

namespace rastersim {
namespace {

constexpr int coded_pixels = 16;
constexpr int residual_bits = 4;
constexpr word residual_bias = 1 << (residual_bits - 1);
constexpr word residual_mask = (1 << residual_bits) - 1;

}  // namespace

// Residuals are in units of the depth field, so the stencil bits below it must follow the plane exactly.
bool compress_segment(byte* pixels, word pixel_bytes, int depth_shift) {
    const word all_bits = bit_field{0, 8 * static_cast<int>(pixel_bytes)}.maximum();
    const word allowed = residual_mask << depth_shift;
    std::uint64_t residuals = 0;
    word before = load_pixel(pixels, pixel_bytes);
    word last = load_pixel(pixels + pixel_bytes, pixel_bytes);
    for (int i = 2; i < coded_pixels; ++i) {
        const word value = load_pixel(pixels + i * pixel_bytes, pixel_bytes);
        const word residual = (value - (2 * last - before) + (residual_bias << depth_shift)) & all_bits;
        if ((residual & ~allowed) != 0) return false;
        residuals |= std::uint64_t{residual >> depth_shift} << (residual_bits * (i - 2));
        before = last;
        last = value;
    }
    std::memcpy(pixels + 2 * pixel_bytes, &residuals, compressed_bytes(0));
    return true;
}

void expand_segment(byte* pixels, word pixel_bytes, int depth_shift) {
    std::uint64_t residuals = 0;
    std::memcpy(&residuals, pixels + 2 * pixel_bytes, compressed_bytes(0));
    word before = load_pixel(pixels, pixel_bytes);
    word last = load_pixel(pixels + pixel_bytes, pixel_bytes);
    for (int i = 2; i < coded_pixels; ++i, residuals >>= residual_bits) {
        const word value = 2 * last - before + (((residuals & residual_mask) - residual_bias) << depth_shift);
        store_pixel(pixels + i * pixel_bytes, pixel_bytes, value);
        before = last;
        last = value;
    }
}

}  // namespace rastersim
