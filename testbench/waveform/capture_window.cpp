#include "testbench/waveform/capture_window.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "testbench/waveform/signal_names.h"

namespace rastersim {

capture_window::capture_window(const waveform_options& options, const std::vector<probe*>& probes)
    : draw_(options.draw), frame_(options.frame), from_(options.from), to_(options.to) {
    if (to_ <= from_)
        throw input_error(
            std::format("--vcd-to must be later than --vcd-from ({} ps), got {} ps", from_, to_));
    if (draw_.value_or(0) > 0 || frame_.value_or(0) > 0) from_ = never;
    if (!draw_) return;
    const bool has_engines =
        std::any_of(probes.begin(), probes.end(), [](const probe* any) { return is_raster_engine(*any); });
    for (probe* signal : probes) {
        if (signal->name() != "draw") continue;
        signal->start_recording();
        blocks_.push_back({signal, !has_engines || is_raster_engine(*signal), *draw_ == 0, never});
    }
}

std::string capture_window::describe() const {
    if (draw_) return std::format("draw {}", *draw_);
    if (frame_) return std::format("frame {}", *frame_);
    return std::format("{} ps", from_);
}

void capture_window::watch(ps time) {
    if (blocks_.empty() || to_ != never) return;
    ps last_left = 0;
    for (watched_block& stage : blocks_) {
        for (const probe::change& change : stage.draw->changes()) {
            if (change.time >= time || stage.left != never) break;
            if (change.value < *draw_) continue;
            stage.entered = true;
            from_ = std::min(from_, change.time);
            if (change.value > *draw_) stage.left = change.time;
        }
        if (stage.is_last && (stage.entered || is_raster_engine(*stage.draw)))
            last_left = std::max(last_left, stage.left);
    }
    if (from_ != never) to_ = std::max(last_left, from_ + 1);
}

void capture_window::end_frame(std::uint64_t number, ps time) {
    if (frame_ == number + 1) from_ = time;
    const bool holds_the_draw = std::any_of(blocks_.begin(), blocks_.end(), [](const watched_block& stage) {
        return stage.is_last && stage.entered;
    });
    if (frame_ == number || holds_the_draw) to_ = std::min(to_, time);
}

}  // namespace rastersim
