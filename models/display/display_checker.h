#pragma once

#include <memory>

#include "models/display/display_config.h"
#include "models/display/window_table.h"

namespace rastersim {

/// Throws the input_error that the display controller would throw for a command, but while its source still
/// knows where the command came from.
class display_checker {
public:
    /// Both must outlive this.
    display_checker(const display_config& config, const planes_config& planes)
        : config_(config), layout_(std::make_shared<frame_layout>(planes)) {}

    void check(const command& next) {
        if (next.code == op::video_mode) config_.timing(static_cast<display_config::mode_number>(next.u(0)));
        if (next.code == op::window) current_ = window_spec(next).id;
        if (next.code == op::select_window) current_ = next.u(0);
        if (next.code == op::swap_buffers) {
            windows_.change(current_, [this](window_table::window& one) {
                if (one.spec.double_buffered) one.buffer = (one.buffer + 1) % layout_->buffers(one.spec);
            });
        }
        windows_.apply(next);
    }

private:
    const display_config& config_;
    std::shared_ptr<const frame_layout> layout_;  ///< shared, since a copy of `windows_` refers to it too
    window_table windows_{*layout_};
    word current_ = 0;
};

}  // namespace rastersim
