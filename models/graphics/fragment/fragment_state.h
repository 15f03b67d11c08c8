#pragma once

#include <GL/gl.h>

#include <array>

#include "models/graphics/framebuffer/plane_set.h"
#include "models/graphics/framebuffer/window.h"
#include "models/graphics/image/color.h"

namespace rastersim {

/// The OpenGL state that a raster engine keeps, in the groups of push_attrib.
struct fragment_state {
    struct switches {
        bool alpha_test = false;
        bool blend = false;
        bool color_logic_op = false;
        bool index_logic_op = false;
        bool dither = true;
        bool depth_test = false;
        bool stencil_test = false;
        bool scissor_test = false;
        bool fog = false;
        bool point_smooth = false;
        bool line_smooth = false;
        bool polygon_smooth = false;
        bool line_stipple = false;
        bool polygon_stipple = false;
        bool multisample = true;
        bool alpha_to_coverage = false;
        bool alpha_to_one = false;
        bool sample_coverage = false;
    } enabled;

    struct color_group {
        rgba clear_color{};
        float clear_index = 0;
        word alpha_function = GL_ALWAYS;
        float alpha_reference = 0;
        word source_factor = GL_ONE;
        word destination_factor = GL_ZERO;
        word source_alpha_factor = GL_ONE;
        word destination_alpha_factor = GL_ZERO;
        word equation = GL_FUNC_ADD;
        word alpha_equation = GL_FUNC_ADD;
        rgba blend_color{};
        word logic_op = GL_COPY;
        std::array<bool, 4> channel_mask{true, true, true, true};
        word index_mask = ~word{0};
        word draw_buffer = GL_BACK;  ///< a window without a back buffer takes this as the front
        plane_set draw_planes = plane_set::color;
        bool compare = false;
    } color;

    struct depth_group {
        float clear = 1;
        word function = GL_LESS;
        bool write = true;
    } depth;

    struct stencil_group {
        word clear = 0;
        word function = GL_ALWAYS;
        int reference = 0;
        word compare_mask = ~word{0};
        word write_mask = ~word{0};
        word on_fail = GL_KEEP;
        word on_depth_fail = GL_KEEP;
        word on_pass = GL_KEEP;
    } stencil;

    struct fog_group {
        word mode = GL_EXP;
        float density = 1;
        float start = 0;
        float end = 1;
        float index = 0;
        rgba color{};
    } fog;

    struct line_group {
        float width = 1;
        int stipple_factor = 1;
        word stipple_pattern = 0xffff;
    } line;

    struct mask_group {
        enum class keeping { off, inside, outside };
        rectangle scissor = rectangle::sized(0, 0, ~word{0}, ~word{0});
        keeping second_keeps = keeping::off;
        rectangle second;
        int clip_id = -1;
    } masks;

    struct coverage_group {
        float value = 1;
        bool is_inverted = false;
    } coverage;

    struct read_group {
        word buffer = GL_BACK;
        plane_set planes = plane_set::color;
    } read;

    /// The occlusion query, which push_attrib does not save.
    struct query_group {
        word id = 0;          ///< 0 if none is active
        word generation = 0;  ///< counts begin_query
    } query;

    float point_size = 1;
    /// Stored inverted, so that the default draws every pixel. Bit i is column i.
    std::array<word, 32> stipple_gaps{};

    /// Whether coverage and depth are found for each sample, in place of the rules for smooth primitives.
    bool multisamples(const window_spec& window) const {
        return window.is_multisampled() && enabled.multisample && color.draw_planes <= plane_set::depth;
    }

    /// Returns whether the command is part of this state.
    bool apply(const command& next);
    void restore(const fragment_state& saved, word groups);

private:
    bool* switch_for(word capability);
    void set_fog(const command& next);
};

}  // namespace rastersim
