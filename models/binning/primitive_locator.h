#pragma once

#include <map>

#include "models/graphics/fragment/fragment_state.h"
#include "models/graphics/traversal/scan.h"
#include "models/protocol/attribute_stack.h"

namespace rastersim {

/// Follows the raster engines' state as far as it decides where a primitive's pixels can be.
class primitive_locator {
public:
    void apply(const command& next);

    const window_spec& get_window() const { return window_; }
    /// The part of the window that the scissor box leaves.
    const rectangle& get_drawable_area() const { return drawable_; }
    /// How many pixels past its corners' bounding box a primitive can reach.
    int get_margin(const primitive& shape) const;
    /// Contains every pixel of `shape`.
    rectangle get_bounds(const primitive& shape) const;

    bool is_stippled(const primitive& shape) const {
        return shape.kind == primitive_kind::line && state_->enabled.line_stipple;
    }
    /// Returns the pattern's position at the start of a stippled line, and advances it to the end.
    word advance_stipple(const primitive& line);

private:
    attribute_stack<fragment_state> state_;
    std::map<word, window_spec> windows_;
    window_spec window_;
    rectangle drawable_;
    scanner scanner_;  ///< with empty bounds
    scanner::stipple stipple_;
};

}  // namespace rastersim
