#pragma once

#include <span>
#include <vector>

#include "models/graphics/traversal/sample_pattern.h"
#include "models/graphics/traversal/scan.h"

namespace rastersim {

/// The samples inside a primitive, by OpenGL's rules for multisampling.
class sample_scanner {
public:
    /// The scans that follow take the bounds and the rows of `region`.
    void prepare(const scanner& region, int sample_count);

    /// A sample on an edge follows the rule for a pixel's centre.
    void scan_triangle(const primitive& shape);
    /// A rectangle of that width.
    void scan_line(const primitive& shape, float width, scanner::stipple& stipple);
    /// A disc of that diameter, or a square for a sprite.
    void scan_point(const primitive& shape, float size);

    /// For each row of the last scan, in rising order: from the first pixel with a sample to the last.
    std::span<const span> get_runs() const { return runs_; }
    /// `pixels` are part of a run.
    sample_masks get_masks(const span& pixels) const;

private:
    struct interval {
        int left = 0;
        int right = 0;

        void include(int from, int to);
    };

    void begin_scan(const primitive& shape, int corner_count, int margin);
    void add_triangle(primitive shape);
    void add_scanned(int sample);
    void add_disc(const primitive& shape, float size, int sample);
    void list_runs();
    pixel_mask get_stipple_mask(const span& pixels, int sample) const;

    scanner scanner_;
    int sample_count_ = 1;
    rectangle area_;  ///< contains the last scan
    std::vector<std::array<interval, max_samples>> rows_;
    std::vector<span> runs_;

    // Of a line.
    scanner::stipple stipple_;
    std::array<int, 2> start_{};
    std::array<double, 2> direction_{};
};

}  // namespace rastersim
