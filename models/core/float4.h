#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace rastersim {

/// A position or a colour in one SIMD register. Each lane rounds as a float does, on any CPU.
using float4 = float __attribute__((vector_size(16)));
/// What comparing them gives: all bits set in the lanes where it holds.
using int4 = std::int32_t __attribute__((vector_size(16)));

/// Four floats, such as a glm::vec4 or a std::array, as another such type.
template <class To = float4, class From>
To as_four(const From& from) {
    static_assert(sizeof(To) == sizeof(float4) && sizeof(From) == sizeof(float4));
    To to;
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

/// Bit i is set if the comparison holds in lane i.
inline int lanes_where(int4 holds) {
#ifdef __SSE2__
    return _mm_movemask_ps(as_four(holds));
#else
    return (holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8);
#endif
}
constexpr int all_lanes = 0b1111;

/// To the nearest integers, which must fit; ties go to the even one.
inline int4 rounded(float4 values) {
#ifdef __SSE2__
    return as_four<int4>(_mm_cvtps_epi32(values));
#else
    const auto lane = [&](int i) { return static_cast<int>(__builtin_lrintf(values[i])); };
    return int4{lane(0), lane(1), lane(2), lane(3)};
#endif
}

/// Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`.
template <int... Lanes>
float4 shuffled(float4 a, float4 b) {
#ifdef __clang__
    return __builtin_shufflevector(a, b, Lanes...);
#else
    return __builtin_shuffle(a, b, int4{Lanes...});
#endif
}

inline float4 to_floats(int4 values) {
    return __builtin_convertvector(values, float4);
}

inline float4 magnitudes(float4 values) {
    return as_four(as_four<int4>(values) & INT32_MAX);
}

inline float dot3(float4 a, float4 b) {
    const float4 products = a * b;
    return products[0] + products[1] + products[2];
}

/// Each lane held to 0..1; not-a-number becomes 0.
inline float4 saturated(float4 color) {
    color = color > 0 ? color : float4{};
    return color < 1 ? color : float4{1, 1, 1, 1};
}

}  // namespace rastersim
