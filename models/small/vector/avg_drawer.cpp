#include "models/small/vector/avg_drawer.h"

#include <algorithm>

namespace rastersim {

avg_drawer::progress avg_drawer::run(std::uint64_t clocks, const inputs& in) {
    constexpr int centring_duration = 128;
    constexpr int max_shifts = 11;
    if (in.zero) {
        position_ = {};
        load({}, centring_duration, 0);
        return {clocks, false};
    }
    if (done_) {
        if (!in.draw) return {clocks, false};
        load(in.delta, in.scale, max_shifts);
        ++loads_;
    } else if (shifts_left_ > 0) {
        normalise();
    } else if (clocks_left() == 0) {
        done_ = true;
    } else {
        clocks = std::min(clocks, clocks_left());
        const auto additions =
            static_cast<std::int64_t>(((steps_ + clocks) >> halving_) - (steps_ >> halving_));
        for (int axis : {0, 1}) position_[axis] += additions * rate_[axis];
        steps_ += clocks;
        return {clocks, true};
    }
    return {1, false};
}

void avg_drawer::load(const std::array<int, 2>& rates, int duration, int shifts) {
    rate_ = rates;
    duration_ = duration;
    shifts_left_ = shifts;
    steps_ = 0;
    done_ = false;
}

// Doubling the rates and halving the time gives all vectors about one speed, and so one brightness.
void avg_drawer::normalise() {
    const auto can_double = [](int rate) { return rate >= -2048 && rate < 2048; };
    if (can_double(rate_[0]) && can_double(rate_[1]) && duration_ % 2 == 0) {
        for (int& rate : rate_) rate *= 2;
        duration_ /= 2;
        --shifts_left_;
    } else {
        shifts_left_ = 0;
    }
}

}  // namespace rastersim
