#pragma once

#include <array>
#include <cstdint>

namespace rastersim {

/// The AVG's normaliser, timer and two integrators.
class avg_drawer {
public:
    /// The sequencer's registers that the drawer reads.
    struct inputs {
        std::array<int, 2> delta{};
        int scale = 0;
        bool draw = false;
        bool zero = false;
    };
    struct progress {
        std::uint64_t clocks;
        bool integrated;
    };

    /// 26 bits integrate on every clock. 22 bits hold half the value, and integrate on every second clock.
    explicit avg_drawer(int accumulator_bits) : bits_(accumulator_bits), halving_(bits_ == 26 ? 0 : 1) {}

    /// Runs for as many of `clocks` as one rule applies to, and at least one.
    progress run(std::uint64_t clocks, const inputs& in);

    bool done() const { return done_; }
    /// A lower bound on the clocks before `done` rises.
    std::uint64_t clocks_left() const { return done_ || shifts_left_ > 0 ? 0 : 4 * duration_ - steps_; }
    /// How many vectors it has started.
    std::uint64_t loads() const { return loads_; }

    int accumulator(int axis) const { return signed_bits(position_[axis], bits_); }
    int output(int axis) const { return signed_bits(unwrapped_output(axis), 10); }
    /// The output as it would be on a screen with no edges.
    std::int64_t unwrapped_output(int axis) const { return position_[axis] >> (13 - halving_); }
    int rate(int axis) const { return rate_[axis]; }
    std::uint64_t steps() const { return steps_; }

private:
    static int signed_bits(std::int64_t value, int bits) {
        const std::int64_t sign = std::int64_t{1} << (bits - 1);
        return static_cast<int>(((value + sign) & (2 * sign - 1)) - sign);
    }
    void load(const std::array<int, 2>& rates, int duration, int shifts);
    void normalise();

    int bits_;
    int halving_;
    std::array<std::int64_t, 2> position_{};  ///< the registers are its low bits
    std::array<int, 2> rate_{};
    std::uint64_t duration_ = 0;
    std::uint64_t steps_ = 0;
    int shifts_left_ = 0;
    bool done_ = false;
    std::uint64_t loads_ = 0;
};

}  // namespace rastersim
