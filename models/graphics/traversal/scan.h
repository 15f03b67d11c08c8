#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "models/graphics/framebuffer/window.h"
#include "models/graphics/setup/span.h"

namespace rastersim {

/// The width of an aliased line or point.
inline int round_to_pixels(float size) {
    return std::max(1, static_cast<int>(std::ceil(size - 0.5F)));
}

/// The pixels of a primitive, as runs of any length inside `bounds`.
class scanner {
public:
    rectangle bounds;
    /// Triangles take only every `row_step`th row, counted from `row_phase`, which is not below any of them.
    int row_step = 1;
    int row_phase = 0;

    const span* begin() const { return runs_.data(); }
    const span* end() const { return runs_.data() + count_; }

    /// A pixel belongs to the triangle that holds its centre; on an edge, to the one at its right or above
    /// it.
    void triangle(const primitive& shape);

    struct stipple {
        word pattern = 0xffff;
        int factor = 1;
        word position = 0;
    };
    /// OpenGL's diamond-exit rule.
    void line(const primitive& shape, int width, stipple& dashes);
    void point(const primitive& shape, int size);
    /// The pixels whose centres lie in a square of that size.
    void sprite(const primitive& shape, float size);

    /// The pixels that have any coverage.
    void smooth_triangle(const primitive& shape);
    void smooth_line(const primitive& shape, float width, stipple& dashes);
    void smooth_point(const primitive& shape, float size);

private:
    [[gnu::always_inline]] void add(int left, int right, int y) {
        left = std::max(left, bounds.left);
        right = std::min(right, bounds.right);
        if (left >= right || y < bounds.bottom || y >= bounds.top) [[unlikely]]
            return;
        if (count_ == runs_.size()) [[unlikely]]
            runs_.resize(2 * count_ + 1);
        runs_[count_++] = {left, y, right - left};
    }

    std::vector<span> runs_;
    std::size_t count_ = 0;
};

/// An anti-aliased line reaches half a pixel past each end. This stretches its attributes that far, so that
/// no pixel takes a depth or colour from beyond the vertices.
void spread_over_ends(primitive& line);

/// The share of each pixel that an anti-aliased triangle, or a point or line of that size, covers.
void coverage(const primitive& shape, float size, const span& pixels, float* shares);

}  // namespace rastersim
