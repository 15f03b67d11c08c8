#pragma once

#include <GL/gl.h>

#include "models/core/units.h"

#include "models/protocol/gl_limits.h"

namespace rastersim {

constexpr int max_lights = limits::lights;
constexpr int user_clip_planes = limits::clip_planes;

/// The capabilities that the geometry engines act on or set up for.
class capability_set {
public:
    bool operator[](word capability) const { return (bits_ & get_bit(capability)) != 0; }
    /// Bit i stands for capability `first` + i.
    word range(word first, word count) const { return bits_ / get_bit(first) & ((1U << count) - 1); }

    /// Returns whether that changed anything.
    bool set(word capability, bool on) {
        const std::uint64_t flipped = (on ? ~bits_ : bits_) & get_bit(capability);
        bits_ ^= flipped;
        return flipped != 0;
    }
    /// Takes back the capabilities that belong to the attribute `groups`.
    void restore(const capability_set& saved, word groups) {
        for (const row& each : rows) {
            if ((groups & (each.group | GL_ENABLE_BIT)) == 0) continue;
            for (word i = 0; i < each.count; ++i) set(each.first + i, saved[each.first + i]);
        }
    }

private:
    struct row {
        word first;
        word count;
        word group;
    };
    static constexpr row rows[] = {{GL_LIGHTING, 1, GL_LIGHTING_BIT},
                                   {GL_LIGHT0, max_lights, GL_LIGHTING_BIT},
                                   {GL_COLOR_MATERIAL, 1, GL_LIGHTING_BIT},
                                   {GL_CLIP_PLANE0, user_clip_planes, GL_TRANSFORM_BIT},
                                   {GL_NORMALIZE, 1, GL_TRANSFORM_BIT},
                                   {GL_RESCALE_NORMAL, 1, GL_TRANSFORM_BIT},
                                   {GL_CULL_FACE, 1, GL_POLYGON_BIT},
                                   {GL_POLYGON_OFFSET_FILL, 1, GL_POLYGON_BIT},
                                   {GL_POLYGON_OFFSET_POINT, 2, GL_POLYGON_BIT},
                                   {GL_POINT_SPRITE, 1, GL_POINT_BIT},
                                   {GL_COLOR_SUM, 1, GL_FOG_BIT},
                                   {GL_FOG, 1, GL_FOG_BIT},
                                   {GL_DEPTH_TEST, 1, GL_DEPTH_BUFFER_BIT},
                                   {GL_BLEND, 1, GL_COLOR_BUFFER_BIT},
                                   {GL_ALPHA_TEST, 1, GL_COLOR_BUFFER_BIT},
                                   {GL_LINE_SMOOTH, 1, GL_LINE_BIT}};

    static constexpr std::uint64_t get_bit(word capability) {
        word bit = 0;
        // Unrolled, the search for a constant folds away.
#pragma GCC unroll 16
        for (const row& each : rows) {
            if (capability - each.first < each.count)
                return std::uint64_t{1} << (bit + capability - each.first);
            bit += each.count;
        }
        return 0;
    }

    std::uint64_t bits_ = 0;
};

}  // namespace rastersim
