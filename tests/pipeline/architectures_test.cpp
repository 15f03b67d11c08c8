#include <gtest/gtest.h>

#include <filesystem>
#include <format>

#include "tests/pipeline/board.h"
#include "tests/pipeline/random_design.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using override_list = std::vector<std::string>;

const std::vector<override_list> back_ends{
    {"raster.architecture=tiled"},
    {"raster.architecture=deferred", "raster.traversal=zigzag", "tiling.width_pixels=50",
     "tiling.height_pixels=21"},
    {"raster.architecture=tiled", "tiling.width_pixels=8192", "tiling.height_pixels=48",
     "tiling.location=host", "geometry.location=host", "tiling.broadcast_state=true",
     "tiling.color_transfers=always"},
    {"raster.architecture=deferred", "raster.traversal=block", "tiling.list_buffer_kib=64",
     "raster.engines=4", "raster.split=block"}};

std::string get_checksums(const std::string& trace, const override_list& overrides) {
    return testing_support::forked(
        [&] { return run_board({.trace = trace, .overrides = overrides, .checked = false}).images(); });
}

TEST(architectures, draw_every_example_trace_identically) {
    for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/traces")) {
        if (file.path().extension() != ".cmds") continue;
        const std::string trace = std::format("include \"{}\"", file.path().string());
        const std::string expected = get_checksums(trace, {});
        for (const override_list& overrides : back_ends)
            EXPECT_EQ(expected, get_checksums(trace, overrides)) << file << testing::PrintToString(overrides);
    }
}

TEST(architectures, draw_random_scenes_identically) {
    for (unsigned seed = 2000; seed < 2060; ++seed) {
        override_list overrides = random_timing(seed);
        overrides.emplace_back("tiling.location=card");
        std::ranges::copy(back_ends[seed % back_ends.size()], std::back_inserter(overrides));
        EXPECT_EQ(get_checksums(random_scene(seed), {"display.mode=640x480_60"}),
                  get_checksums(random_scene(seed), overrides))
            << "seed " << seed;
    }
}

TEST(architectures, draw_multisampled_scenes_identically) {
    for (unsigned seed = 3000; seed < 3040; ++seed) {
        const std::string scene = random_scene(seed, seed % 3 == 0 ? 2 : 4);
        EXPECT_EQ(get_checksums(scene, {"display.mode=640x480_60"}),
                  get_checksums(scene, random_timing(seed)))
            << "seed " << seed;
    }
}

TEST(architectures, draw_identically_on_64_engines) {
    const std::string trace =
        "window 200 150\nenable depth_test\nclear color_buffer_bit depth_buffer_bit\n"
        "enable lighting\nenable light0\nsphere 0.9 12 9\nswap_buffers\n";
    for (const char* architecture : {"raster.architecture=immediate", "raster.architecture=tiled"}) {
        EXPECT_EQ(get_checksums(trace, {}),
                  get_checksums(trace, {architecture, "raster.engines=64", "raster.split=block",
                                        "raster.tile_pixels=8"}));
    }
}

TEST(architectures, keep_depth_that_the_next_frame_reads) {
    const std::string trace =
        "window 64 64\nenable depth_test\nclear color_buffer_bit depth_buffer_bit\n"
        "rect -0.5 -0.5 0.5 0.5\nswap_buffers\ncolor 1 0 0\ntranslate 0 0 0.5\nrect -1 -1 1 1\n"
        "swap_buffers\nread_pixels 0 0 64 64 depth_component float\n";
    for (const override_list& overrides : back_ends)
        EXPECT_EQ(get_checksums(trace, {}), get_checksums(trace, overrides));
}

}  // namespace
}  // namespace rastersim
