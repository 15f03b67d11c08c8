// Features of the board that Mesa lacks, against worked values, and what each feature costs.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/images/image_bench.h"

namespace rastersim::image_bench {
namespace {

using testing::ElementsAre;

TEST(features, each_costs_the_block_that_does_it) {
    const auto scene = [](const std::string& state, const std::string& mode) {
        return parse("window 64 64 stencil=4\nlight light1 position 1 1 1 0\n" + state + "\nbegin " + mode +
                     "\nnormal 0 0 1\nvertex -0.9 -0.9 0\nvertex 0.9 -0.8 0\nvertex 0.8 0.9 0\nvertex -0.8 "
                     "0.8 0\nend\n");
    };
    struct feature {
        std::string before;
        std::string added;
        std::string counter;
        std::string mode = "quads";
    };
    const std::string lit = "enable lighting\nenable light1\n";
    const std::string local = "light light1 position 1 1 1 1\n";
    const std::string textured =
        "enable texture_2d\ntex_image_2d texture_2d 0 rgb 1 1 0 rgb byte\ntex_parameter texture_2d "
        "texture_mag_filter nearest\n";
    const std::string computing = "geometry.compute_ps";
    const std::vector<feature> features{
        {"", lit, computing},
        {lit, "enable light0", computing},
        {lit, local, computing},
        {lit + local + "light light1 spot_cutoff 180\n", "light light1 spot_cutoff 40", computing},
        {lit, "light_model light_model_local_viewer 1", computing},
        {lit, "light_model light_model_two_side 1", computing},
        {lit, "enable normalize", computing},
        {"clip_plane clip_plane5 1 0 0 0\n", "enable clip_plane5", computing},
        {textured, "enable texture_gen_s", computing},
        {"", "enable cull_face", computing},
        {"", "enable fog", computing},
        {"", "enable line_smooth", computing, "lines"},
        {"", "enable line_smooth", "raster.pixel_ps", "lines"},
        {"", "line_width 3", "raster.pixel_ps", "lines"},
        {"", "enable point_smooth", "raster.pixel_ps", "points"},
        {"", "enable fog", "raster.drain_ps"},
        {"", "enable blend\nblend_func one one", "color_memory.color.bytes_read"},
        {"", "enable color_logic_op\nlogic_op xor", "color_memory.color.bytes_read"},
        {"", "clip_id 0", "color_memory.color.bytes_read"},
        {"", "enable depth_test", "depth_memory.bytes_read"},
        {"", "enable stencil_test\nstencil_op keep keep incr", "depth_memory.bytes_written"},
        {"", "draw_planes depth", "depth_memory.bytes_written"},
        {"", textured, "texture_memory.bytes_read"},
        {textured, "tex_parameter texture_2d texture_mag_filter linear", "raster.texels"},
        {"window_pos 9 9\n", "sphere_image 5 0.1 1 1 1", "host.operations"},
        {"", "copy_plane 0 0 9 9 9 9 1", "color_memory.color.bytes_read"},
        {"", "draw_glyph 0 0 8 1 0 hex ff", "bus.dma_starts"}};
    for (const feature& each : features) {
        // Padding gives both scenes as many commands, so that only the feature differs.
        std::string padding;
        for (auto lines = std::count(each.added.begin(), each.added.end(), '\n'); lines >= 0; --lines)
            padding += "disable light7\n";
        EXPECT_GT(measure(scene(each.before + each.added, each.mode), each.counter),
                  measure(scene(each.before + padding, each.mode), each.counter))
            << each.added;
    }
}

TEST(features, all_16_raster_ops_follow_their_truth_tables) {
    std::string trace =
        "window 16 1 index\nclear_index 10\nclear color_buffer_bit\nenable index_logic_op\npen 12\n";
    int x = 0;
    for (const char* name :
         {"clear", "nor", "and_inverted", "copy_inverted", "and_reverse", "invert", "xor", "nand", "and",
          "equiv", "noop", "or_inverted", "copy", "or_reverse", "or", "set"})
        trace += std::string("logic_op ") + name + "\ndraw_points " + std::to_string(x++) + " 0\n";
    const outcome result = simulate(parse(trace + "read_pixels 0 0 16 1 color_index unsigned_int\n"));
    // 1100 over 1010 holds each pair of bits once, and the planes above hold the pair 0, 0.
    for (word table = 0; table < 16; ++table)
        EXPECT_EQ(result.replies.at(0).at(table), table | (table & 1) * 0xff0);
}

TEST(features, depth_cueing_moves_an_index_along_a_ramp) {
    const outcome result = simulate(parse(R"(
        window 4 1 index
        enable fog
        fog fog_mode linear
        fog fog_index 64
        index 256
        begin lines
        vertex -1 0 0
        vertex 1 0 -1
        end
        read_pixels 0 0 4 1 color_index unsigned_int
    )"));
    EXPECT_THAT(result.replies.at(0), ElementsAre(256 + 8, 256 + 24, 256 + 40, 256 + 56));
}

TEST(features, spheres_as_images_are_round_and_meet_where_their_depths_do) {
    const outcome result = simulate(parse(R"(
        window 64 48
        enable depth_test
        window_pos 24 24 0.5
        sphere_image 20 0.25 1 0 0
        window_pos 40 24 0.5
        sphere_image 20 0.25 0 0 1
        read_pixels 0 0 64 48 depth_component float
    )"));
    const command depths{op::reply, 64 * 48, result.replies.at(0).data()};
    for (int i = 0; i < 64 * 48; ++i) {
        const int x = i % 64;
        const int y = i / 64;
        const double away = std::hypot(x + 0.5 - (x < 32 ? 24 : 40), y + 0.5 - 24) / 20;
        ASSERT_NEAR(depths.f(i), away < 1 ? 0.5 - 0.25 * std::sqrt(1 - away * away) : 1, 1e-5)
            << x << ", " << y;
        const byte* const rgb = &result.frames.at(0).rgb.at(3 * (64 * (47 - y) + x));
        ASSERT_EQ(rgb[0] > rgb[2], away < 1 && x < 32) << x << ", " << y;
        ASSERT_EQ(rgb[2] > rgb[0], away < 1 && x >= 32) << x << ", " << y;
    }
}

TEST(features, glyphs_planes_and_blending_in_the_z_planes_give_worked_values) {
    const outcome result = simulate(parse(R"(
        window 4 1
        pen 0x41 0x12
        draw_glyph 0 0 4 1 1 hex a0
        pen 0x80
        draw_glyph 0 0 4 1 0 hex 30
        read_pixels 0 0 4 1 red unsigned_byte
        pen 7 9
        copy_plane 0 0 3 1 1 0 0x02
        read_pixels 0 0 4 1 red unsigned_byte

        draw_planes depth
        enable blend
        blend_func one one
        fill_rectangle 0 0 3 1
        fill_rectangle 1 0 1 1
        disable blend
        draw_planes color
        read_planes depth
        copy_area 0 0 4 1 0 0
        read_planes color
        read_pixels 0 0 4 1 red unsigned_byte
    )"));
    EXPECT_THAT(result.replies,
                ElementsAre(ElementsAre(0x80801241), ElementsAre(0x09070941), ElementsAre(0x00070e07)));
}

TEST(features, the_generic_board_has_full_planes_in_the_largest_window) {
    const outcome result = simulate(parse(R"(
        window 4096 4096 double stencil=8
        enable scissor_test
        scissor 4095 0 1 1
        clear_color 0.2 0.4 0.6 0.8
        clear_depth 0.2
        clear_stencil 165
        clear color_buffer_bit depth_buffer_bit stencil_buffer_bit
        read_pixels 4094 0 2 1 rgba unsigned_byte
        read_pixels 4095 0 1 1 depth_component unsigned_int
        read_pixels 4095 0 1 1 stencil_index unsigned_int
    )"));
    EXPECT_THAT(result.replies.at(0), ElementsAre(0, 0xcc996633));
    EXPECT_NEAR(result.replies.at(1).at(0), 0x33333333, 512);
    EXPECT_THAT(result.replies.at(2), ElementsAre(165));
}

}  // namespace
}  // namespace rastersim::image_bench
