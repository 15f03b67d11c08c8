#include "models/display/line_fifo.h"

namespace rastersim {

line_fifo::line_fifo(component* owner, const display_config& config)
    : capacity_(config.fifo_pixels),
      burst_pixels_(std::min<int>(config.burst_pixels, capacity_ / 2)),
      underflows_(owner, "underflows", "Bursts that reached the line FIFO after the beam needed them"),
      lost_pixels_(owner, "underflow_pixels", "Pixels that the monitor did not get in time"),
      slack_(owner, "slack", "ps", 14, 64,
             "How long before the beam needed it a burst arrived; 0 if it was late"),
      level_(owner, "fifo_level", 17),
      underflow_(owner, "underflow", 1) {}

void line_fifo::start_field(const field_timing& beam) {
    beam_ = &beam;
    missed_reset_ = last_fetch_ended_ > 0 && last_fetch_ended_ >= beam.sync();
    required_line_ = 0;
    required_x_ = -capacity_;
}

ps line_fifo::reserve(int count) {
    required_x_ += count;
    if (required_x_ <= 0) return beam_->sync();
    if (required_x_ > beam_->width()) {
        required_x_ -= beam_->width();
        ++required_line_;
    }
    return beam_->get_time(required_line_, required_x_);
}

int line_fifo::fill(int line, int x, int count, ps arrival, ps now) {
    if (arrival != never) last_fetch_ended_ = std::max(arrival, last_fetch_ended_);
    const ps needed = beam_->get_time(line, x);
    const ps before = std::max(last_arrival_, now);
    arrival = last_arrival_ = std::max(arrival != never ? arrival : beam_->get_time(line, x + count), before);
    const auto slack = static_cast<std::int64_t>(needed - arrival);
    min_slack_ = std::min(slack, min_slack_.value_or(slack));
    slack_.add(std::max<std::int64_t>(slack, 0));
    if (slack >= 0 && !level_.recording()) return 0;

    const std::int64_t missed = beam_->pixels_before(arrival) - (std::int64_t{line} * beam_->width() + x);
    level_.set(arrival, std::max<std::int64_t>(count - missed, 0));
    if (slack >= 0) return 0;
    const int late = static_cast<int>(std::clamp<std::int64_t>(missed, 1, count));
    ++underflows_;
    lost_pixels_ += late;
    underflow_.set(std::max(needed, before), 1);
    underflow_.set(arrival, 0);
    return late;
}

}  // namespace rastersim
