#include "models/graphics/geometry/clipper.h"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>

namespace rastersim {

/// Always measures from the inside end, so that two primitives cut their common edge at the same point.
clip_vertex* clipper::intersect(int plane, clip_vertex& inside, const clip_vertex& outside) {
    const glm::dvec4 equation = vertices_.equation(plane);
    const glm::dvec4 a = inside.coordinates_for(plane);
    const glm::dvec4 b = outside.coordinates_for(plane);
    const double span = glm::dot(equation, a - b);
    if (vertex_count_ == static_cast<int>(new_vertices_.size()) || !(span > 0)) return &inside;
    const double share = std::clamp(glm::dot(equation, a) / span, 0.0, 1.0);
    const auto mix = [share](double from, double to) {
        return static_cast<float>(from + share * (to - from));
    };
    // Between ends that are both far away, a rounded share would miss the point by more than the view's
    // width. Products of two floats are exact as doubles, so here nothing is rounded before the ends cancel.
    const auto cut = [&](double from, double to) {
        const double at = glm::dot(equation, a * to - b * from) / span;
        return static_cast<float>(std::clamp(at, std::min(from, to), std::max(from, to)));
    };
    clip_vertex& result = new_vertices_[vertex_count_++];
    for (int i = 0; i < 4; ++i) {
        result.clip[i] = cut(inside.clip[i], outside.clip[i]);
        result.eye[i] = cut(inside.eye[i], outside.eye[i]);
        result.window.color[i] = mix(inside.window.color[i], outside.window.color[i]);
        result.back_color[i] = mix(inside.back_color[i], outside.back_color[i]);
    }
    for (int i = 0; i < 3; ++i)
        result.window.texture[i] = mix(inside.window.texture[i], outside.window.texture[i]);
    result.texture_r = mix(inside.texture_r, outside.texture_r);
    result.window.eye_distance = mix(inside.window.eye_distance, outside.window.eye_distance);
    for (word slots = vertices_.get_stored_slots(); slots != 0; slots &= slots - 1) {
        const int slot = std::countr_zero(slots);
        result.extras[slot] =
            inside.extras[slot] + static_cast<float>(share) * (outside.extras[slot] - inside.extras[slot]);
    }
    vertices_.project(result);
    return &result;
}

void clipper::clip_polygon(clipped_polygon& polygon, word planes) {
    vertex_count_ = distances_ = 0;
    for (int i = 0; i < polygon.count; ++i) vertices_.light_both_sides(*polygon.corners[i]);
    for (int plane = 0; plane < clip_plane_count && polygon.count >= 3; ++plane) {
        if ((planes >> plane & 1) == 0) continue;
        clipped_polygon kept;
        float from_by = vertices_.distance(*polygon.corners[0], plane);
        for (int i = 0; i < polygon.count; ++i) {
            clip_vertex& from = *polygon.corners[i];
            clip_vertex& to = *polygon.corners[(i + 1) % polygon.count];
            const float to_by = vertices_.distance(to, plane);
            const bool boundary = (polygon.boundary_edges >> i & 1) != 0;
            if (from_by >= 0) kept.add(&from, boundary);
            // An outline shows the cut of a user's plane, but not the edge of the view.
            if (from_by >= 0 && to_by < 0) kept.add(intersect(plane, from, to), plane >= frustum_planes);
            if (from_by < 0 && to_by >= 0) kept.add(intersect(plane, to, from), boundary);
            from_by = to_by;
        }
        distances_ += polygon.count;
        polygon = kept;
    }
}

bool clipper::clip_line(clip_vertex*& from, clip_vertex*& to, word planes) {
    vertex_count_ = distances_ = 0;
    vertices_.light(*from, 0);
    vertices_.light(*to, 0);
    for (int plane = 0; plane < clip_plane_count; ++plane) {
        if ((planes >> plane & 1) == 0) continue;
        const float from_by = vertices_.distance(*from, plane);
        const float to_by = vertices_.distance(*to, plane);
        distances_ += 2;
        if (from_by < 0 && to_by < 0) return false;
        if (from_by < 0) from = intersect(plane, *to, *from);
        if (to_by < 0) to = intersect(plane, *from, *to);
    }
    return true;
}

}  // namespace rastersim
