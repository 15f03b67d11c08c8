#pragma once

#include <algorithm>
#include <vector>

#include "models/graphics/framebuffer/layout.h"
#include "models/graphics/framebuffer/raster_split.h"

namespace rastersim {

/// The reads that fetch columns `x` to `end` of a row. Most rows need the same as the row before.
class scan_reads {
public:
    /// Pixels that follow each other in one memory.
    struct read {
        const surface* planes;
        int x;
        word bytes;
        byte* pixels;
    };

    explicit scan_reads(raster_split split) : split_(split) {}

    bool are_for(int x, int end) const { return x == x_ && end == end_; }
    void start(int x, int end) {
        x_ = x;
        end_ = end;
        reads_.clear();
        id_runs = video_pixels = 0;
    }
    void forget() { start(0, 0); }
    /// `line` takes the whole row.
    void add(const surface& planes, int x, int end, byte* line) {
        for (int count = 0; x < end; x += count) {
            count = std::min({end - x, planes.run_from(x), split_.run_from(x)});
            reads_.push_back(
                {&planes, x, count * planes.pixel_bytes, line + std::size_t{planes.pixel_bytes} * x});
        }
    }
    const read* begin() const { return reads_.data(); }
    const read* end() const { return reads_.data() + reads_.size(); }

    int id_runs = 0;
    int video_pixels = 0;

private:
    raster_split split_;
    int x_ = 0;
    int end_ = 0;
    std::vector<read> reads_;
};

}  // namespace rastersim
