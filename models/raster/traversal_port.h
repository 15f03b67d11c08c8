#pragma once

#include <vector>

#include "models/graphics/traversal/scan.h"
#include "models/protocol/command_links.h"
#include "models/protocol/message_table.h"

namespace rastersim {

/// A raster engine's links to a traversal stage that replaces its own for triangles that are not
/// anti-aliased.
class traversal_port {
public:
    explicit traversal_port(block* owner)
        : requests(owner, "traversal"),
          spans(owner, "spans", {16, get_message_rules(links::from_traversal)}) {}

    link_out requests;
    link_in spans;

    /// Calls `draw` with the spans of each message, cut to the bounds of `region`.
    template <class Draw>
    void traverse(const primitive& triangle, const scanner& region, Draw draw) {
        const auto [left, bottom, right, top] = region.bounds;
        send(requests, to_command(op::traverse, traversal_request{triangle.x, triangle.y, left, bottom, right,
                                                                  top, region.row_step, region.row_phase}));
        for (message received = spans.receive(); received.tag == tag_of(op::spans);
             received = spans.receive()) {
            const command list = to_command(received);
            clipped_.clear();
            for (word i = 0; i + word_count<span> <= list.size; i += word_count<span>) {
                const rectangle run =
                    rectangle::sized(list.i(i), list.i(i + 1), std::max(list.i(i + 2), 0), 1) & region.bounds;
                if (!run.empty()) clipped_.push_back({run.left, run.bottom, run.width()});
            }
            draw(clipped_);
        }
    }

private:
    std::vector<span> clipped_;
};

}  // namespace rastersim
