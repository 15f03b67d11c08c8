#pragma once

#include <map>

#include "models/graphics/fragment/fragment_state.h"
#include "models/protocol/attribute_stack.h"

namespace rastersim {

/// What one frame does with the planes of its window. Sets of planes are masks of `clear`.
struct frame_usage {
    word used_planes = 0;
    word replaced_planes = 0;  ///< those whose earlier contents cannot affect this frame or a later one
    bool reads_pixels = false;
    /// The frame changes windows, or touches other planes than the usual colour buffer, depth and stencil.
    bool is_irregular = false;
};

/// Follows a command stream, and sums up each frame. Where it is unsure, a plane is used and not replaced.
class frame_usage_tracker {
public:
    void add_command(const command& cmd);
    /// Returns the usage since the last call.
    frame_usage end_frame();

private:
    void add_draw(const command& cmd);
    word get_fully_cleared_planes(word requested) const;

    attribute_stack<fragment_state> state_;
    std::map<word, window_spec> windows_;
    window_spec window_;
    frame_usage usage_;
};

}  // namespace rastersim
