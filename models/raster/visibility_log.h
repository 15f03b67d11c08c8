#pragma once

#include <span>
#include <vector>

#include "models/graphics/framebuffer/window.h"
#include "models/graphics/setup/span.h"

namespace rastersim {

struct visible_span {
    span pixels;
    pixel_mask mask;
    word primitive_index;
};

/// The opaque fragments of a tile that have passed the depth test and are not shaded yet. It holds what a tag
/// for each pixel would, in spans.
class visibility_log {
public:
    /// Under which a primitive was drawn.
    struct context {
        word state_index = 0;
        std::uint64_t draw = 0;
    };
    struct logged_primitive {
        primitive shape;
        context drawn_in;
        std::vector<extra_planes> extras;
    };

    /// For the spans that are added from now on.
    context current;

    bool empty() const { return spans_.empty(); }
    /// The log must be empty.
    void set_area(const rectangle& area) { area_ = area; }
    /// `number` tells one primitive from the next.
    void add(const extended_primitive& shape, std::size_t number, const span& pixels, pixel_mask mask) {
        if (spans_.size() == spans_.capacity()) [[unlikely]]
            make_space();
        if (std::exchange(last_number_, number) != number || primitives_.empty())
            primitives_.emplace_back(shape, current, std::vector(std::from_range, shape.get_extras()));
        spans_.emplace_back(pixels, mask, static_cast<word>(primitives_.size() - 1));
    }

    /// Calls `shade(logged_primitive, spans)` for each primitive that is visible, in order, and empties the
    /// log.
    template <class Shade>
    void resolve(Shade shade) {
        remove_hidden();
        for (auto first = spans_.begin(), end = first; first != spans_.end(); first = end) {
            while (end != spans_.end() && end->primitive_index == first->primitive_index) ++end;
            shade(primitives_[first->primitive_index], std::span<const visible_span>(first, end));
        }
        spans_.clear();
        primitives_.clear();
    }

private:
    void remove_hidden();
    void make_space();

    rectangle area_;
    std::vector<visible_span> spans_;
    std::vector<logged_primitive> primitives_;
    std::size_t last_number_ = 0;
    std::vector<pixel_mask> covered_;  ///< a bit for each pixel of the area; all 0 between calls
};

}  // namespace rastersim
