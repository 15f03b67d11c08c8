#include "models/small/clocked/clocked_block.h"

namespace rastersim {

void clocked_block::show_clock_until(ps time) {
    if (!clock_.recording()) return;
    for (shown_until_ = std::max(shown_until_, divide_up(kernel_time(), period_) * period_);
         shown_until_ < time; shown_until_ += period_) {
        clock_.set(shown_until_, 1);
        clock_.set(shown_until_ + period_ / 2, 0);
    }
}

}  // namespace rastersim
