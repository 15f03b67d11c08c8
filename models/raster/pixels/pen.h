#pragma once

#include <cmath>
#include <vector>

#include "models/graphics/framebuffer/window.h"

namespace rastersim {

/// Dashes and gaps, repeated along a line.
class dash_pattern {
public:
    struct dash {
        double from;
        double to;
        bool on;
    };

    dash_pattern() = default;
    /// An odd number of lengths is used twice over.
    dash_pattern(const word* lengths, word count);

    /// The dash or gap that holds a place. It includes its start.
    dash at(double distance) const;

private:
    std::vector<double> ends_{4, 8};
};

/// The colours, pattern and line style of the 2D commands: X11's graphics context.
struct pen_state {
    enum class fill_style : word { solid, tiled, stippled, opaque_stippled };
    enum class cap_style : word { butt, round, projecting, not_last };
    enum class join_style : word { miter, round, bevel };
    enum class line_style : word { solid, on_off_dash, double_dash };

    word foreground = ~word{0};
    word background = 0xff000000;
    fill_style fill = fill_style::solid;
    rectangle pattern_area{0, 0, 1, 1};
    std::vector<word> pattern{~word{0}};
    word width = 0;
    cap_style cap = cap_style::butt;
    join_style join = join_style::miter;
    line_style line = line_style::solid;
    word dash_offset = 0;
    dash_pattern dashes;

    /// Takes pen, pen_pattern, pen_line and pen_dashes.
    void apply(const command& next);
};

/// Which of the pen's colours a pixel takes. A thin line steps over its gaps.
enum class ink : byte { none, gap, background, foreground };

/// The first pixel whose centre is not left of `x`, limited so that any operand is harmless.
inline int first_pixel_from(double x) {
    constexpr double farthest = 1 << 28;
    return static_cast<int>(std::ceil(x > -farthest ? std::min(x, farthest) - 0.5 : -farthest));
}

inline int modulo(int value, int period) {
    return (value % period + period) % period;
}

}  // namespace rastersim
