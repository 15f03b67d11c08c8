#pragma once

#include <cstring>
#include <systemc>

#include "models/core/units.h"

namespace rastersim {

/// Converts between picoseconds and SystemC's ticks, which may be finer.
class time_scale {
public:
    /// Throws std::runtime_error if the time resolution is coarser than 1 ps. It fixes the resolution.
    static std::uint64_t get_ticks_per_ps();

    /// False until the first conversion.
    static bool is_unscaled() { return ticks_per_ps_ == 1; }
    /// Rounds up.
    [[gnu::always_inline]] static ps to_ps(std::uint64_t ticks) {
        if (is_unscaled()) [[likely]]
            return ticks;
        return scale_to_ps(ticks);
    }
    [[gnu::always_inline]] static std::uint64_t to_ticks(ps time) {
        if (is_unscaled()) [[likely]]
            return time;
        return time * get_ticks_per_ps();
    }

private:
    static ps scale_to_ps(std::uint64_t ticks);

    static inline std::uint64_t ticks_per_ps_ = 0;  ///< 0 until the first conversion
};

/// sc_time::from_value is two library calls, which would take 5% of a run.
inline sc_core::sc_time from_ticks(std::uint64_t ticks) {
    sc_core::sc_time result;
    static_assert(sizeof result == sizeof ticks);
    std::memcpy(static_cast<void*>(&result), &ticks, sizeof ticks);
    return result;
}

inline ps to_ps(const sc_core::sc_time& time) {
    return time_scale::to_ps(time.value());
}

inline sc_core::sc_time to_sc_time(ps time) {
    return from_ticks(time_scale::to_ticks(time));
}

inline ps kernel_time() {
    return to_ps(sc_core::sc_get_curr_simcontext()->time_stamp());
}

/// The annotated delay that reaches `time`, which is not before the kernel's.
inline sc_core::sc_time delay_until(ps time) {
    return from_ticks(time_scale::to_ticks(time) - sc_core::sc_get_curr_simcontext()->time_stamp().value());
}

/// The same with no call, for the path of each transaction.
class kernel_clock {
public:
    ps now() const { return to_ps(*now_); }
    ps after(const sc_core::sc_time& delay) const { return time_scale::to_ps(now_->value() + delay.value()); }
    sc_core::sc_time delay_until(ps time) const {
        return from_ticks(time_scale::to_ticks(time) - now_->value());
    }
    // These two need `time_scale::is_unscaled()`.
    ps after_unscaled(const sc_core::sc_time& delay) const { return now_->value() + delay.value(); }
    sc_core::sc_time delay_until_unscaled(ps time) const { return from_ticks(time - now_->value()); }

private:
    const sc_core::sc_time* now_ = &sc_core::sc_time_stamp();
};

}  // namespace rastersim
