#pragma once

#include <span>
#include <vector>

#include "models/graphics/framebuffer/window.h"
#include "models/protocol/packets.h"

namespace rastersim {

/// Visits a triangle in square coarse blocks, and within those in small blocks. All sizes are powers of two.
class block_walker {
public:
    struct result {
        std::span<const span> runs;  ///< cut to the coarse blocks, in the order of the visit
        word coarse_tests = 0;
        word coarse_rejects = 0;
        word empty_blocks = 0;  ///< tested, with no pixel inside
        word covered_blocks = 0;
    };

    block_walker(int width, int height, int coarse_size);
    /// `runs` are the triangle's pixels inside `bounds`, in rising rows. Their centres are at most `margin`
    /// pixels outside it.
    result walk(const primitive& triangle, const rectangle& bounds, std::span<const span> runs,
                int margin = 0);

private:
    word count_blocks(const rectangle& area) const;
    word count_covered_blocks(std::span<const span> runs) const;

    int width_log2_;
    int height_log2_;
    int coarse_size_;
    std::vector<span> ordered_;
};

}  // namespace rastersim
