#pragma once

#include "models/graphics/geometry/vertex_stage.h"

namespace rastersim {

/// A triangle, or what clipping leaves of one.
struct clipped_polygon {
    /// Each plane adds at most one corner to a convex polygon; the rest is room for rounding errors.
    static constexpr int max_corners = 2 * clip_plane_count + 3;

    int count = 0;
    std::array<clip_vertex*, max_corners> corners;
    word boundary_edges = 0;  ///< bit i: the edge that starts at corner i

    clipped_polygon() = default;
    clipped_polygon(clip_vertex& a, clip_vertex& b, clip_vertex& c, word edges)
        : count(3), boundary_edges(edges) {
        corners[0] = &a;
        corners[1] = &b;
        corners[2] = &c;
    }

    void add(clip_vertex* corner, bool starts_boundary) {
        if (count == max_corners) return;
        boundary_edges |= word{starts_boundary} << count;
        corners[count++] = corner;
    }
};

/// Clips in homogeneous coordinates, before the divide by w. New vertices last until the next call.
class clipper {
public:
    explicit clipper(vertex_stage& vertices) : vertices_(vertices) {}

    /// `planes` is the union of the corners' outcodes.
    void clip_polygon(clipped_polygon& polygon, word planes);
    /// Returns false if nothing is left.
    bool clip_line(clip_vertex*& from, clip_vertex*& to, word planes);

    /// The work of the last call.
    int distances() const { return distances_; }
    int new_vertices() const { return vertex_count_; }

private:
    clip_vertex* intersect(int plane, clip_vertex& inside, const clip_vertex& outside);

    vertex_stage& vertices_;
    std::array<clip_vertex, 4 * clip_plane_count> new_vertices_;
    int vertex_count_ = 0;
    int distances_ = 0;
};

}  // namespace rastersim
