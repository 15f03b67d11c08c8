#include "testbench/run/plane_usage_checker.h"

#include <format>

#include "testbench/workload/pixel_reads.h"

namespace rastersim {
namespace {

bool reads_destination_alpha(word factor) {
    return factor == GL_DST_ALPHA || factor == GL_ONE_MINUS_DST_ALPHA || factor == GL_SRC_ALPHA_SATURATE;
}

}  // namespace

void plane_usage_checker::check(const command& cmd) {
    if ((get_flags(cmd.code) & command_flags::draw) != 0) {
        if (!is_state_checked_ && !is_read_only(cmd.code)) check_fragment_state();
        if (cmd.code != op::begin) check_pixel_command(cmd);
    } else if (cmd.code == op::window || cmd.code == op::select_window) {
        window_ = cmd.code == op::window ? window_spec(cmd) : windows_[cmd.u(0)];
        windows_[window_.id] = window_;
        is_state_checked_ = false;
    } else if (!is_geometry_command(cmd.code) && (state_.apply(cmd) || state_->apply(cmd))) {
        is_state_checked_ = false;
    }
}

void plane_usage_checker::check_fragment_state() {
    is_state_checked_ = true;
    const fragment_state& state = *state_;
    const planes_config& planes = layout_.planes();
    if (state.enabled.depth_test) require_depth("enables the depth test");
    if (state.enabled.stencil_test) require_stencil("enables the stencil test");
    require_planes(state.color.draw_planes, "draws to");
    if (state.masks.clip_id >= 1 << planes.clip_id_bits ||
        (state.masks.clip_id == 0 && planes.clip_id_bits == 0)) {
        report("missing_clip_id_planes", std::format("tests for clipping ID {}", state.masks.clip_id),
               "clip_id_bits", planes.clip_id_bits);
    }
    const bool blends =
        state.enabled.blend && state.color.draw_planes == plane_set::color && !window_.indexed;
    if (blends &&
        (reads_destination_alpha(state.color.source_factor) ||
         reads_destination_alpha(state.color.destination_factor)) &&
        layout_.color(window_, 0).channels[3].bits == 0) {
        report("missing_alpha_planes", "blends with the destination alpha", "alpha_bits", planes.alpha_bits);
    }
}

void plane_usage_checker::check_pixel_command(const command& cmd) {
    const word kind = get_transfer_kind(cmd);
    if (kind == GL_DEPTH_STENCIL) require_stencil("transfers stencil values");
    if (kind == GL_DEPTH || kind == GL_DEPTH_STENCIL) {
        require_depth("transfers depth values");
    } else if (kind == GL_STENCIL) {
        require_stencil("transfers stencil values");
    } else if (reads_pixels(cmd.code)) {
        require_planes(state_->read.planes, "reads from");
    }
}

/// In a window that asks for no such planes, OpenGL defines the test to pass, on every machine.
void plane_usage_checker::require_depth(std::string_view usage) {
    const depth_planes granted = layout_.depth(window_);
    if (!window_.has_depth || granted.depth.bits > 0) return;
    report("missing_depth_planes",
           granted.stencil.bits > 0 && layout_.planes().stencil_from_depth
               ? std::format("{} beside {} stencil planes", usage, granted.stencil.bits)
               : std::string(usage),
           "depth_bits", layout_.planes().depth_bits);
}

void plane_usage_checker::require_stencil(std::string_view usage) {
    if (layout_.depth(window_).stencil.bits >= window_.stencil_bits) return;
    const planes_config& planes = layout_.planes();
    const std::string request = std::format("{} in a window with stencil={}", usage, window_.stencil_bits);
    if (planes.stencil_bits < window_.stencil_bits)
        report("missing_stencil_planes", request, "stencil_bits", planes.stencil_bits);
    else
        report("missing_stencil_planes", request + ", taken from the depth planes", "depth_bits",
               planes.depth_bits);
}

void plane_usage_checker::require_planes(plane_set planes, std::string_view usage) {
    const planes_config& config = layout_.planes();
    if (planes == plane_set::depth && layout_.depth_as_color({}).mask() == 0)
        report("missing_depth_planes", std::format("{} the depth planes", usage), "depth_bits",
               config.depth_bits);
    if (planes == plane_set::overlay && config.overlay_bits == 0)
        report("missing_overlay_planes", std::format("{} the overlay planes", usage), "overlay_bits", 0);
    if (planes == plane_set::clip_id && config.clip_id_bits == 0)
        report("missing_clip_id_planes", std::format("{} the clipping-ID planes", usage), "clip_id_bits", 0);
}

void plane_usage_checker::report(std::string_view code, std::string_view usage, std::string_view parameter,
                                 int value) {
    diagnostics_.add(
        {std::string(code), std::format("the workload {}, but planes.{} is {}", usage, parameter, value)});
}

}  // namespace rastersim
