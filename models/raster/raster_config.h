#pragma once

#include <bit>
#include <cmath>

#include "models/core/parameter.h"
#include "models/core/units.h"
#include "models/graphics/framebuffer/raster_split.h"

namespace rastersim {

constexpr int max_burst_pixels = 256;

/// The defaults are the XZ's.
struct raster_config : parameter_group {
    raster_config() : parameter_group("raster") {}

    enum class back_end { immediate, tiled, deferred };
    enum class splitting { scan_line, tile, block };
    enum class traversal_order { scan_line, zigzag, block };

    choice<back_end> architecture{this, "architecture", back_end::immediate, "immediate tiled deferred",
                                  "Draws each primitive as it comes, or tile by tile on chip; `deferred` "
                                  "also shades only the opaque fragments that stay visible"};
    parameter<double> clock_mhz{this, "clock_mhz", 50, between(1, 5000), "Iterator clock"};
    parameter<int> engines{this, "engines", 1, between(1, 64),
                           "Raster engines, each with its own share of the screen"};
    choice<splitting> split{this, "split", splitting::scan_line, "scan_line tile block",
                            "How several engines share the screen: rows, squares in diagonals, or squares "
                            "interleaved in both directions, whose engines get only their own primitives"};
    parameter<int> tile_pixels{this, "tile_pixels", 32, power_of_two(4, 1024),
                               "Side of a square, for a split by tile or block"};
    parameter<int> queue_entries{this, "queue_entries", 16, between(1, 4096),
                                 "Primitives and commands that can wait for an engine"};

    choice<traversal_order> traversal{this, "traversal", traversal_order::scan_line, "scan_line zigzag block",
                                      "How a triangle's pixels are found"};
    parameter<int> block_width{this, "block_width_pixels", 2, power_of_two(1, 64),
                               "Width of the blocks of a traversal by block"};
    parameter<int> block_height{this, "block_height_pixels", 2, power_of_two(1, 64), "Their height"};
    parameter<int> coarse_block{this, "coarse_block_pixels", 32, power_of_two(2, 1024),
                                "Side of the squares that a traversal by block can reject in one step"};
    parameter<int> pixels_per_clock{this, "pixels_per_clock", 1, between(1, 64),
                                    "Pixels of a span or block iterated at once"};
    parameter<int> max_shaded_pixels_per_clock{this, "max_shaded_pixels_per_clock", 64, between(1, 64),
                                               "A limit on that for Gouraud-shaded or textured triangles"};
    parameter<int> max_blended_pixels_per_clock{this, "max_blended_pixels_per_clock", 64, between(1, 64),
                                                "A limit on that while the stored colour is needed"};
    parameter<int> samples_per_clock{
        this, "samples_per_clock", 4, power_of_two(1, 4),
        "Samples of a multisampled pixel that are tested, merged, cleared or resolved at once"};
    parameter<double> step_clocks{
        this, "step_clocks", 1.25, between(1, 100),
        "Mean clocks for a step of the iterator; above 1 it pauses, as for a change of bank"};
    parameter<int> clear_pixels_per_clock{this, "clear_pixels_per_clock", 4, between(1, 256),
                                          "Pixels cleared at once"};
    parameter<int> setup_queue_entries{
        this, "setup_queue_entries", 0, between(0, 4096),
        "Primitives between a set-up stage and the iterator; with 0, set-up does not overlap drawing"};
    parameter<int> setup_clocks{this, "setup_clocks", 12, between(0, 10000), "To set up a triangle"};
    parameter<int> gouraud_setup_clocks{this, "gouraud_setup_clocks", 0, between(0, 10000),
                                        "Added to the set-up of a primitive whose corners differ in colour"};
    parameter<bool> subpixel_correction{
        this, "subpixel_correction", true,
        "Whether set-up spends time on sub-pixel correction; the picture is always corrected"};
    parameter<int> subpixel_clocks{this, "subpixel_clocks", 0, between(0, 10000),
                                   "Added to a triangle's set-up by sub-pixel correction"};
    parameter<int> line_setup_clocks{this, "line_setup_clocks", 6, between(0, 10000),
                                     "To set up a line or a point"};
    parameter<int> start_clocks{this, "start_clocks", 0, between(0, 10000),
                                "To load a set-up primitive into the iterator, which nothing overlaps"};
    parameter<double> span_clocks{this, "span_clocks", 2, between(0, 1000),
                                  "To step to the next row of a triangle or a wide point"};
    parameter<double> read_stall_clocks{this, "read_stall_clocks", 0, between(0, 1000),
                                        "Stops the pipeline before a span reads colour or depth from memory, "
                                        "and again after the data arrive"};
    parameter<int> min_stages{this, "least_stages", 25, between(0, 1000),
                              "Pipeline depth with every feature off; a change of state drains it"};
    parameter<int> feature_stages{this, "feature_stages", 15, between(0, 1000),
                                  "Further stages with every feature on"};

    parameter<int> burst_pixels{this, "burst_pixels", 64, power_of_two(1, 64),
                                "The most pixels of a span in one memory access"};
    parameter<int> clear_burst_pixels{this, "clear_burst_pixels", max_burst_pixels,
                                      power_of_two(16, max_burst_pixels),
                                      "The same for clears, read-back and tile transfers"};
    parameter<int> requests_in_flight{
        this, "requests_in_flight", 4, between(1, 64),
        "Spans between their reads and their writes, and open requests on each port"};

    parameter<bool> overlap_primitives{this, "overlap_primitives", true,
                                       "Whether reads may pass the last primitive's writes, which hides "
                                       "latency but changes page more often"};

    parameter<bool> early_z{this, "early_z", false,
                            "Tests depth before fetching texels, unless the alpha test is on"};
    parameter<bool> hierarchical_z{
        this, "hierarchical_z", false,
        "Keeps each 16-pixel segment's farthest depth on chip, and rejects hidden segments in a clock"};
    parameter<bool> fast_clear{this, "fast_clear", false, "Clears depth by marking segments on chip"};
    parameter<bool> depth_compression{
        this, "depth_compression", false,
        "Stores a segment that lies on a plane as a start, a slope and residuals"};

    bool is_tiled() const { return architecture != back_end::immediate; }
    bool routes_primitives() const { return split == splitting::block && engines > 1 && !is_tiled(); }
    bool keeps_segments() const { return !is_tiled() && (hierarchical_z || fast_clear || depth_compression); }
    /// How many times a pixel with that many samples passes through the engine's sample units.
    int count_sample_passes(int sample_count) const {
        return divide_up(sample_count, samples_per_clock.get());
    }
    ps step_time() const { return get_period(clock_mhz / step_clocks); }
    ps get_time(double clocks) const {
        return std::llround(clocks * static_cast<double>(get_period(clock_mhz)));
    }
    raster_split screen_split() const;
    void check() const;
    void find_inactive(inactive_parameters& inactive) const override;
};

}  // namespace rastersim
