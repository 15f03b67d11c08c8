#pragma once

#include <functional>
#include <glm/vec2.hpp>

#include "models/raster/pixels/pen.h"

namespace rastersim {

/// The pixels of one wide line, as X11 defines them: those whose centres lie in the union of its segments,
/// joins and caps. A centre on an edge is inside if the line lies to its right or above it.
class wide_line {
public:
    using point = glm::dvec2;

    /// A path that ends where it began is closed. A `curved` one stands for an arc, and has no corners.
    wide_line(const pen_state& pen, const rectangle& clip, std::vector<point> path, bool curved);

    /// Calls `use(left, right, y, ink)` once for each run of pixels, from the top.
    void for_each_run(const std::function<void(int, int, int, ink)>& use) const;
    /// How many times an edge was stepped to a row.
    std::uint64_t edge_steps() const { return edge_steps_; }

private:
    struct half_plane {
        point on_edge;
        point inward;
    };
    struct row {
        int left = 0;
        int right = 0;
        std::vector<ink> pixels;  ///< across the clip rectangle, once the row is touched
    };

    void trace(const std::vector<point>& path, bool dashed);
    void dashes(point from, point to, double distance);
    void body(point from, point to, point along);
    void join(point corner, point before, point after);
    void cap(point end, point outward);
    /// Marks the intersection of the sides, within `reach` rows of a segment, and within half the width of
    /// `from` if `round`.
    void mark(std::initializer_list<half_plane> sides, point from, point to, double reach, bool round);

    const pen_state& pen_;
    rectangle clip_;
    double half_width_;
    pen_state::join_style join_;
    ink ink_ = ink::foreground;
    std::vector<row> rows_;
    std::uint64_t edge_steps_ = 0;
};

}  // namespace rastersim
