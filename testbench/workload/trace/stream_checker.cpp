#include "testbench/workload/trace/stream_checker.h"

#include <format>

#include "models/core/error.h"
#include "testbench/opengl/command_validation.h"

namespace rastersim {

void stream_checker::check_other(const command& cmd) {
    const command_spec* spec = find_command(cmd.code);
    if (spec == nullptr) throw input_error(std::format("unknown command code {}", tag_of(cmd.code)));
    located_at(spec->name, [&] {
        opengl::validate_structure(cmd);
        opengl::validate_placement(cmd.code, in_primitive_);
        check_window(cmd);
    });
    if (cmd.code == op::begin || cmd.code == op::end) in_primitive_ = cmd.code == op::begin;
}

void stream_checker::check_window(const command& cmd) {
    const bool needs_window = (get_flags(cmd.code) & command_flags::draw) != 0 ||
                              cmd.code == op::swap_buffers || cmd.code == op::present;
    if (needs_window && !has_window_)
        throw input_error("no window is open; start with a line such as `window 640 480`");
    if (cmd.code == op::window) {
        const window_spec window(cmd);
        window.check(planes_);
        open_windows_.set(window.id);
        has_window_ = true;
    }
    const auto require_open = [&](const char* operand, word id) {
        if (id >= open_windows_.size() || !open_windows_[id])
            throw input_error(std::format("{} must be that of an open window, got {}", operand, id));
    };
    if (cmd.code == op::select_window) require_open("id", cmd.u(0));
    if (cmd.code == op::copy_pixels && cmd.size > 5) require_open("the id source_window", cmd.u(5));
}

void stream_checker::check_end() const {
    if (in_primitive_) throw input_error("the trace ends inside begin/end; add `end`");
    if (!has_window_)
        throw input_error("the trace opens no window; start with a line such as `window 640 480`");
}

}  // namespace rastersim
