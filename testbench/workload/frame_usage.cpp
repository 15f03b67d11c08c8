#include "testbench/workload/frame_usage.h"

#include <algorithm>
#include <utility>

#include "testbench/workload/pixel_reads.h"

namespace rastersim {

void frame_usage_tracker::add_command(const command& cmd) {
    if ((get_flags(cmd.code) & command_flags::draw) != 0 || cmd.code == op::accum_read ||
        cmd.code == op::accum_write) {
        add_draw(cmd);
    } else if (cmd.code == op::window) {
        usage_.is_irregular |= !windows_.empty();
        window_ = window_spec(cmd);
        windows_[window_.id] = window_;
        state_->masks.scissor = window_.bounds();
    } else if (cmd.code == op::select_window) {
        usage_.is_irregular |= cmd.u(0) != window_.id;
        window_ = windows_[cmd.u(0)];
    } else if (!is_geometry_command(cmd.code) && !state_.apply(cmd)) {
        state_->apply(cmd);
    }
}

void frame_usage_tracker::add_draw(const command& cmd) {
    const fragment_state& state = *state_;
    const auto is_usual = [this](word buffer) {
        return !window_.double_buffered || buffer == GL_BACK || buffer == GL_NONE;
    };
    usage_.is_irregular |=
        window_.stereo || state.color.draw_planes != plane_set::color || !is_usual(state.color.draw_buffer);

    if (reads_pixels(cmd.code)) {
        usage_.reads_pixels = true;
        usage_.is_irregular |= !is_usual(state.read.buffer);
        usage_.used_planes = ~word{0};
    } else if (cmd.code == op::clear) {
        usage_.replaced_planes |= get_fully_cleared_planes(cmd.u(0)) & ~usage_.used_planes;
        usage_.used_planes |= cmd.u(0);
    } else {
        const word kind = get_transfer_kind(cmd);
        const bool uses_depth = state.enabled.depth_test || kind == GL_DEPTH || kind == GL_DEPTH_STENCIL ||
                                cmd.code == op::draw_depth_image || cmd.code == op::sphere_image;
        const bool uses_stencil =
            state.enabled.stencil_test || kind == GL_STENCIL || kind == GL_DEPTH_STENCIL;
        usage_.used_planes |= GL_COLOR_BUFFER_BIT | (uses_depth ? GL_DEPTH_BUFFER_BIT : 0) |
                              (uses_stencil ? GL_STENCIL_BUFFER_BIT : 0);
    }
}

word frame_usage_tracker::get_fully_cleared_planes(word requested) const {
    const fragment_state& state = *state_;
    const rectangle bounds = window_.bounds();
    if ((state.enabled.scissor_test && (state.masks.scissor & bounds) != bounds) ||
        state.masks.second_keeps != fragment_state::mask_group::keeping::off || state.masks.clip_id >= 0)
        return 0;
    const bool writes_color = std::ranges::all_of(state.color.channel_mask, std::identity()) &&
                              state.color.index_mask == ~word{0} &&
                              (state.color.draw_buffer == GL_BACK || state.color.draw_buffer == GL_FRONT);
    const bool writes_stencil = (state.stencil.write_mask & 0xff) == 0xff;
    return requested &
           ((writes_color ? GL_COLOR_BUFFER_BIT : 0) | (state.depth.write ? GL_DEPTH_BUFFER_BIT : 0) |
            (writes_stencil ? GL_STENCIL_BUFFER_BIT : 0));
}

frame_usage frame_usage_tracker::end_frame() {
    // OpenGL leaves the back buffer undefined after a swap, and games clear only depth and then cover it.
    if (window_.double_buffered && (usage_.replaced_planes & GL_DEPTH_BUFFER_BIT) != 0 &&
        !usage_.reads_pixels)
        usage_.replaced_planes |= GL_COLOR_BUFFER_BIT;
    return std::exchange(usage_, {});
}

}  // namespace rastersim
