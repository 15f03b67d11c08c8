#include "models/core/kernel_time.h"

#include <cmath>
#include <stdexcept>

namespace rastersim {

std::uint64_t time_scale::get_ticks_per_ps() {
    if (ticks_per_ps_ != 0) return ticks_per_ps_;
    const sc_core::sc_time resolution = sc_core::sc_get_time_resolution();
    const double ticks = to_seconds(1) / resolution.to_seconds();
    if (ticks < 0.5)
        throw std::runtime_error("SystemC's time resolution must be 1 ps or finer, got " +
                                 resolution.to_string());
    return ticks_per_ps_ = std::llround(ticks);
}

ps time_scale::scale_to_ps(std::uint64_t ticks) {
    return ticks == 0 ? 0 : (ticks - 1) / get_ticks_per_ps() + 1;
}

}  // namespace rastersim
