// Vector helpers. kernels.cpp includes this once for each SIMD target.

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lanes = hn::MaxLanes(floats);
using float_vector = hn::Vec<decltype(floats)>;
using int_vector = hn::Vec<decltype(ints)>;
using lane_mask = hn::Mask<decltype(ints)>;

struct color_vectors {
    float_vector channel[4];
};

HWY_INLINE float_vector all(float value) {
    return hn::Set(floats, value);
}
HWY_INLINE int_vector all(word value) {
    return hn::Set(ints, static_cast<std::int32_t>(value));
}
HWY_INLINE int_vector load_words(const word* values) {
    return hn::LoadU(ints, reinterpret_cast<const std::int32_t*>(values));
}

/// In this order of operands, every target turns not-a-number into 0.
HWY_INLINE float_vector clamp(float_vector value, float maximum = 1) {
    return hn::Min(hn::Max(value, hn::Zero(floats)), all(maximum));
}

/// Adding this leaves a small number's nearest integer in the low bits, for less than a conversion costs.
constexpr float rounder = 0x1.8p23F;
constexpr word rounder_bits = 0x4b400000;

HWY_INLINE lane_mask to_lanes(pixel_mask bits) {
    static constexpr word lane_bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return hn::TestBit(all(static_cast<word>(bits)), load_words(lane_bits));
}
HWY_INLINE pixel_mask to_bits(lane_mask mask) {
    std::uint8_t bits[8];
    hn::StoreMaskBits(ints, mask, bits);
    return bits[0];
}

/// The low three bits of OpenGL's comparisons stand for less, equal and greater.
HWY_INLINE lane_mask compare(word function, int_vector left, int_vector right) {
    if (function == GL_LESS) return left < right;
    const int_vector relation =
        hn::IfThenElse(left < right, all(word{1}), hn::IfThenElse(left == right, all(word{2}), all(word{4})));
    return hn::TestBit(all(function), relation);
}

HWY_INLINE int_vector merge_bits(word mask, int_vector inside, int_vector outside) {
    return (inside & all(mask)) | hn::AndNot(all(mask), outside);
}

constexpr float lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};  // Iota is a scalar loop

struct plane_vectors {
    HWY_INLINE explicit plane_vectors(const plane& values)
        : at_origin(all(values.at_origin)), per_x(all(values.per_x)), per_y(all(values.per_y)) {}

    float_vector at_origin;
    float_vector per_x;
    float_vector per_y;
};

/// Evaluates a primitive's planes along a span. Each value comes from its own x, whatever the vector's width.
struct span_position {
    HWY_INLINE span_position(const primitive& shape, const span& pixels)
        : x(hn::LoadU(floats, lane_numbers) +
            hn::ConvertTo(floats, hn::Set(ints, pixels.x - shape.origin_x))),
          y(hn::ConvertTo(floats, hn::Set(ints, pixels.y - shape.origin_y))) {}
    HWY_INLINE float_vector operator()(const plane_vectors& values) const {
        return values.at_origin + values.per_y * y + values.per_x * x;
    }
    HWY_INLINE float_vector operator()(const plane& values) const { return (*this)(plane_vectors(values)); }
    HWY_INLINE void advance() { x += all(static_cast<float>(lanes)); }

    float_vector x;
    float_vector y;
};

// Packed little-endian pixels of 1 to 4 bytes, one to a lane.
#if HWY_TARGET == HWY_SCALAR
HWY_INLINE int_vector unpack(const byte* pixels, word pixel_bytes) {
    word pixel = 0;
    std::memcpy(&pixel, pixels, pixel_bytes);
    return all(pixel);
}
HWY_INLINE void pack(int_vector values, byte* pixels, word pixel_bytes) {
    const std::int32_t pixel = hn::GetLane(values);
    std::memcpy(pixels, &pixel, pixel_bytes);
}
#else
constexpr hn::Repartition<byte, decltype(ints)> bytes;
constexpr hn::Full128<byte> block_bytes;
constexpr byte no = 0x80;
alignas(16) constexpr byte spread[4][16] = {{0, no, no, no, 1, no, no, no, 2, no, no, no, 3, no, no, no},
                                            {0, 1, no, no, 2, 3, no, no, 4, 5, no, no, 6, 7, no, no},
                                            {0, 1, 2, no, 3, 4, 5, no, 6, 7, 8, no, 9, 10, 11, no},
                                            {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
alignas(16) constexpr byte squeeze[4][16] = {{0, 4, 8, 12},
                                             {0, 1, 4, 5, 8, 9, 12, 13},
                                             {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14},
                                             {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};

HWY_INLINE int_vector unpack(const byte* pixels, word pixel_bytes) {
#if HWY_TARGET == HWY_AVX2
    const auto raw =
        hn::Combine(bytes, hn::LoadU(block_bytes, pixels + 4 * pixel_bytes), hn::LoadU(block_bytes, pixels));
#else
    const auto raw = hn::LoadU(block_bytes, pixels);
#endif
    return hn::BitCast(ints, hn::TableLookupBytesOr0(raw, hn::LoadDup128(bytes, spread[pixel_bytes - 1])));
}
HWY_INLINE void pack(int_vector values, byte* pixels, word pixel_bytes) {
    const auto raw =
        hn::TableLookupBytes(hn::BitCast(bytes, values), hn::LoadDup128(bytes, squeeze[pixel_bytes - 1]));
#if HWY_TARGET == HWY_AVX2
    // In one store, from which the CPU can forward to the load that follows.
    alignas(32) static constexpr std::int32_t closed_up[4][8] = {
        {0, 4}, {0, 1, 4, 5}, {0, 1, 2, 4, 5, 6}, {0, 1, 2, 3, 4, 5, 6, 7}};
    const auto order = hn::SetTableIndices(ints, closed_up[pixel_bytes - 1]);
    hn::StoreU(hn::BitCast(bytes, hn::TableLookupLanes(hn::BitCast(ints, raw), order)), bytes, pixels);
#else
    hn::StoreU(raw, block_bytes, pixels);
#endif
}
#endif
