#include "models/core/units.h"

#include <cmath>

namespace rastersim {

ps from_ns(double nanoseconds) {
    return static_cast<ps>(std::llround(nanoseconds * ps_per_ns));
}

ps get_period(double megahertz) {
    return static_cast<ps>(std::llround(ps_per_us / megahertz));
}

}  // namespace rastersim
