#pragma once

#include "platform/scoreboard/scoreboard.h"
#include "platform/scoreboard/write_log.h"

namespace rastersim {

/// Compares what a user's stage and the built-in one did in the same interval. Only the pixels at its end
/// must be equal, so the order and the number of writes are free.
class interval_checker {
public:
    /// `pixels` must outlive this.
    interval_checker(std::string stage, const owned_pixels& pixels, bool checks_replies);

    /// Throws scoreboard_mismatch.
    void check(const write_interval& expected, const write_interval& actual);

private:
    void check_pixels(const write_interval& expected, const write_interval& actual);

    std::string stage_;
    const owned_pixels& pixels_;
    bool checks_replies_;
    storage expected_contents_;
    storage actual_contents_;
    std::uint64_t frame_ = 0;
};

}  // namespace rastersim
