#pragma once

#include <optional>
#include <string_view>

#include "models/graphics/framebuffer/window.h"

namespace rastersim {

/// What a generator draws; generator_help() explains each member under its name.
struct recipe {
    enum class shape {
        points,
        lines,
        line_strip,
        triangles,
        tmesh,
        quads,
        quad_strip,
        polygons,
        grid,
        fill,
        clear
    };
    enum class ordering { back_to_front, front_to_back, random };

    /// From "KIND,OPTION,...". Throws input_error.
    recipe(std::string_view text, const planes_config& planes, std::optional<std::size_t> asked_frames);

    /// The window and all state.
    void set_up(command_sink& out) const;
    bool has_area() const { return kind > shape::line_strip; }

    shape kind;
    double area;
    double length;
    double width;
    word sides;
    word strip;
    word count;
    bool aligned;
    bool clipped;
    bool cull;
    bool perspective;
    ordering order;
    word seed;
    bool buffers;

    word lights;
    bool local;
    bool spot;
    bool two_side;
    bool gouraud;
    bool z;
    bool fog;
    bool blend;
    bool alpha_test;
    bool stencil;
    bool antialias;
    bool stipple;
    bool dither;
    std::optional<word> texture;
    word texture_size;
    word texel_bits;
    word layers;
    word compression;  ///< an S3TC format, or 0
    word anisotropy;
    double texel_scale;
    std::optional<word> transfer;

    window_spec window;
    std::size_t frames;
    bool clear_first;
    bool clear_later;
    word cleared_buffers;
};

}  // namespace rastersim
