#pragma once

#include <algorithm>

#include "models/display/video_mode.h"

namespace rastersim {

/// Where the beam is during one field. A field, like each of its lines, runs front porch, sync, back porch
/// and visible part, so it ends with its last pixel: that instant is the retrace.
class field_timing {
public:
    field_timing() = default;
    field_timing(const video_mode& mode, int field, ps start)
        : width_(mode.horizontal.active),
          lines_(mode.active_lines(field)),
          line_period_(mode.line_period()),
          pixel_period_((line_period_ << fraction_bits) / mode.horizontal.total),
          start_(start),
          sync_(start + mode.vertical.front_porch * line_period_ -
                (mode.halves_lines() && field == 1 ? line_period_ / 2 : 0)),
          first_line_(start + (mode.total_lines(field) - lines_) * line_period_) {}

    /// Stretches or shortens the front porch, so that vertical sync starts at `pulse`.
    void lock_to(ps pulse) {
        first_line_ += pulse - sync_;
        sync_ = pulse;
    }

    /// Leaves one line before vertical sync, and at most `line_count` after its start.
    void shorten_blanking(int line_count) {
        sync_ = start_ + line_period_;
        first_line_ = std::min(first_line_, sync_ + line_count * line_period_);
    }

    /// Starts the field at line `line_count`, or at its last. It keeps `min_blank_lines` after vertical sync.
    void skip_lines(int line_count, int min_blank_lines) {
        const auto blank_lines = static_cast<int>((first_line_ - start_) / line_period_);
        shorten_blanking(std::max(blank_lines - line_count - 1, min_blank_lines));
        skipped_lines_ = std::clamp(line_count - blank_lines, 0, lines_ - 1);
        lines_ -= skipped_lines_;
    }

    /// Visible lines before line 0.
    int get_skipped_lines() const { return skipped_lines_; }
    int width() const { return width_; }
    int lines() const { return lines_; }
    ps line_period() const { return line_period_; }
    ps start() const { return start_; }
    ps sync() const { return sync_; }
    ps line_start(int line) const { return first_line_ + line * line_period_; }
    ps end() const { return line_start(lines_); }
    ps get_duration(int pixels) const { return (pixels * pixel_period_) >> fraction_bits; }
    /// When the beam comes to pixel `x` of a visible line.
    ps get_time(int line, int x) const { return line_start(line + 1) - get_duration(width_ - x); }

    /// How many of the field's pixels the beam has come to before `time`.
    std::int64_t pixels_before(ps time) const {
        if (time <= first_line_) return 0;
        if (time >= end()) return std::int64_t{lines_} * width_;
        const int line = static_cast<int>((time - first_line_) / line_period_);
        const auto to_come =
            static_cast<std::int64_t>(((line_start(line + 1) - time) << fraction_bits) / pixel_period_);
        return std::int64_t{line} * width_ + std::max<std::int64_t>(width_ - to_come, 0);
    }

private:
    static constexpr int fraction_bits = 16;

    int width_ = 0;
    int lines_ = 0;
    int skipped_lines_ = 0;
    ps line_period_ = 0;
    ps pixel_period_ = 0;
    ps start_ = 0;
    ps sync_ = 0;
    ps first_line_ = 0;
};

}  // namespace rastersim
