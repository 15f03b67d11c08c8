#pragma once

#include <cstdlib>
#include <memory>

#include "models/core/run_record.h"
#include "models/graphics/framebuffer/window.h"

namespace rastersim {

/// Counts fragments and bytes over the frame buffer. A span adds a step at each end; the sums come at the
/// report.
class heat_grid {
public:
    explicit heat_grid(const planes_config& planes);

    /// The maps reach as far as the windows do.
    void cover(const window_spec& window);
    /// The step before a pixel.
    std::uint64_t* step_at(int x, int row) {
        return steps_.get() + (static_cast<word>(row) / cell_pixels) * stride_ + x;
    }
    static std::uint64_t get_step(word fragments_per_pixel, std::int64_t bytes_per_pixel) {
        return static_cast<std::uint64_t>(bytes_per_pixel) << 32 | fragments_per_pixel;
    }
    static void add(std::uint64_t* first, int count, std::uint64_t step) {
        first[0] += step;
        first[count] -= step;
    }
    void add(int x, int row, int count, word fragments_per_pixel, std::int64_t bytes_per_pixel) {
        add(step_at(x, row), count, get_step(fragments_per_pixel, bytes_per_pixel));
    }
    void clear();
    void report(run_record& record) const;

private:
    static constexpr word cell_pixels = 8;

    std::size_t stride_;
    std::unique_ptr<std::uint64_t, decltype(&std::free)> steps_;
    word width_ = 0;
    word height_ = 0;
};

}  // namespace rastersim
