#include <gtest/gtest.h>

#include <format>

#include "tests/pipeline/board.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using board_metric = std::function<double(const board_run&)>;

double get_metric(const board_setup& setup, const board_metric& measure) {
    return std::stod(testing_support::forked([&] { return std::format("{}", measure(run_board(setup))); }));
}

board_metric counted(const std::string& name) {
    return [name](const board_run& run) { return static_cast<double>(run.count(name)); };
}

double simulated_ms(const board_run& run) {
    return 1e3 * to_seconds(run.record.simulated);
}

/// Covers a square window `layers` times, and every depth test passes.
std::string layered_square(int side, int layers) {
    return std::format(
        "window {0} {0}\nenable depth_test\ndepth_func lequal\nrepeat {1}\nrect -1 -1 1 1\nend_repeat\n",
        side, layers);
}

TEST(memory_choice, one_shared_memory_takes_the_sum_of_what_separate_ones_overlap) {
    // A pixel is three words of 40 ns, two of depth and one of colour, and the display reads next to nothing.
    std::vector<std::string> overrides = {"display.mode=custom", "display.custom_width_pixels=8",
                                          "display.custom_pixel_clock_mhz=2"};
    for (const char* memory : {"color_memory", "depth_memory", "shared_memory"}) {
        for (const char* value : {"kind=sram", "width_bits=24", "banks=1", "page_cycle_ns=40"})
            overrides.push_back(std::format("{}.{}", memory, value));
    }
    const double word_ms = 640 * 640 * 40e-6;
    EXPECT_NEAR(get_metric({layered_square(640, 1), overrides}, simulated_ms) / word_ms, 2, 0.04);
    overrides.emplace_back("memory.organization=shared");
    EXPECT_NEAR(get_metric({layered_square(640, 1), overrides}, simulated_ms) / word_ms, 3, 0.06);
}

TEST(memory_choice, vram_spares_the_time_that_the_display_takes_from_dram) {
    const auto display_share = [](const board_run& run) {
        return 1.0 * run.count("color_memory.display.busy_ps") / run.record.simulated;
    };
    const std::string one_refresh = "window 8 8 double\n";
    EXPECT_NEAR(get_metric({one_refresh}, display_share), 60 * 1024 * 150e-9, 0.0001);
    EXPECT_NEAR(get_metric({one_refresh, {"color_memory.kind=dram"}}, display_share),
                60 * 1024 * (256 * 50e-9 + 100e-9), 0.005);
}

TEST(memory_choice, tiles_keep_a_vertical_line_in_one_page) {
    const std::string line = "window 9 512\nbegin lines\nvertex 0 -1\nvertex 0 1\nend\n";
    const std::vector<std::string> quiet = {"color_memory.refresh_interval_us=0", "color_memory.banks=1"};
    std::vector<std::string> tiled = quiet;
    tiled.emplace_back("planes.addresses=tiled");  // 32 by 16 pixels, which is one page
    EXPECT_EQ(get_metric({line, quiet}, counted("color_memory.color.page_misses")), 512);
    EXPECT_NEAR(get_metric({line, tiled}, counted("color_memory.color.page_misses")), 512.0 / 16, 2);
}

TEST(memory_choice, a_cache_that_holds_the_window_moves_each_pixel_once) {
    const std::string scene = layered_square(64, 10);
    const std::vector<std::string> cached = {"depth_cache.size_bytes=32768", "color_cache.size_bytes=32768",
                                             "depth_cache.ways=16",          "color_cache.ways=16",
                                             "depth_memory.width_bits=32",   "color_memory.width_bits=32"};
    for (const char* bytes : {"depth_memory.depth.bytes_read", "depth_memory.depth.bytes_written",
                              "color_memory.color.bytes_written"}) {
        EXPECT_EQ(get_metric({scene}, counted(bytes)), 10 * 64 * 64 * 3) << bytes;
        EXPECT_EQ(get_metric({scene, cached}, counted(bytes)), 64 * 64 * 3) << bytes;
    }
}

TEST(memory_choice, a_texture_cache_reads_a_repeated_texture_once) {
    const std::string scene =
        "window 128 128\ncopy_tex_image_2d texture_2d 0 rgba8 0 0 32 32 0\nenable texture_2d\n"
        "tex_parameter texture_2d texture_min_filter nearest\ntex_parameter texture_2d texture_mag_filter "
        "nearest\n"
        "begin quads\ntex_coord 0 0\nvertex -1 -1\ntex_coord 4 0\nvertex 1 -1\ntex_coord 4 4\nvertex 1 "
        "1\ntex_coord 0 4\nvertex -1 1\nend\n";
    const board_metric read = counted("texture_memory.bytes_read");
    const double texture_bytes = get_metric({scene}, counted("texture_memory.bytes_written"));
    EXPECT_GE(get_metric({scene, {"texture.buffer_tiles=0"}}, read), 16 * texture_bytes);
    EXPECT_EQ(get_metric({scene, {"texture.buffer_tiles=0", "texture_cache.size_bytes=8192"}}, read),
              texture_bytes);
}

TEST(memory_choice, a_third_buffer_frees_the_frame_rate_from_the_retrace) {
    // A clear of 20,480 pixels, at one a microsecond, just misses a retrace.
    const std::string scene =
        "window 256 80 double\nrepeat 20\nclear color_buffer_bit\nswap_buffers\nend_repeat\n";
    const std::vector<std::string> slow = {"planes.double_buffer=separate", "raster.clock_mhz=1",
                                           "raster.clear_pixels_per_clock=1"};
    const auto with = [&](const char* set) {
        std::vector<std::string> overrides = slow;
        overrides.emplace_back(set);
        return board_setup{scene, overrides};
    };
    const double drawing_ms = get_metric(with("display.swap_interval=0"), simulated_ms);
    ASSERT_GT(drawing_ms, 20 * 1000.0 / 60);
    ASSERT_LT(drawing_ms, 20 * 1000.0 / 40);
    EXPECT_NEAR(get_metric({scene, slow}, simulated_ms), 20 * 1000.0 / 30, 0.1);
    EXPECT_EQ(get_metric({scene, slow}, counted("display.missed_retraces")), 20);
    EXPECT_NEAR(get_metric(with("planes.triple_buffer=true"), simulated_ms) / drawing_ms, 1, 0.02);
}

}  // namespace
}  // namespace rastersim
