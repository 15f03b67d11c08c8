#include "models/graphics/traversal/block_walker.h"

#include <bit>

#include "models/graphics/traversal/edge_functions.h"

namespace rastersim {

block_walker::block_walker(int width, int height, int coarse_size)
    : width_log2_(std::countr_zero<unsigned>(width)),
      height_log2_(std::countr_zero<unsigned>(height)),
      coarse_size_(std::max({coarse_size, width, height})) {}

word block_walker::count_blocks(const rectangle& area) const {
    return (((area.right - 1) >> width_log2_) - (area.left >> width_log2_) + 1) *
           (((area.top - 1) >> height_log2_) - (area.bottom >> height_log2_) + 1);
}

/// A triangle is convex, so a run that is apart from those before it in its block row never returns to them.
word block_walker::count_covered_blocks(std::span<const span> runs) const {
    word count = 0;
    int row = -1;
    int first = 0;
    int end = 0;
    for (const span& run : runs) {
        const int run_first = run.x >> width_log2_;
        const int run_end = ((run.x + run.count - 1) >> width_log2_) + 1;
        const int run_row = run.y >> height_log2_;
        if (std::exchange(row, run_row) != run_row || run_first > end || run_end < first) {
            count += end - first;
            first = end = run_first;
        }
        first = std::min(first, run_first);
        end = std::max(end, run_end);
    }
    return count + (end - first);
}

block_walker::result block_walker::walk(const primitive& triangle, const rectangle& bounds,
                                        std::span<const span> runs, int margin) {
    const rectangle box = get_bounding_box(triangle) & bounds;
    if (box.empty()) return {};
    result counts{.runs = runs, .covered_blocks = count_covered_blocks(runs)};
    const edge_functions edges(triangle);
    const int first_x = box.left & -coarse_size_;
    const bool is_one_column = box.right <= first_x + coarse_size_;
    word tested_blocks = 0;
    ordered_.clear();
    for (int y = box.bottom & -coarse_size_; y < box.top; y += coarse_size_) {
        const std::span band(runs.begin(), std::ranges::lower_bound(runs, y + coarse_size_, {}, &span::y));
        runs = runs.subspan(band.size());
        for (int x = first_x; x < box.right; x += coarse_size_) {
            const rectangle area = rectangle{x, y, x + coarse_size_, y + coarse_size_} & box;
            ++counts.coarse_tests;
            if (edges.excludes(area.grow(margin))) {
                ++counts.coarse_rejects;
                continue;
            }
            tested_blocks += count_blocks(area);
            for (const span& run : is_one_column ? std::span<const span>() : band) {
                const int left = std::max(run.x, area.left);
                const int right = std::min(run.x + run.count, area.right);
                if (left < right) ordered_.push_back({left, run.y, right - left});
            }
        }
    }
    if (!is_one_column) counts.runs = ordered_;
    counts.empty_blocks = tested_blocks - std::min(tested_blocks, counts.covered_blocks);
    return counts;
}

}  // namespace rastersim
