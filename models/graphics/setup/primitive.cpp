#include "models/graphics/setup/primitive.h"

namespace rastersim {
namespace {

using part = window_vertex::part;

constexpr int subpixels = 1 << subpixel_bits;
constexpr float pixels_per_subpixel = 1.0F / subpixels;

/// Three corners, with subpixel_bits of fraction.
struct snapped_corners {
    int4 first;   ///< x and y, twice
    int4 others;  ///< x and y of the second, then of the third
    bool usable;
};

inline snapped_corners snapped(const window_vertex& a, const window_vertex& b, const window_vertex& c) {
    const float4 first = shuffled<0, 1, 0, 1>(a.get(part::position), float4{});
    const float4 others = shuffled<0, 1, 4, 5>(b.get(part::position), c.get(part::position));
    // Edge arithmetic in 64 bits stays exact for positions inside this bound. Not-a-number fails it too.
    constexpr float4 farthest = float4{} + 0x1p20F;
    return {rounded(first * subpixels), rounded(others * subpixels),
            lanes_where((magnitudes(first) < farthest) & (magnitudes(others) < farthest)) == all_lanes};
}

struct four_planes {
    float4 at_origin;
    float4 per_x;
    float4 per_y;

    std::array<plane, 4> apart() const {
        const float4 low = shuffled<0, 4, 1, 5>(at_origin, per_x);
        const float4 high = shuffled<2, 6, 3, 7>(at_origin, per_x);
        const float4 low_y = shuffled<0, 1, 6, 7>(per_y, low);
        const float4 high_y = shuffled<2, 3, 6, 7>(per_y, high);
        const float4 rows[] = {shuffled<0, 1, 4, 6>(low, low_y), shuffled<3, 1, 4, 5>(low_y, high),
                               shuffled<0, 2, 3, 1>(high_y, high_y)};
        std::array<plane, 4> planes;
        std::memcpy(planes.data(), rows, sizeof rows);
        return planes;
    }
};

/// `weights` say what the value at c, less that at a, adds to the slopes in y and x; then the same of b.
[[gnu::always_inline]] inline four_planes fit_planes(int4 first, float4 weights, float4 at_a, float4 at_b,
                                                     float4 at_c) {
    const float4 to_centre = 0.5F - to_floats(first & (subpixels - 1)) * pixels_per_subpixel;
    const float4 per_x = (at_b - at_a) * weights[3] + (at_c - at_a) * weights[1];
    const float4 per_y = (at_b - at_a) * weights[2] + (at_c - at_a) * weights[0];
    return {at_a + (per_x * to_centre[0] + per_y * to_centre[1]), per_x, per_y};
}

/// Planes are fitted from the lower end, so that an edge of two outlines gets the same depths from both.
inline bool is_line_reversed(int4 from, int4 to) {
    return std::int64_t{to[1] - from[1]} * (std::int64_t{1} << 31) + (to[0] - from[0]) < 0;
}

/// A pixel takes the values of the nearest point on the line.
inline float4 get_line_weights(int4 from, int4 to, int is_reversed) {
    const float4 along = to_floats(to - from) * pixels_per_subpixel;
    const float scale = 1 / (along[0] * along[0] + along[1] * along[1]);
    return float4{0, 0, along[1], along[0]} * (scale * static_cast<float>(1 - 2 * is_reversed));
}

inline std::int64_t get_double_area(int4 edges) {
    return std::int64_t{edges[0]} * edges[3] - std::int64_t{edges[2]} * edges[1];
}

inline float4 get_triangle_weights(int4 edges, std::int64_t area) {
    return to_floats(edges) * float4{1, -1, -1, 1} * (subpixels / static_cast<float>(area));
}

[[gnu::always_inline]] inline void make_planes(const window_vertex& a, const window_vertex& b,
                                               const window_vertex& c, attribute_set attributes, int4 first,
                                               float4 weights, primitive& out) {
    const auto through = [&](float4 at_a, float4 at_b, float4 at_c) {
        return fit_planes(first, weights, at_a, at_b, at_c);
    };
    const auto over_w = [&](part which) {
        return through(a.get(which) * a.inverse_w, b.get(which) * b.inverse_w, c.get(which) * c.inverse_w);
    };
    const float4 color = a.get(part::color);
    const bool smooth =
        attributes.smooth && lanes_where((color != b.get(part::color)) | (color != c.get(part::color))) != 0;
    out.smooth = smooth;
    out.restart_stipple = false;
    out.textured = attributes.texture;
    out.origin_x = first[0] >> subpixel_bits;
    out.origin_y = first[1] >> subpixel_bits;
    const auto position =
        through(a.get(part::position), b.get(part::position), c.get(part::position)).apart();
    out.z = position[2];
    out.inverse_w = position[3];
    out.color = (smooth ? over_w(part::color) : four_planes{color, float4{}, float4{}}).apart();
    out.texture = {};
    out.eye_distance = {};
    out.depth_offset = 0;
    if (!feature(attributes.texture || attributes.fog)) return;
    const auto extras = over_w(part::texture_and_distance).apart();
    if (attributes.texture) out.texture = {extras[0], extras[1], extras[2]};
    if (attributes.fog) out.eye_distance = extras[3];
}

}  // namespace

bool set_up_point(const window_vertex& a, primitive& out) {
    const auto [at, others, usable] = snapped(a, a, a);
    const int4 first = usable ? at : int4{};
    const auto constant = [](float value) { return plane{value, 0, 0}; };
    out = {primitive_kind::point,
           false,
           false,
           false,
           first[0] >> subpixel_bits,
           first[1] >> subpixel_bits,
           {first[0]},
           {first[1]},
           constant(a.z),
           constant(1),
           {constant(a.color[0]), constant(a.color[1]), constant(a.color[2]), constant(a.color[3])},
           {constant(a.texture[0]), constant(a.texture[1]), constant(a.texture[2])},
           constant(a.eye_distance),
           0};
    return usable;
}

bool set_up_line(const window_vertex& a, const window_vertex& b, attribute_set attributes, primitive& out) {
    const auto [from, to, usable] = snapped(a, b, b);
    if (!usable || lanes_where(from == to) == all_lanes) return false;
    out.kind = primitive_kind::line;
    out.x = {from[0], to[0]};
    out.y = {from[1], to[1]};
    const int backwards = is_line_reversed(from, to);
    const window_vertex* const ends[] = {&a, &b};
    const int4 places[] = {from, to};
    const float4 weights = get_line_weights(from, to, backwards);
    make_planes(*ends[backwards], *ends[1 - backwards], *ends[backwards], attributes, places[backwards],
                weights, out);
    return true;
}

bool set_up_triangle(const window_vertex& a, const window_vertex& b, const window_vertex& c,
                     attribute_set attributes, primitive& out) {
    const snapped_corners corners = snapped(a, b, c);
    if (!corners.usable) return false;
    const int4 edges = corners.others - corners.first;
    const int by = edges[1], cy = edges[3];
    const std::int64_t area = get_double_area(edges);
    if (area == 0) return false;

    const auto position = [&out](int4 pair, int lane, std::size_t corners_below) {
        out.x[corners_below] = pair[lane];
        out.y[corners_below] = pair[lane + 1];
    };
    const std::size_t b_below_a = by < 0, c_below_a = cy < 0, c_below_b = cy < by;
    position(corners.first, 0, b_below_a + c_below_a);
    position(corners.others, 0, 1 - b_below_a + c_below_b);
    position(corners.others, 2, 2 - c_below_a - c_below_b);
    out.kind = primitive_kind::triangle;
    make_planes(a, b, c, attributes, corners.first, get_triangle_weights(edges, area), out);
    return true;
}

plane_basis::plane_basis(primitive_kind kind, const window_vertex& a, const window_vertex& b,
                         const window_vertex& c) {
    if (kind == primitive_kind::point) return;
    const auto [first, others, usable] = snapped(a, b, c);
    inverse_w_ = {a.inverse_w, b.inverse_w, c.inverse_w};
    is_reversed_ = kind == primitive_kind::line && is_line_reversed(first, others);
    first_ = is_reversed_ ? others : first;
    weights_ = kind == primitive_kind::line
                   ? get_line_weights(first, others, is_reversed_)
                   : get_triangle_weights(others - first, get_double_area(others - first));
}

std::array<plane, 4> plane_basis::interpolate(float4 at_a, float4 at_b, float4 at_c) const {
    at_a *= inverse_w_[0];
    at_b *= inverse_w_[1];
    if (is_reversed_) std::swap(at_a, at_b);
    return fit_planes(first_, weights_, at_a, at_b, at_c * inverse_w_[2]).apart();
}

std::array<plane, 4> get_sprite_planes(const primitive& sprite) {
    const float step = 1 / get_point_size(sprite, 1);
    const auto to_centre = [](int position) {
        return 0.5F - static_cast<float>(position & (subpixels - 1)) * pixels_per_subpixel;
    };
    return {plane{0.5F + step * to_centre(sprite.x[0]), step, 0},
            plane{0.5F - step * to_centre(sprite.y[0]), 0, -step}, plane{}, plane{1, 0, 0}};
}

}  // namespace rastersim
