#include "models/binning/primitive_locator.h"

#include "models/graphics/traversal/edge_functions.h"

namespace rastersim {

void primitive_locator::apply(const command& next) {
    if (next.code == op::window) {
        window_ = window_spec(next);
        windows_[window_.id] = window_;
        state_->masks.scissor = window_.bounds();
    } else if (next.code == op::select_window) {
        if (const auto found = windows_.find(next.u(0)); found != windows_.end()) window_ = found->second;
    } else if (!state_.apply(next) && !state_->apply(next)) {
        return;
    }
    drawable_ = state_->enabled.scissor_test ? window_.bounds() & state_->masks.scissor : window_.bounds();
}

int primitive_locator::get_margin(const primitive& shape) const {
    const primitive_kind kind = shape.kind;
    if (kind == primitive_kind::triangle)
        return state_->enabled.polygon_smooth || window_.is_multisampled() ? 1 : 0;
    return round_to_pixels(kind == primitive_kind::line ? state_->line.width
                                                        : get_point_size(shape, state_->point_size)) /
               2 +
           2;
}

rectangle primitive_locator::get_bounds(const primitive& shape) const {
    const rectangle corners = get_bounding_box(shape, std::to_underlying(shape.kind) + 1);
    return corners.grow(get_margin(shape)) & drawable_;
}

word primitive_locator::advance_stipple(const primitive& line) {
    const word position = line.restart_stipple ? 0 : stipple_.position;
    stipple_.position = position;
    // A multisampled line advances the pattern by its length, as a smooth one does.
    state_->enabled.line_smooth || state_->multisamples(window_) ? scanner_.smooth_line(line, 1, stipple_)
                                                                 : scanner_.line(line, 1, stipple_);
    // The pattern repeats, so a few bits hold the position.
    return position % (16 * state_->line.stipple_factor);
}

}  // namespace rastersim
