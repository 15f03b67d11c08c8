#pragma once

#include <memory>

#include "models/display/display_checker.h"
#include "models/protocol/command_stream.h"
#include "testbench/workload/trace/stream_checker.h"

namespace rastersim {

/// The `command_validator` of a board: the rules of a binary trace, and the display's limits.
class firmware_checker {
public:
    /// Both must outlive this.
    firmware_checker(const display_config& display, const planes_config& planes)
        : state_(std::make_shared<state>(stream_checker(planes), display_checker(display, planes))) {}

    void operator()(const command& next) {
        if (next.code < op::window || !affects_display(next.code)) [[likely]] {
            state_->stream.check(next);
            return;
        }
        // Either check may fail after the other has changed its state.
        auto trial = std::make_shared<state>(*state_);
        trial->stream.check(next);
        trial->display.check(next);
        state_ = std::move(trial);
    }

private:
    struct state {
        stream_checker stream;
        display_checker display;
    };

    static bool affects_display(op code) {
        return code == op::window || code == op::select_window || code == op::swap_buffers ||
               is_display_command(code);
    }

    std::shared_ptr<state> state_;
};

}  // namespace rastersim
