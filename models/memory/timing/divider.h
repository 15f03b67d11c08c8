#pragma once

#include "models/core/units.h"

namespace rastersim {

/// Divides by a fixed number with one multiplication. Exact while dividend times divisor is below 2^63.
class divider {
public:
    explicit divider(std::uint64_t divisor)
        : divisor_(divisor), reciprocal_(((std::uint64_t{1} << 63) - 1) / divisor + 1) {}

    std::uint64_t divisor() const { return divisor_; }
    std::uint64_t quotient(std::uint64_t value) const {
        __extension__ using wide = unsigned __int128;
        return static_cast<std::uint64_t>((wide{value << 1} * reciprocal_) >> 64);
    }

    std::uint64_t remainder(std::uint64_t value) const { return value - quotient(value) * divisor_; }

private:
    std::uint64_t divisor_;
    std::uint64_t reciprocal_;
};

}  // namespace rastersim
