#pragma once

#include <vector>

#include "models/graphics/convert/image_codec.h"
#include "models/protocol/command.h"

namespace rastersim {

/// OpenGL's scales, biases and maps. Each works on a row in place.
class pixel_transfer {
public:
    /// Takes pixel_transfer, pixel_map and pixel_lookup.
    void apply(const command& next);
    /// Takes back everything but the maps, which the attribute stack does not hold.
    void restore(const pixel_transfer& saved) { modes_ = saved.modes_; }

    bool changes_colors() const;
    /// `format` is GL_COLOR_INDEX, GL_STENCIL_INDEX or GL_DEPTH_COMPONENT.
    bool changes_values(word format) const;
    void transfer_colors(rgba* colors, int count) const;
    void transfer_depths(double* depths, int count) const;
    /// `format` is GL_COLOR_INDEX or GL_STENCIL_INDEX.
    void transfer_indices(word format, double* indices, int count) const;
    void look_up_colors(const double* indices, int count, rgba* colors) const;

private:
    struct modes {
        rgba scale{1, 1, 1, 1};
        rgba bias{};
        float depth_scale = 1;
        float depth_bias = 0;
        double index_factor = 1;
        double index_offset = 0;
        bool map_color = false;
        bool map_stencil = false;
    };
    void set_mode(word name, float value);
    const std::vector<float>& map(word name) const { return maps_[name - GL_PIXEL_MAP_I_TO_I]; }
    float entry(word map_name, double index) const;
    double shifted(double index) const { return index * modes_.index_factor + modes_.index_offset; }

    modes modes_;
    /// An empty map stands for one entry of 0.
    std::array<std::vector<float>, 10> maps_;
};

/// Unpacks and transfers the rows of an image of colours or colour indices, giving 8-bit RGBA.
class color_unpacker {
public:
    void start(const image_format& format, const pixel_transfer& transfer, int width);
    /// The result lasts until the next call, and may be `row` itself. A row of 8-bit RGBA must be aligned.
    const word* operator()(const void* row);

private:
    enum class method { unchanged, color_table, index_table, exact };

    image_codec codec_;
    pixel_transfer transfer_;  ///< for the exact method
    method method_ = method::unchanged;
    std::array<word, 256> table_{};  ///< what the transfer makes of each 8-bit value
    std::vector<word> colors_;
    std::vector<rgba> exact_;
    std::vector<double> indices_;
};

}  // namespace rastersim
