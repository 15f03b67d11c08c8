#include <numbers>

#include "models/binning/list_format.h"
#include "models/protocol/packets.h"
#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

const std::string tiled = " raster.architecture=tiled ";
const std::string deferred = " raster.architecture=deferred ";
const std::string overdraw_8 = "triangles,area=2000,overdraw=8,order=random,texture,window=512x512,clear";

double get_drawing_bytes(const measured& run) {
    double bytes = 0;
    for (const char* client : {"color_memory.color", "color_memory.list", "depth_memory.depth"}) {
        if (run.counters.contains(std::string(client) + ".bytes_read")) bytes += run.bytes(client);
    }
    return bytes;
}

TEST(deferred_shading, shades_each_covered_pixel_once) {
    const measured layers("fill,count=8,order=back_to_front,texture,window=256x256,clear", deferred);
    EXPECT_EQ(layers["raster.fragments"], 8 * 256 * 256);
    EXPECT_EQ(layers["raster.fragments_shaded"], 256 * 256);
    const measured triangles(overdraw_8, deferred);
    EXPECT_THAT(triangles["raster.fragments_shaded"] / (512 * 512),
                testing::AllOf(testing::Gt(0.9), testing::Le(1.0)));
    EXPECT_GT(measured(overdraw_8, tiled)["raster.fragments_shaded"], 7 * 512 * 512);
}

TEST(deferred_shading, shades_every_blended_or_alpha_tested_fragment) {
    for (const std::string option : {"blend", "alpha_test", "stencil"}) {
        const measured run("fill,count=8,order=back_to_front,window=64x64,clear," + option, deferred);
        EXPECT_EQ(run["raster.fragments_shaded"], 8 * 64 * 64) << option;
    }
}

TEST(tiling, moves_under_a_quarter_of_the_bytes_at_overdraw_8_and_no_depth) {
    const measured run(overdraw_8, tiled);
    EXPECT_LT(get_drawing_bytes(run), get_drawing_bytes(measured(overdraw_8, "")) / 4);
    EXPECT_EQ(run.bytes("depth_memory.depth"), 0);
    EXPECT_EQ(run["raster.color_tile_loads"], 0);
    EXPECT_EQ(run["raster.color_tile_stores"], 16 * 16);
}

TEST(tiling, loses_at_the_triangle_count_of_the_closed_form) {
    constexpr double area = 4, tile = 32, pixel_count = 256 * 256, color_bytes = 4, depth_bytes = 4;
    // A convex shape touches 1 + (2 perimeter / pi) / tile + area / tile^2 tiles on average.
    const double perimeter = (2 + std::numbers::sqrt2) * std::sqrt(2 * area);
    const double tile_count = 1 + 2 * perimeter / std::numbers::pi / tile + area / (tile * tile);
    // A flat triangle's record ends with the constant term of its alpha.
    const double record_bytes =
        sizeof(record_header) + offsetof(primitive, color) + 3 * sizeof(plane) + sizeof(float);
    const double entry_bytes = 1.0 * sizeof(list_block) / list_block::capacity;
    const double list_bytes = record_bytes + tile_count * (record_bytes + 2 * entry_bytes);
    // Both write every pixel's colour once per frame. Only the immediate design clears depth in memory.
    const double break_even =
        pixel_count * depth_bytes / (list_bytes - area * (color_bytes + 2 * depth_bytes));

    const auto get_saved_bytes = [&](double count) {
        const std::string scene =
            std::format("triangles,area={},z,window=256x256,clear,count={:.0f}", area, count);
        const std::string planes = " planes.depth_bits=32 ";
        return get_drawing_bytes(measured(scene, planes)) -
               get_drawing_bytes(measured(scene, planes + tiled));
    };
    EXPECT_GT(get_saved_bytes(0.9 * break_even), 0);
    EXPECT_LT(get_saved_bytes(1.1 * break_even), 0);
}

TEST(tiling, a_full_list_buffer_forces_partial_renders_that_cost_time_and_depth_traffic) {
    const std::string scene = "triangles,z,count=3000,window=256x256,clear";
    const measured one_pass(scene, fast_front + tiled);
    const measured partial(scene, fast_front + tiled + "tiling.list_buffer_kib=32");
    EXPECT_EQ(one_pass["binner.overflows"], 0);
    EXPECT_GT(partial["binner.overflows"], 5);
    EXPECT_GT(partial["raster.depth_tile_loads"], 5 * 32);
    EXPECT_GT(partial.seconds(), 1.2 * one_pass.seconds());
}

TEST(tiling, each_overlap_shortens_the_run) {
    const std::string scene = "triangles,z,count=3000,window=256x256,clear,frames=4";
    const double seconds = measured(scene, tiled).seconds();
    EXPECT_GT(measured(scene, tiled + "tiling.overlap_binning=false").seconds(), 1.1 * seconds);
    EXPECT_GT(measured(scene, fast_front + tiled + "tiling.overlap_store=false").seconds(),
              1.02 * measured(scene, fast_front + tiled).seconds());
}

TEST(tiling, a_slow_binner_is_the_bottleneck) {
    EXPECT_EQ(measured("triangles,count=2000,window=128x128", tiled + "tiling.primitive_clocks=2000").limit(),
              "binner");
}

TEST(tiling, hardware_that_never_stores_depth_moves_none_between_frames) {
    const std::string scene = "triangles,z,count=500,window=128x128,no_clear,frames=3";
    EXPECT_GT(measured(scene, tiled)["raster.depth_tile_stores"], 0);
    EXPECT_EQ(measured(scene, tiled + "tiling.reloads_depth=false").bytes("depth_memory.depth"), 0);
}

TEST(setup_stage, overlaps_the_previous_triangle) {
    const std::string design = fast_front + fast_memories + "raster.step_clocks=1 raster.span_clocks=0 ";
    const auto get_clocks = [&](int area, const std::string& overrides) {
        const measured run(std::format("triangles,area={},count=2000,no_clear", area),
                           design + "raster.setup_clocks=60 " + overrides);
        return std::pair(run.seconds() * 50e6 / 2000, run.limit());
    };
    EXPECT_THAT(get_clocks(25, ""), testing::Pair(within(2, 85), "raster"));
    EXPECT_THAT(get_clocks(25, "raster.setup_queue_entries=1"), testing::Pair(within(2, 60), "setup"));
    EXPECT_THAT(get_clocks(200, "raster.setup_queue_entries=1"), testing::Pair(within(2, 200), "raster"));
}

TEST(block_traversal, counts_idle_lanes_and_rejects_coarse_blocks) {
    const std::string design = fast_front + fast_memories +
                               "raster.traversal=block raster.block_width_pixels=4 "
                               "raster.block_height_pixels=4 raster.pixels_per_clock=16";
    const auto get_utilization = [](const measured& run) {
        return run["raster.covered_lanes"] / run["raster.lanes"];
    };
    const measured small("triangles,area=8,count=500", design);
    const measured large("triangles,area=20000,count=20", design);
    EXPECT_EQ(small["raster.lanes"], 16 * small["raster.blocks"]);
    EXPECT_EQ(small["raster.covered_lanes"], small["raster.fragments"]);
    EXPECT_LT(get_utilization(small), 0.3);
    EXPECT_GT(get_utilization(large), 0.85);
    EXPECT_GT(large["raster.coarse_rejects"], large["raster.coarse_tests"] / 5);
}

}  // namespace
}  // namespace rastersim::choices
