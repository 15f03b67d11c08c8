#pragma once

#include <optional>

#include "models/core/component.h"
#include "models/core/probe.h"
#include "models/display/display_config.h"
#include "models/display/field_timing.h"

namespace rastersim {

/// The pixels between memory and the beam. It is empty at each vertical sync, and the beam never waits for
/// it.
class line_fifo {
public:
    line_fifo(component* owner, const display_config& config);

    int burst_pixels() const { return burst_pixels_; }
    void start_field(const field_timing& beam);
    /// When there is room for the next `count` pixels of the field.
    ps reserve(int count);
    /// Whether a burst that ends before pixel `end` of `line` is still of use.
    bool worth_fetching(int line, int end, ps now) const {
        return !missed_reset_ && now < beam_->get_time(line, end);
    }
    /// Pixels `x` to `x + count` of `line` entered at `arrival`, or `never` if they were too late to be worth
    /// fetching. Returns how many of them, from the first, came after the beam.
    int fill(int line, int x, int count, ps arrival, ps now);

    void end_frame() { min_slack_at_frame_end_ = min_slack_; }
    void reset_statistics() { min_slack_.reset(); }
    /// Negative if a burst was late.
    double min_slack() const { return static_cast<double>(min_slack_at_frame_end_.value_or(0)); }

private:
    int capacity_;
    int burst_pixels_;
    const field_timing* beam_ = nullptr;
    // The beam must have come this far before the next burst fits.
    int required_line_ = 0;
    int required_x_ = 0;
    ps last_arrival_ = 0;
    ps last_fetch_ended_ = 0;
    // A read still open at vertical sync costs the field. So even a hopeless display leaves others some time.
    bool missed_reset_ = false;
    std::optional<std::int64_t> min_slack_;
    std::optional<std::int64_t> min_slack_at_frame_end_;

    counter underflows_;
    counter lost_pixels_;
    distribution slack_;
    probe level_;
    probe underflow_;
};

}  // namespace rastersim
