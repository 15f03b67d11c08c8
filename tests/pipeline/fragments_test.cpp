#include <gtest/gtest.h>

#include <format>

#include "tests/pipeline/board.h"

// What OpenGL lacks, or leaves to the board. tests/images compares the rest with Mesa.
namespace rastersim {
namespace {

board_run draw(const std::string& mode, const std::string& commands,
               std::vector<std::string> overrides = {}) {
    overrides.emplace_back("display.mode=640x480_60");
    return run_board({"window 64 64 " + mode + "\northo 0 64 0 64 0 -1\n" + commands, overrides});
}

std::string square(int left, int bottom, int side, double z = 0) {
    return std::format(
        "begin quads\nvertex {0} {1} {4}\nvertex {2} {1} {4}\nvertex {2} {3} {4}\nvertex {0} {3} {4}\nend\n",
        left, bottom, left + side, bottom + side, z);
}

double red_in(const board_run& run, int left, int bottom, int width, int height) {
    double sum = 0;
    for (int y = bottom; y < bottom + height; ++y) {
        for (int x = left; x < left + width; ++x) sum += (run.color(x, y) >> 16) / 255.0;
    }
    return sum;
}

TEST(planes, a_double_buffer_has_twelve_dithered_bits) {
    const board_run run =
        draw("double", "color 0.32 0 0\n" + square(0, 0, 32) + "disable dither\n" + square(32, 0, 32));
    for (int x = 0; x < 8; ++x) EXPECT_EQ((run.color(x, 0) >> 16) % 17, 0U);
    EXPECT_NEAR(red_in(run, 0, 0, 4, 4) / 16, 0.32, 1.0 / 255);
    EXPECT_NEAR(red_in(run, 32, 0, 4, 4) / 16, 5 / 15.0, 1e-6);
}

TEST(planes, drawing_the_back_buffer_keeps_the_front) {
    const board_run run = draw("double", "color 1 0 0\n" + square(0, 0, 8) + "swap_buffers\ncolor 0 1 0\n" +
                                             square(0, 0, 8) + "swap_buffers\nswap_buffers\n");
    EXPECT_EQ(run.color(3, 3), 0xff0000U);
}

TEST(planes, front_and_back_are_drawn_together) {
    const board_run run =
        draw("double", "draw_buffer front_and_back\n" + square(0, 0, 8) + "swap_buffers\nswap_buffers\n");
    EXPECT_EQ(run.frames[0].rgb, run.frames[1].rgb);
    EXPECT_EQ(run.color(3, 3), 0xffffffU);
}

TEST(planes, an_index_has_twelve_bits_and_a_write_mask) {
    const board_run run =
        draw("double index", "color_map 4080 0 0 1\nindex 4095\nindex_mask 0xff0\n" + square(0, 0, 8) +
                                 "read_pixels 1 1 1 1 color_index unsigned_int\n");
    EXPECT_EQ(run.replies.at(0).at(0), 0xff0U);
    EXPECT_EQ(run.color(1, 1), 0x0000ffU);
}

// 2^-22 apart: distinct in 24 bits, equal in 20.
const std::string close_depths = "enable depth_test\ncolor 1 0 0\n" + square(0, 0, 8, 0.75) +
                                 "color 0 1 0\n" + square(0, 0, 8, 0.75 - 1.0 / (1 << 22));

TEST(planes, depth_has_twenty_four_bits) {
    EXPECT_EQ(draw("", close_depths).color(2, 2), 0x00ff00U);
}

TEST(planes, a_window_gets_no_more_stencil_than_the_board_has) {
    EXPECT_EQ(draw("stencil=4", close_depths, {"planes.stencil_bits=0"}).color(2, 2), 0x00ff00U);
}

TEST(planes, stencil_takes_its_bits_from_depth) {
    EXPECT_EQ(draw("stencil=4", close_depths).color(2, 2), 0xff0000U);
}

TEST(planes, a_board_without_z_passes_every_fragment) {
    const board_run run =
        draw("", "enable depth_test\n" + square(0, 0, 8, 0.1) + "color 0 1 0\n" + square(0, 0, 8, 0.9),
             {"planes.depth_bits=0"});
    EXPECT_EQ(run.color(2, 2), 0x00ff00U);
    EXPECT_EQ(run.count("depth_memory.bytes_read") + run.count("depth_memory.bytes_written"), 0U);
}

TEST(planes, the_z_planes_hold_a_second_picture) {
    const board_run run =
        draw("", "draw_planes depth\ncolor 0.2 0.4 0.6\n" + square(0, 0, 8) +
                     "draw_planes color\nread_planes depth\nraster_pos 32 32\ncopy_pixels 0 0 8 8 color\n");
    EXPECT_EQ(run.color(2, 2), 0U);
    EXPECT_EQ(run.color(34, 34), 0x336699U);
    EXPECT_EQ(run.count("depth_memory.bytes_written"), 64U * 3);
}

TEST(masks, both_screen_masks_bound_drawing_and_clears) {
    const board_run run =
        draw("",
             "enable scissor_test\nscissor 10 10 20 20\nscreen_mask outside 15 15 5 4\n"
             "clear_color 0 0 1 1\nclear color_buffer_bit\nenable blend\nblend_func one one\ncolor 1 0 0\n" +
                 square(0, 0, 64));
    EXPECT_DOUBLE_EQ(red_in(run, 0, 0, 64, 64), 400 - 20);
    EXPECT_EQ(run.color(14, 15), 0xff00ffU);
    EXPECT_EQ(run.color(15, 15), 0U);
    EXPECT_EQ(run.count("raster.fragments_failed_mask"), 20U);
    EXPECT_EQ(run.count("raster.cleared_pixels"), 380U);
}

TEST(masks, clipping_ids_bound_drawing_and_clears) {
    const board_run run = draw("", "draw_planes clip_id\nindex 5\n" + square(4, 4, 10) +
                                       "draw_planes color\nclip_id 5\ncolor 1 0 0\n" + square(0, 0, 20) +
                                       "clip_id 0\nclear_color 0 1 0 1\nclear color_buffer_bit\n");
    EXPECT_DOUBLE_EQ(red_in(run, 0, 0, 64, 64), 100);
    EXPECT_EQ(run.color(3, 4), 0x00ff00U);
    EXPECT_EQ(run.count("raster.fragments_failed_clip_id"), 300U);
}

const std::string smooth =
    "enable line_smooth\nenable point_smooth\nenable blend\nblend_func src_alpha one\n";

TEST(smooth_lines, give_light_in_proportion_to_length_at_any_slope_and_end) {
    const board_run run =
        draw("", smooth + "begin lines\nvertex 2 5.2\nvertex 22.25 5.2\nvertex 30 30\nvertex 54 48\nend\n");
    EXPECT_NEAR(red_in(run, 0, 0, 28, 28), 20.25, 0.1);
    EXPECT_NEAR(red_in(run, 22, 0, 1, 28), 0.25, 0.01);
    EXPECT_NEAR(red_in(run, 28, 28, 36, 36), 30, 0.5);
}

TEST(smooth_points, spread_over_two_by_two_pixels) {
    const board_run run = draw("", smooth + "begin points\nvertex 10 10\nend\n");
    EXPECT_EQ(run.count("raster.fragments"), 4U);
    EXPECT_NEAR(red_in(run, 9, 9, 2, 2), 1, 0.2);
    EXPECT_EQ(run.color(9, 9), run.color(10, 10));
}

TEST(smooth_lines, put_coverage_in_the_low_bits_of_an_index_and_compare_it) {
    const std::string read = "read_pixels 10 5 1 1 color_index unsigned_int\n";
    const std::string faint = "begin lines\nvertex 0 6.3\nvertex 20 6.3\nend\n";
    const board_run run = draw(
        "index",
        "enable line_smooth\nindex 32\ncolor_compare 1\nbegin lines\nvertex 0 5.5\nvertex 20 5.5\nend\n" +
            faint + read + "color_compare 0\n" + faint + read);
    EXPECT_EQ(run.replies.at(0).at(0), 32U + 15);
    EXPECT_EQ(run.replies.at(1).at(0), 32U + 3);
}

TEST(smooth_lines, take_no_depth_from_beyond_their_ends) {
    const board_run run =
        draw("", smooth +
                     "enable depth_test\nbegin lines\nvertex 5.1 5.5 0.5\nvertex 5.2 5.5 0.6\nend\n"
                     "read_pixels 5 5 1 1 depth_component unsigned_int\n");
    EXPECT_NEAR(run.replies.at(0).at(0) / 4294967295.0, 0.55, 0.05);
}

TEST(smooth_polygons, weigh_each_pixel_by_area_and_pay_for_those_that_they_touch) {
    const std::string quad =
        "begin quads\nvertex 1.75 2\nvertex 12.25 2\nvertex 12.25 9.5\nvertex 1.75 9.5\nend\n";
    const board_run run = draw("", smooth + "push_attrib polygon_bit\nenable polygon_smooth\n" + quad +
                                       "pop_attrib\ntranslate 32 0 0\n" + quad);
    EXPECT_NEAR(red_in(run, 0, 0, 32, 32), 10.5 * 7.5, 0.1);
    EXPECT_NEAR(red_in(run, 1, 9, 1, 1), 0.25 * 0.5, 0.005);
    EXPECT_NEAR(red_in(run, 2, 2, 10, 7), 70, 0.05);
    EXPECT_EQ(red_in(run, 32, 0, 32, 32), 70);
    // Both triangles take the 19 pixels on the diagonal.
    EXPECT_EQ(run.count("raster.fragments"), 12U * 8 + 19 + 70);
    EXPECT_EQ(run.count("raster.fragments_blended"), run.count("raster.fragments"));
}

TEST(pipeline_depth, is_25_stages_with_every_feature_off) {
    EXPECT_EQ(draw("", square(0, 0, 8)).count("raster.drain_ps"), 25U * 20'000);
}

TEST(pipeline_depth, is_40_stages_with_every_feature_on) {
    const board_run run = draw("stencil=1",
                               "tex_parameter texture_2d texture_min_filter nearest\n"
                               "tex_image_2d texture_2d 0 rgb 1 1 0 rgb float 1 1 1\nenable texture_2d\n"
                               "enable depth_test\nenable stencil_test\nenable blend\nenable fog\n" +
                                   square(0, 0, 8));
    EXPECT_EQ(run.count("raster.drain_ps"), 40U * 20'000);
}

// Each stall cause, provoked alone.
double share(const board_run& run, const std::string& stage, stage_state state) {
    return static_cast<double>(run.time(stage, state)) / static_cast<double>(run.record.simulated);
}
const std::string large_squares =
    "enable depth_test\ndepth_func lequal\nrepeat 200\n" + square(0, 0, 64) + "end_repeat\n";

TEST(stalls, a_slow_host_starves_the_raster_engine) {
    const board_run run = draw("", "repeat 20\nhost_work 100000\n" + square(0, 0, 4) + "end_repeat\n");
    EXPECT_GT(share(run, "raster", stage_state::starved), 0.9);
    EXPECT_GT(share(run, "host", stage_state::busy), 0.9);
}

TEST(stalls, a_slow_raster_engine_blocks_the_stages_before_it) {
    const board_run run = draw("", large_squares, {"raster.clock_mhz=5"});
    EXPECT_GT(share(run, "raster", stage_state::busy), 0.95);
    for (const char* stage : {"geometry", "command"})
        EXPECT_GT(share(run, stage, stage_state::blocked), 0.8) << stage;
}

TEST(stalls, a_slow_depth_memory_is_charged_to_the_depth_port) {
    const board_run run = draw("", large_squares, {"depth_memory.banks=1"});
    EXPECT_GT(share(run, "raster", stage_state::memory), 0.7);
    EXPECT_GT(run.count("raster.depth_stall_ps"), 20 * run.count("raster.color_stall_ps"));
}

TEST(stalls, a_slow_colour_memory_is_charged_to_the_colour_port) {
    const board_run run = draw("", large_squares, {"color_memory.banks=1"});
    EXPECT_GT(share(run, "raster", stage_state::memory), 0.5);
    EXPECT_GT(run.count("raster.color_stall_ps"), 20 * run.count("raster.depth_stall_ps"));
}

TEST(stalls, a_swap_blocks_the_raster_engine_until_retrace) {
    const board_run run = draw("double", "repeat 4\n" + square(0, 0, 4) + "swap_buffers\nend_repeat\n");
    EXPECT_GT(share(run, "raster", stage_state::blocked), 0.99);
    EXPECT_NEAR(to_seconds(run.record.frames[3].time), 1 / 60.0, 1e-6);
}

}  // namespace
}  // namespace rastersim
