#pragma once

#include <vector>

#include "models/graphics/framebuffer/window.h"
#include "models/graphics/image/color.h"

namespace rastersim {

/// One window's accumulation buffer: 16 signed bits a channel, for values from -1 to 1. Areas lie inside the
/// window, and colours are 8-bit RGBA, bottom row first.
class accumulation_buffer {
public:
    accumulation_buffer() = default;
    accumulation_buffer(int width, int height) : width_(width), height_(height) {}

    rectangle bounds() const { return {0, 0, width_, height_}; }

    /// Each value becomes value * keep + bias.
    void scale(const rectangle& area, float keep, const rgba& bias);
    /// Each value becomes value * keep + colour * weight.
    void accumulate(const rectangle& area, float keep, const word* colors, float weight);
    void read(const rectangle& area, float weight, word* colors);

private:
    template <class Change>
    void for_each_row(const rectangle& area, Change change);

    int width_ = 0;
    int height_ = 0;
    std::vector<std::int16_t> values_;  ///< empty until first used
};

}  // namespace rastersim
