#include "models/graphics/convert/pixel_converter.h"

#include <algorithm>
#include <cmath>

#include "models/core/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/graphics/convert/pixel_converter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rastersim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <bool Nibbles>
HWY_INLINE void shuffle_row(const pixel_converter::byte_shuffle& plan, const byte* HWY_RESTRICT from,
                            int count, byte* HWY_RESTRICT to) {
    const std::ptrdiff_t from_bytes = plan.from_bytes;
    const std::ptrdiff_t to_bytes = plan.to_bytes;
    std::ptrdiff_t x = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<byte> block;
    const auto source = hn::LoadU(block, plan.source.data());
    const auto ones = hn::LoadU(block, plan.ones.data());
    const hn::Full128<std::uint16_t> pairs;
    const auto nibbles = hn::LoadU(block, plan.nibbles.data());
    const auto low = hn::And(nibbles, hn::Set(block, 0x0f));
    const auto high = hn::Xor(nibbles, low);
    constexpr int pixels_in_block[] = {0, 16, 8, 6, 4};
    const std::ptrdiff_t step = plan.pixels;
    const std::ptrdiff_t blocks = (count - pixels_in_block[std::min(from_bytes, to_bytes)] + step) / step;
    const byte* next_from = from;
    byte* next_to = to;
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < blocks; ++i, x += step) {
        auto moved = hn::TableLookupBytesOr0(hn::LoadU(block, next_from), source);
        if constexpr (Nibbles) {
            const auto raised = hn::ShiftLeft<4>(hn::BitCast(pairs, hn::And(moved, low)));
            const auto upper = hn::Or(raised, hn::BitCast(pairs, hn::And(moved, high)));
            moved = hn::BitCast(block, hn::Or(upper, hn::ShiftRight<4>(upper)));
        }
        hn::StoreU(hn::Or(moved, ones), block, next_to);
        next_from += step * from_bytes;
        next_to += step * to_bytes;
    }
#endif
    for (; x < count; ++x) {
        for (int i = 0; i < to_bytes; ++i) {
            const byte moved = plan.source[i] < from_bytes ? from[x * from_bytes + plan.source[i]] : 0;
            const byte half = moved & plan.nibbles[i];
            to[x * to_bytes + i] =
                static_cast<byte>((Nibbles ? half | half << 4 | half >> 4 : moved) | plan.ones[i]);
        }
    }
}

void shuffle_bytes(const pixel_converter::byte_shuffle& plan, const byte* from, int count, byte* to) {
    plan.has_nibbles ? shuffle_row<true>(plan, from, count, to) : shuffle_row<false>(plan, from, count, to);
}

// The compiler vectorises the others for each target.

/// A field's greatest value is odd, so no result is within a float's error of a tie.
void scale_fields(const pixel_converter::field_scaling& fields, word* pixels, int count) {
    const pixel_converter::field_scaling plan = fields;
    float scales[4];
    for (int c = 0; c < 4; ++c)
        scales[c] = static_cast<float>(plan.to[c].maximum()) /
                    static_cast<float>(std::max(plan.from[c].maximum(), 1U));
    for (int x = 0; x < count; ++x) {
        word result = plan.ones;
        for (int c = 0; c < 4; ++c) {
            const float value = static_cast<float>(static_cast<int>(plan.from[c].of(pixels[x]))) * scales[c];
            result |= static_cast<word>(static_cast<int>(2 * value + 1) >> 1) << plan.to[c].shift;
        }
        pixels[x] = result;
    }
}

void split(const word* HWY_RESTRICT colors, int count, span_colors& result) {
    for (int x = 0; x < count; ++x) {
        for (int c = 0; c < 4; ++c)
            result.channel[c][x] =
                static_cast<float>(static_cast<int>(colors[x] >> 8 * c & 255)) * (1.0F / 255);
    }
}

void extract(bit_field field, word* pixels, int count) {
    for (int x = 0; x < count; ++x) pixels[x] = field.of(pixels[x]);
}

