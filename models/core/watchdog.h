#pragma once

#include <string>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

class block;

/// Finds deadlock from who waits for whom, since a display never runs out of events.
class watchdog {
public:
    /// Longer than the longest swap interval.
    static constexpr ps period = 12 * ps_per_second;

    explicit watchdog(const std::vector<const block*>& blocks) : blocks_(blocks) {}

    /// Throws `deadlock` if every block has waited since the last call. A block that waits for the user's
    /// initiator is idle; that is an error only if `requires_end` and none of the user's processes is left.
    /// Returns false once every block has finished.
    bool check(bool requires_end);

private:
    std::string describe_waits() const;

    const std::vector<const block*>& blocks_;
    std::uint64_t progress_ = never;
};

}  // namespace rastersim
