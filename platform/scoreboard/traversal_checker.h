#pragma once

#include <deque>
#include <vector>

#include "models/graphics/traversal/scan.h"
#include "platform/scoreboard/scoreboard.h"

namespace rastersim {

/// Compares a traversal's spans with the built-in scanner's, as sets of pixels. Like the raster engine, it
/// ignores those outside the bounds and on other engines' rows.
class traversal_checker {
public:
    void add_triangle(const command& request);
    /// Takes `spans` or `traversal_end`. `where` has the stage and the frame.
    std::optional<scoreboard_mismatch> check_output(const command& output,
                                                    scoreboard_mismatch::location where);

private:
    /// From `x` on, the stage has listed the pixels of row `y` this much more often than expected.
    struct coverage_step {
        int y;
        int x;
        int change;

        auto operator<=>(const coverage_step&) const = default;
    };

    void add_span(const span& pixels, int weight);
    std::optional<scoreboard_mismatch> compare_coverage(scoreboard_mismatch::location where);

    std::deque<traversal_request> triangles_;
    std::uint64_t finished_count_ = 0;
    std::vector<coverage_step> steps_;
    scanner reference_;
};

}  // namespace rastersim
