#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "models/protocol/gl_limits.h"
#include "models/protocol/packets.h"

namespace rastersim {

/// The slot of `extra_planes` after those of the texture layers.
constexpr word secondary_color_slot = limits::texture_layers;

/// A primitive, followed by its extra planes as in a message.
struct extended_primitive : primitive {
    std::array<extra_planes, secondary_color_slot + 1> extras;
    word extra_count;

    std::span<const extra_planes> get_extras() const { return std::span(extras).first(extra_count); }
    void set_extras(std::span<const extra_planes> planes) {
        extra_count = static_cast<word>(planes.size());
        std::ranges::copy(planes, extras.begin());
    }
    /// From a message, whose first `header_words` are no extra planes.
    void load_extras(std::span<const word> words, word header_words) {
        extra_count = 0;
        if (!feature(words.size() > header_words)) return;
        extra_count = std::min<word>((words.size() - header_words) / word_count<extra_planes>, extras.size());
        std::memcpy(extras.data(), &words[header_words], extra_count * sizeof(extra_planes));
    }
    /// Null if the primitive has none for that slot.
    const std::array<plane, 4>* find_extra_planes(word slot) const {
        for (const extra_planes& extra : get_extras()) {
            if (extra.slot == slot) return &extra.planes;
        }
        return nullptr;
    }
};

inline command to_command(op code, const extended_primitive& shape) {
    return {code, word_count<primitive> + shape.extra_count * word_count<extra_planes>,
            reinterpret_cast<const word*>(&shape)};
}

/// The size that the geometry stage gave a point, or else that of the `point_size` command.
inline float get_point_size(const primitive& point, float state_size) {
    return feature(point.x[1] > 0)
               ? std::min(static_cast<float>(point.x[1]) / (1 << subpixel_bits), limits::point_and_line_size)
               : state_size;
}
inline bool is_sprite(const primitive& point) {
    return feature(point.y[1] != 0);
}

/// The attributes to set up, beside depth.
struct attribute_set {
    bool smooth = true;  ///< otherwise all corners must have one colour
    bool texture = false;
    bool fog = false;
};

// Each returns false if there is nothing to draw: no area or length, or a position that is not a usable
// number.
bool set_up_point(const window_vertex& a, primitive& out);
bool set_up_line(const window_vertex& a, const window_vertex& b, attribute_set attributes, primitive& out);
bool set_up_triangle(const window_vertex& a, const window_vertex& b, const window_vertex& c,
                     attribute_set attributes, primitive& out);

/// Gives the planes of further attributes of a primitive that has been set up.
class plane_basis {
public:
    /// A line repeats its second corner, and a point its first.
    plane_basis(primitive_kind kind, const window_vertex& a, const window_vertex& b, const window_vertex& c);

    /// The planes through these values at the corners, divided by w.
    std::array<plane, 4> interpolate(float4 at_a, float4 at_b, float4 at_c) const;

private:
    int4 first_{};
    float4 weights_{};
    std::array<float, 3> inverse_w_{1, 1, 1};
    bool is_reversed_ = false;
};

/// s and t run from 0 to 1 over a sprite, from its top left corner.
std::array<plane, 4> get_sprite_planes(const primitive& sprite);

}  // namespace rastersim
