#pragma once

#include <cstdint>

namespace rastersim {

/// A time or a duration in picoseconds.
using ps = std::uint64_t;
using word = std::uint32_t;
using byte = std::uint8_t;

constexpr ps never = ~ps{0};
constexpr ps ps_per_ns = 1'000;
constexpr ps ps_per_us = 1'000'000;
constexpr ps ps_per_ms = 1'000'000'000;
constexpr ps ps_per_second = 1'000'000'000'000;

ps from_ns(double nanoseconds);

/// The period of a clock, to the nearest picosecond.
ps get_period(double megahertz);

constexpr double to_seconds(ps time) {
    return static_cast<double>(time) / static_cast<double>(ps_per_second);
}

/// Marks the test for a feature on the plain path. `./dev plain` builds without them, to measure their cost.
constexpr bool feature([[maybe_unused]] bool is_on) {
#ifdef RASTERSIM_WITHOUT_FEATURES
    return false;
#else
    return __builtin_expect(is_on, false);
#endif
}

template <class T>
constexpr T divide_up(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

}  // namespace rastersim