/// Repeating a fraction's bits widens it.
void to_depths(bit_field inverted_depth, word* pixels, int count) {
    const word copies = inverted_depth.bits == 0 ? 0 : ~word{0} / inverted_depth.maximum();
    const int last_bits = inverted_depth.bits == 0 ? 0 : 32 % inverted_depth.bits;
    const int dropped_bits = std::min(inverted_depth.bits - last_bits, 31);
    for (int x = 0; x < count; ++x) {
        const word value = inverted_depth.of(pixels[x]);
        pixels[x] = ~(value * copies + (last_bits != 0 ? value >> dropped_bits : 0));
    }
}

}  // namespace rastersim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rastersim {
namespace {

HWY_EXPORT(shuffle_bytes);
HWY_EXPORT(scale_fields);
HWY_EXPORT(split);
HWY_EXPORT(extract);
HWY_EXPORT(to_depths);

using byte_shuffle = pixel_converter::byte_shuffle;

bool is_aligned_or_missing(const bit_field& field, int bits) {
    return field.bits == 0 || (field.bits == bits && field.shift % bits == 0);
}

byte_shuffle plan_shuffle(const pixel_layout& from, const pixel_layout& to) {
    byte_shuffle plan{static_cast<int>(from.bytes),
                      static_cast<int>(to.bytes),
                      16 / static_cast<int>(std::max({from.bytes, to.bytes, 1U})),
                      {},
                      {},
                      {},
                      false};
    plan.source.fill(byte_shuffle::zero);
    for (int c = 0; c < 4; ++c) {
        for (int x = 0; to.channels[c].bits != 0 && x < plan.pixels; ++x) {
            const int offset = x * plan.to_bytes + to.channels[c].shift / 8;
            if (from.channels[c].bits == 4) {
                plan.nibbles[offset] = static_cast<byte>(15 << from.channels[c].shift % 8);
                plan.has_nibbles = true;
            }
            if (from.channels[c].bits != 0)
                plan.source[offset] = static_cast<byte>(x * plan.from_bytes + from.channels[c].shift / 8);
            else if (c == 3)
                plan.ones[offset] = 255;
        }
    }
    return plan;
}

}  // namespace

pixel_converter::pixel_converter(const pixel_layout& from, const pixel_layout& to) {
    const pixel_layout target = to.distinct();
    bool same = from.bytes == to.bytes;
    bool from_bytes = true;
    bool from_nibbles = true;
    bool to_bytes = true;
    for (int c = 0; c < 4; ++c) {
        if (target.channels[c].bits == 0) continue;
        same &= from.channels[c].mask() == target.channels[c].mask();
        from_bytes &= is_aligned_or_missing(from.channels[c], 8);
        from_nibbles &= is_aligned_or_missing(from.channels[c], 4);
        to_bytes &= is_aligned_or_missing(target.channels[c], 8);
    }
    const bool bytewise = (from_bytes || from_nibbles) && to_bytes;
    method_ = same ? method::copy : bytewise ? method::shuffle : method::scale;
    first_.from_bytes = static_cast<int>(from.bytes);
    if (method_ == method::shuffle) first_ = plan_shuffle(from, target);
    if (method_ != method::scale) return;
    first_ = plan_shuffle(byte_channels(from.bytes), rgba8_layout);
    scaling_ = {from.channels, target.channels, from.channels[3].bits == 0 ? target.channels[3].mask() : 0};
    last_ = plan_shuffle(rgba8_layout, byte_channels(to.bytes));
}

void pixel_converter::operator()(const void* from, int count, void* to) const {
    const auto* const source = static_cast<const byte*>(from);
    auto* const target = static_cast<byte*>(to);
    if (method_ == method::copy) {
        std::copy_n(source, std::ptrdiff_t{count} * first_.from_bytes, target);
        return;
    }
    const auto shuffle = HWY_DYNAMIC_DISPATCH(shuffle_bytes);
    if (method_ == method::shuffle) return shuffle(first_, source, count, target);
    constexpr int chunk_pixels = 1024;
    word chunk[chunk_pixels];
    for (std::ptrdiff_t done = 0; done < count; done += chunk_pixels) {
        const int pixels = std::min(chunk_pixels, count - static_cast<int>(done));
        shuffle(first_, source + done * first_.from_bytes, pixels, reinterpret_cast<byte*>(chunk));
        HWY_DYNAMIC_DISPATCH(scale_fields)(scaling_, chunk, pixels);
        shuffle(last_, reinterpret_cast<byte*>(chunk), pixels, target + done * last_.to_bytes);
    }
}

word pixel_converter::operator()(word pixel) const {
    word result = 0;
    (*this)(&pixel, 1, &result);
    return result;
}

void split_channels(const word* colors, int count, span_colors& result) {
    HWY_DYNAMIC_DISPATCH(split)(colors, count, result);
}

void extract_field(bit_field field, word* pixels, int count) {
    HWY_DYNAMIC_DISPATCH(extract)(field, pixels, count);
}

void extract_depths(bit_field inverted_depth, word* pixels, int count) {
    HWY_DYNAMIC_DISPATCH(to_depths)(inverted_depth, pixels, count);
}

}  // namespace rastersim
#endif
