#pragma once

#include <vector>

#include "models/graphics/fragment/fragment_state.h"
#include "models/graphics/framebuffer/layout.h"

namespace rastersim {

/// A window and the colour buffer that is its front.
struct open_window {
    window_spec spec;
    int front = 0;
    /// By colour surface: contains the pixels whose samples have changed since they were resolved.
    std::array<rectangle, 3> unresolved{};
};

/// Depth is compared as inverted depth: an integer that is 0 at the far plane.
struct inverted_depth_field : bit_field {
    inverted_depth_field() = default;
    explicit inverted_depth_field(const bit_field& depth);

    word from_depth(float z, float offset = 0) const;
    /// What a polygon offset adds to the inverted depth.
    int from_offset(float offset) const { return offset == 0 ? 0 : scale_offset(offset); }
    /// From 0 for near to 2^32 - 1 for far.
    word from_fraction(word depth) const;

private:
    int scale_offset(float offset) const;
};

struct depth_plan {
    surface buffer;
    bool active = false;
    bool reads = false;
    inverted_depth_field inverted_depth;
    word max_inverted_depth = 0;
    float inverted_depth_scale = 0;
    word function = GL_ALWAYS;
    word passes_equal = 0;  ///< 1 for GL_LEQUAL
    word depth_write_mask = 0;
    bool tests_stencil = false;
    bool stores_stencils = false;  ///< an image gives the references
    word stencil_max = 0;
    fragment_state::stencil_group stencil;
};

/// How colours reach one buffer.
struct color_plan {
    color_planes planes;
    word write_mask = 0;
    bool keeps_planes = false;  ///< the pixel holds bits that a write must keep
    bool blends = false;
    bool blends_over = false;  ///< with the usual factors for transparency
    bool compares = false;
    bool dithers = false;
    word logic_op = GL_COPY;
    fragment_state::color_group blend;
    rgba scale{};  ///< from a colour to the stored integer
    rgba inverse_scale{};
    word channel_ones = 0;  ///< the sum of the channels' lowest bits

    bool needs_old_color() const { return blends || compares || logic_op != GL_COPY; }
};

/// What happens to each fragment, worked out once for each change of state.
struct fragment_plan {
    enum class purpose {
        primitives,
        images,
        direct_color,  ///< only masks and dithering apply
        direct_depth,  ///< the same, and depth is stored
        depth_values,
        stencil_values
    };

    fragment_plan() = default;
    fragment_plan(const fragment_state& state, const open_window& window, const frame_layout& layout,
                  purpose use);

    /// Leaves the tests that decide visibility.
    void remove_color() {
        colors.clear();
        fogs = false;
    }
    /// Leaves the colouring of fragments that have passed those tests.
    void remove_depth() {
        depth_plan untested{};
        untested.buffer = depth.buffer;
        depth = untested;
    }

    rectangle bounds;  ///< what the window and the screen masks leave
    rectangle hole;    ///< what the second screen mask cuts out of that
    bool tests_clip_id = false;
    word clip_id = 0;
    color_planes clip_id_planes;
    bool indexed = false;
    bool fogs = false;
    bool tests_alpha = false;   ///< also if alpha decides the coverage
    bool multisamples = false;  ///< otherwise a fragment has all samples of its pixel, at one depth
    int sample_count = 1;
    depth_plan depth;
    std::vector<color_plan> colors;
};

inline bool holds_indices(plane_set set, const window_spec& window) {
    return set == plane_set::color ? window.indexed : set != plane_set::depth;
}

/// The planes that colours are read from. Those of a colour buffer hold resolved pixels.
color_planes read_source(const fragment_state& state, const open_window& window, const frame_layout& layout);

}  // namespace rastersim
