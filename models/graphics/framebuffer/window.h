#pragma once

#include <array>

#include "models/graphics/framebuffer/planes_config.h"
#include "models/protocol/command.h"

namespace rastersim {

/// A rectangle of pixels; `right` and `top` are one past its end.
struct rectangle {
    int left = 0;
    int bottom = 0;
    int right = 0;
    int top = 0;

    /// Any operands give a rectangle whose corners are safe to add and subtract.
    static rectangle sized(int x, int y, word width, word height);
    rectangle operator&(const rectangle& other) const;
    /// The smallest rectangle that contains both.
    rectangle operator|(const rectangle& other) const;
    rectangle grow(int margin) const {
        return {left - margin, bottom - margin, right + margin, top + margin};
    }
    bool operator==(const rectangle&) const = default;
    int width() const { return right - left; }
    int height() const { return top - bottom; }
    bool empty() const { return right <= left || top <= bottom; }
};

/// The operands of a `window` command. Window coordinates run up from the bottom left, as in OpenGL; the
/// frame buffer's rows run down from the top left.
struct window_spec {
    int width = 0;
    int height = 0;
    bool double_buffered = false;
    bool indexed = false;
    bool stereo = false;  ///< the two colour buffers are the two eyes
    bool has_depth = true;
    int stencil_bits = 0;
    word id = 0;
    int x = 0;
    int y = 0;
    int sample_count = 1;

    static constexpr word max_windows = 4096;

    window_spec() = default;
    explicit window_spec(const command& window);
    /// All but `samples`, which scan-out does not need.
    std::array<word, 10> get_operands() const;
    void write_to(command_sink& sink) const;
    /// Throws input_error if the machine cannot hold the window.
    void check(const planes_config& planes) const;

    bool is_multisampled() const { return feature(sample_count > 1); }
    rectangle bounds() const { return {0, 0, width, height}; }
    int get_row(int window_y) const { return y + height - 1 - window_y; }
};

}  // namespace rastersim
