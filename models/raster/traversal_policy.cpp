#include "models/raster/traversal_policy.h"

#include "models/graphics/traversal/block_walker.h"
#include "models/graphics/traversal/zigzag.h"

namespace rastersim {
namespace {

std::uint64_t count_pixels(std::span<const span> runs) {
    std::uint64_t count = 0;
    for (const span& run : runs) count += run.count;
    return count;
}

/// Counts the lanes of every step, whether or not they hold a fragment.
class counting_traversal : public traversal_policy {
protected:
    explicit counting_traversal(raster_datapath& path) : path_(path) {}

    void count_lanes(std::uint64_t lanes, std::uint64_t covered) {
        lanes_ += lanes;
        covered_lanes_ += covered;
    }

    raster_datapath& path_;

private:
    counter lanes_{&path_.owner, "lanes",
                   "Samples that the traversal of triangles produced or tested singly"};
    counter covered_lanes_{&path_.owner, "covered_lanes", "Those of them that were inside the triangle"};
};

class zigzag_traversal : public counting_traversal {
public:
    explicit zigzag_traversal(raster_datapath& path) : counting_traversal(path) {}

    std::span<const span> visit(const primitive& triangle, const rectangle& bounds,
                                std::span<const span> runs, span_timing& timing) override {
        const std::uint64_t covered = count_pixels(runs);
        const std::uint64_t steps = std::max(count_zigzag_steps(triangle, bounds), covered);
        count_lanes(steps, covered);
        path_.spend(path_.traversal_time, (steps - covered) * timing.step_time);
        timing.row_time = 0;
        return runs;
    }
};

class block_traversal : public counting_traversal {
public:
    explicit block_traversal(raster_datapath& path)
        : counting_traversal(path),
          walker_(path.config.block_width, path.config.block_height, path.config.coarse_block),
          block_pixels_(path.config.block_width * path.config.block_height) {}

    std::span<const span> visit(const primitive& triangle, const rectangle& bounds,
                                std::span<const span> runs, span_timing& timing) override {
        const block_walker::result walked =
            walker_.walk(triangle, bounds, runs, path_.window.spec.is_multisampled());
        const std::uint64_t covered = count_pixels(runs);
        coarse_tests_ += walked.coarse_tests;
        coarse_rejects_ += walked.coarse_rejects;
        empty_blocks_ += walked.empty_blocks;
        blocks_ += walked.covered_blocks;
        count_lanes(std::uint64_t{walked.covered_blocks} * block_pixels_, covered);

        // Memory is accessed by spans, which share the blocks' time by their pixels.
        const ps block_time =
            walked.covered_blocks * divide_up(block_pixels_, timing.get_pixels_per_step()) * timing.step_time;
        const ps pixel_time = block_time / std::max<std::uint64_t>(covered, 1);
        path_.spend(path_.traversal_time, (walked.coarse_tests + walked.empty_blocks) * timing.step_time +
                                              (block_time - pixel_time * covered));
        timing = span_timing(pixel_time, 1);
        return walked.runs;
    }

private:
    block_walker walker_;
    word block_pixels_;
    counter blocks_{&path_.owner, "blocks", "Blocks with at least one pixel inside a triangle"};
    counter empty_blocks_{&path_.owner, "empty_blocks", "Blocks that were tested and had none"};
    counter coarse_tests_{&path_.owner, "coarse_tests", "Coarse blocks tested against a triangle's edges"};
    counter coarse_rejects_{&path_.owner, "coarse_rejects", "Those that lay outside an edge"};
};

}  // namespace

std::unique_ptr<traversal_policy> make_traversal_policy(raster_datapath& path) {
    switch (path.config.traversal) {
        case raster_config::traversal_order::zigzag: return std::make_unique<zigzag_traversal>(path);
        case raster_config::traversal_order::block: return std::make_unique<block_traversal>(path);
        default: return nullptr;
    }
}

}  // namespace rastersim
