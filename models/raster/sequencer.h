#pragma once

#include <deque>
#include <vector>

#include "models/core/rgb_image.h"
#include "models/graphics/framebuffer/color_map.h"
#include "models/graphics/framebuffer/layout.h"
#include "models/graphics/framebuffer/raster_split.h"
#include "models/protocol/command_links.h"
#include "models/protocol/message_table.h"
#include "models/protocol/packets.h"

namespace rastersim {

/// Joins the raster engines where they must agree: at swaps and read-back. It ends frames and the stream, and
/// carries the engines' messages to the display and the host.
class sequencer : public block {
public:
    sequencer(const sc_core::sc_module_name& name, const frame_layout& layout, raster_split split);

    const char* kind() const override { return "sequencer"; }

    link_out display{this, "display"};
    link_in display_responses{this, "display_answers", {1, get_message_rules(links::to_sequencer)}};
    link_out replies{this, "replies"};
    /// One of each for every engine. Frames are read by debug transport on `releases`.
    std::deque<link_in> requests;
    std::deque<link_out> releases;

    /// If false, `present` gets an empty reply, in the same time.
    bool presents_pixels = true;
    bool computes_checksums = true;

private:
    void run() override;
    void join(const message& first);
    void swap(const frame_source& drawn);
    void present(const frame_source& visible);
    void call_display(op code);
    void await_display();
    const rgb_image& capture(const frame_source& source);

    const frame_layout& layout_;
    raster_split split_;
    bool is_display_response_due_ = false;
    accumulator retrace_wait_{this};
    rgb_image image_;
    std::vector<word> presented_;
    /// A copy, so that the image of a colour-index window shows its colours.
    color_map color_map_ = first_color_map();
};

}  // namespace rastersim
