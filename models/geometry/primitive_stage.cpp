#include "models/geometry/primitive_stage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/geometric.hpp>

namespace rastersim {
namespace {

word offset_capability(word mode) {
    return mode == GL_POINT  ? GL_POLYGON_OFFSET_POINT
           : mode == GL_LINE ? GL_POLYGON_OFFSET_LINE
                             : GL_POLYGON_OFFSET_FILL;
}

/// In window coordinates. Its z is twice the area, positive if the corners run anticlockwise.
glm::vec3 window_normal(const clip_vertex& a, const clip_vertex& b, const clip_vertex& c) {
    const auto position = [](const clip_vertex& at) {
        return glm::vec3(at.window.x, at.window.y, at.window.z);
    };
    return glm::cross(position(b) - position(a), position(c) - position(a));
}

glm::vec3 window_normal(const clipped_polygon& polygon) {
    const auto& corners = polygon.corners;
    glm::vec3 normal(0);
    for (int i = 2; i < polygon.count; ++i)
        normal += window_normal(*corners[0], *corners[i - 1], *corners[i]);
    return normal;
}

}  // namespace

void primitive_stage::prepare(const geometry_state& state, const drawable& target, feedback& capture) {
    polygon_ = state.polygon;
    draws_sprites_ = state.enabled[GL_POINT_SPRITE];
    const bool limits_size = state.point.min_size > 1 || state.point.max_size < limits::point_and_line_size;
    point_ = draws_sprites_ || limits_size || state.point.is_attenuated() ? &state.point : nullptr;
    attributes_ = {state.lighting.smooth, vertices_.textured(), state.enabled[GL_FOG]};
    const bool culls = state.enabled[GL_CULL_FACE];
    for (int side = 0; side < 2; ++side) {
        const word mode = polygon_.mode[side];
        const bool offset = state.enabled[offset_capability(mode)];
        sides_[side] = {mode, culls && polygon_.cull_face != (side == 0 ? GL_BACK : GL_FRONT), offset,
                        mode == GL_FILL && attributes_.smooth && !capture.active() && !offset &&
                            !(side == 1 && vertices_.two_sided())};
    }
    facing_matters_ = culls || vertices_.two_sided() || polygon_.mode[0] != polygon_.mode[1];
    indexed_ = target.indexed;
    // Two steps of the depth buffer, or of a float near 1, also separate most coplanar primitives.
    depth_unit_ = 2.0F / static_cast<float>(1 << std::min(target.depth_bits, 24));
    capture_ = capture.active() ? &capture : nullptr;
    emitted_count_ = capture.active() ? &counts_.primitives_fed_back : &counts_.primitives_out;
}

inline const primitive_stage::side_rules* primitive_stage::face(float area) {
    instructions_ += microcode::facing;
    const int side = (polygon_.front_face == GL_CW ? area < 0 : area > 0) ? 0 : 1;
    look_.color_side = vertices_.two_sided() ? side : 0;
    if (!sides_[side].culled) return &sides_[side];
    ++counts_.facing_away;
    return nullptr;
}

inline bool primitive_stage::keep_if(bool drawable, primitive_kind kind) {
    const microcode::cost cost = costs_.set_up(kind, color_varies_);
    instructions_ += cost.instructions;
    result_->outputs.back().words = cost.words;
    result_->outputs.back().shape.depth_offset = look_.depth_offset;
    result_->outputs.back().shape.extra_count = 0;
    if (!drawable) result_->outputs.pop_back();
    emitted_ |= drawable;
    return drawable;
}

inline bool primitive_stage::keep_triangle(const window_vertex& a, const window_vertex& b,
                                           const window_vertex& c) {
    primitive& triangle = result_->outputs.emplace_back().shape;
    if (!keep_if(set_up_triangle(a, b, c, attributes_, triangle), primitive_kind::triangle)) return false;
    ++counts_.triangles_out;
    return true;
}

[[gnu::always_inline]] inline void primitive_stage::draw_triangle(clip_vertex& a, clip_vertex& b,
                                                                  clip_vertex& c, word boundary_edges) {
    if (const word planes = a.outcode | b.outcode | c.outcode; planes != 0) [[unlikely]] {
        clipped_polygon polygon(a, b, c, boundary_edges);
        return clip_and_draw(polygon, planes);
    }
    const side_rules* rules = feature(facing_matters_) ? face(window_normal(a, b, c).z) : sides_.data();
    if (rules == nullptr) return;
    if (!rules->plain) return draw_polygon({a, b, c, boundary_edges}, *rules);
    look_.depth_offset = 0;
    vertices_.light(a, 0);
    vertices_.light(b, 0);
    vertices_.light(c, 0);
    if (keep_triangle(a.window, b.window, c.window) && feature(vertices_.get_extra_slots() != 0))
        add_extra_planes(a, b, c);
}

word primitive_stage::process(const job& work, std::array<clip_vertex, vertex_slots>& slots,
                              batch_result& result) {
    clip_vertex &a = slots[work.corners[0]], &b = slots[work.corners[1]];
    clip_vertex &c = slots[work.corners[2]], &d = slots[work.corners[3]];
    const word any_outside = a.outcode | b.outcode | c.outcode | d.outcode;
    ++counts_.primitives_in;
    restart_stipple_ |= work.restart_stipple;
    if (any_outside != 0) {
        if ((a.outcode & b.outcode & c.outcode & d.outcode) != 0 ||
            (any_outside & clip_vertex::unusable) != 0) {
            ++counts_.outside_view;
            ++counts_.primitives_culled;
            return 0;
        }
        ++counts_.primitives_clipped;
    }
    result_ = &result;
    look_ = {&d};
    instructions_ = 0;
    color_varies_ = work.color_varies;
    emitted_ = false;
    const word edges = work.boundary_edges;
    switch (work.kind) {
        case job_kind::point: emit_point(a); break;
        case job_kind::line: draw_line(&a, &b); break;
        case job_kind::quad:
            instructions_ = 2 * costs_.split_polygon();
            draw_triangle(a, b, d, (edges & 0b0001) | (edges & 0b1000) >> 1);
            draw_triangle(b, c, d, (edges & 0b0110) >> 1);
            break;
        case job_kind::polygon_part: instructions_ = costs_.split_polygon(); [[fallthrough]];
        default: draw_triangle(a, b, c, edges);
    }
    ++(emitted_ ? *emitted_count_ : counts_.primitives_culled);
    return instructions_;
}

void primitive_stage::count_clipping() {
    const word instructions = costs_.clip(clipper_.distances(), clipper_.new_vertices());
    instructions_ += instructions;
    result_->stages[geometry_stage::clip] += instructions;
}

void primitive_stage::draw_line(clip_vertex* from, clip_vertex* to) {
    if (const word planes = from->outcode | to->outcode; planes != 0) [[unlikely]] {
        const bool visible = clipper_.clip_line(from, to, planes);
        count_clipping();
        if (!visible) return;
    }
    emit_line(*from, *to);
}

void primitive_stage::clip_and_draw(clipped_polygon& polygon, word planes) {
    clipper_.clip_polygon(polygon, planes);
    count_clipping();
    if (polygon.count < 3) return;
    const side_rules* rules = facing_matters_ ? face(window_normal(polygon).z) : sides_.data();
    if (rules != nullptr) draw_polygon(polygon, *rules);
}

void primitive_stage::draw_polygon(const clipped_polygon& polygon, const side_rules& rules) {
    look_.depth_offset = feature(rules.offset) ? depth_offset(polygon) : 0;
    const auto& corners = polygon.corners;
    if (!feature(rules.mode == GL_POINT || rules.mode == GL_LINE)) {
        for (int i = 2; i < polygon.count; ++i) emit_triangle(*corners[0], *corners[i - 1], *corners[i]);
        return;
    }
    // Starting with the closing edge joins the outlines of a polygon's triangles into one stipple run.
    for (int to = 0, from = polygon.count - 1; to < polygon.count; from = to++) {
        if ((polygon.boundary_edges >> from & 1) == 0) continue;
        rules.mode == GL_LINE ? emit_line(*corners[from], *corners[to]) : emit_point(*corners[from]);
    }
}

float primitive_stage::depth_offset(const clipped_polygon& polygon) {
    instructions_ += costs_.offset_polygon();
    const glm::vec3 normal = window_normal(polygon);
    const float slope =
        normal.z != 0 ? std::max(std::abs(normal.x), std::abs(normal.y)) / std::abs(normal.z) : 0;
    return polygon_.offset_factor * slope + polygon_.offset_units * depth_unit_;
}

inline window_vertex primitive_stage::corner(clip_vertex& vertex) {
    using part = window_vertex::part;
    clip_vertex& colored = attributes_.smooth ? vertex : *look_.provoking;
    vertices_.light(colored, look_.color_side);
    window_vertex projected = vertex.window;
    projected.set(part::color, look_.color_side == 0 ? colored.window.get(part::color) : colored.back_color);
    return projected;
}

/// To the primitive that was set up last, whose corners have been lit.
void primitive_stage::add_extra_planes(clip_vertex& a, clip_vertex& b, clip_vertex& c) {
    extended_primitive& shape = result_->outputs.back().shape;
    const plane_basis basis(shape.kind, a.window, b.window, c.window);
    for (word slots = vertices_.get_extra_slots(); slots != 0; slots &= slots - 1) {
        const word slot = std::countr_zero(slots);
        const auto get_value = [&](const clip_vertex& vertex) {
            if (slot != secondary_color_slot) return vertex.get_texture_coordinates(slot);
            return (attributes_.smooth ? vertex : *look_.provoking).extras[slot + look_.color_side];
        };
        shape.extras[shape.extra_count++] = {slot,
                                             basis.interpolate(get_value(a), get_value(b), get_value(c))};
    }
}

void primitive_stage::size_point(const clip_vertex& vertex) {
    extended_primitive& shape = result_->outputs.back().shape;
    shape.x[1] = static_cast<int>(point_->get_size(std::abs(vertex.eye[2])) * (1 << subpixel_bits));
    shape.y[1] = draws_sprites_;
    if (!draws_sprites_) return;
    const std::array<plane, 4> planes = get_sprite_planes(shape);
    if ((point_->replaced_layers & 1) != 0) shape.texture = {planes[0], planes[1], planes[3]};
    for (extra_planes& extra : std::span(shape.extras).first(shape.extra_count)) {
        if ((point_->replaced_layers >> extra.slot & 1) != 0) extra.planes = planes;
    }
}

feedback_vertex primitive_stage::reported(clip_vertex& vertex) {
    const window_vertex projected = corner(vertex);
    return {{projected.x, projected.y, projected.z + look_.depth_offset, vertex.clip[3]},
            to_vec4(projected.color),
            {projected.texture[0], projected.texture[1], vertex.texture_r, projected.texture[2]}};
}

void primitive_stage::feed_back(word token, std::initializer_list<feedback_vertex> corners) {
    instructions_ += 2 * static_cast<word>(corners.size());
    result_->moved_words += capture_->add(token, corners, indexed_);
    emitted_ = true;
}

void primitive_stage::emit_point(clip_vertex& a) {
    if (feature(capture_ != nullptr)) return feed_back(GL_POINT_TOKEN, {reported(a)});
    primitive& shape = result_->outputs.emplace_back().shape;
    const bool is_drawable = set_up_point(corner(a), shape);
    shape.textured = attributes_.texture;
    if (!keep_if(is_drawable, primitive_kind::point)) return;
    if (feature(vertices_.get_extra_slots() != 0)) add_extra_planes(a, a, a);
    if (feature(point_ != nullptr)) size_point(a);
}

void primitive_stage::emit_line(clip_vertex& a, clip_vertex& b) {
    if (feature(capture_ != nullptr)) {
        feed_back(restart_stipple_ ? GL_LINE_RESET_TOKEN : GL_LINE_TOKEN, {reported(a), reported(b)});
    } else {
        primitive& line = result_->outputs.emplace_back().shape;
        if (!keep_if(set_up_line(corner(a), corner(b), attributes_, line), primitive_kind::line)) return;
        line.restart_stipple = restart_stipple_;
        if (feature(vertices_.get_extra_slots() != 0)) add_extra_planes(a, b, b);
    }
    restart_stipple_ = false;
}

void primitive_stage::emit_triangle(clip_vertex& a, clip_vertex& b, clip_vertex& c) {
    if (feature(capture_ != nullptr))
        return feed_back(GL_POLYGON_TOKEN, {reported(a), reported(b), reported(c)});
    if (keep_triangle(corner(a), corner(b), corner(c)) && feature(vertices_.get_extra_slots() != 0))
        add_extra_planes(a, b, c);
}

}  // namespace rastersim
