// Texture layers, compression, further targets, queries and render targets, against worked values.
#include <gmock/gmock.h>

#include <format>

#include "tests/images/image_bench.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using namespace image_bench;

const std::string flat_view = "window 64 64 stencil=8\n";
const std::string textured_square =
    "begin quads\n"
    "tex_coord 0 0\nmulti_tex_coord texture1 0 0\nvertex -1 -1\n"
    "tex_coord 1 0\nmulti_tex_coord texture1 1 0\nvertex 1 -1\n"
    "tex_coord 1 1\nmulti_tex_coord texture1 1 1\nvertex 1 1\n"
    "tex_coord 0 1\nmulti_tex_coord texture1 0 1\nvertex -1 1\nend\n";
const std::string read_centre = "read_pixels 32 32 1 1 rgba unsigned_byte\n";

std::string define_layer(int layer, const std::string& image) {
    return std::format(
        "active_texture texture{0}\nbind_texture texture_2d 1{0}\ntex_image_2d texture_2d 0 {1}\n"
        "tex_parameter texture_2d texture_min_filter linear\nenable texture_2d\n",
        layer, image);
}

/// Expects the same replies, in hexadecimal, from each architecture.
void expect_replies(const std::string& trace, const std::string& expected) {
    for (const std::string architecture : {"immediate", "tiled", "deferred"}) {
        const auto simulate_replies = [&] {
            std::string text;
            const settings overrides{"raster.architecture=" + architecture, "raster.engines=2"};
            for (const auto& reply : simulate(parse(flat_view + trace), overrides).replies) {
                for (const word value : reply)
                    text += std::format("{}{:08x}", text.empty() ? "" : " ", value);
            }
            return text;
        };
        EXPECT_EQ(testing_support::forked(simulate_replies), expected) << architecture << '\n' << trace;
    }
}

TEST(layers, combine_as_their_environments_say) {
    const std::string layers = define_layer(0, "rgb 1 1 0 rgb unsigned_byte 200 100 50") +
                               define_layer(1, "rgb 1 1 0 rgb unsigned_byte 51 102 255");
    const std::string combine = "tex_env texture_env texture_env_mode combine\ntex_env texture_env ";
    const std::pair<std::string, const char*> cases[] = {
        {"", "ff322828"},
        {"tex_env texture_env texture_env_mode add\n", "ffffcafb"},
        {combine + "combine_rgb subtract\n", "ffcd0200"},
        {combine + "rgb_scale 2\n", "ff645050"},
        {combine + "combine_rgb replace\ntex_env texture_env src0_rgb texture0\n", "ff3264c8"},
        {"enable color_sum\nsecondary_color 0.2 0 0\n", "ff32285b"}};
    for (const auto& [state, expected] : cases)
        expect_replies(layers + state + textured_square + read_centre, expected);
}

TEST(layers, loop_through_the_units_at_their_cost) {
    const auto measure_pixel_time = [](int layer_count, int unit_count) {
        std::string trace = flat_view;
        for (int layer = 0; layer < layer_count; ++layer)
            trace += define_layer(layer, "rgb 64 64 0 rgb byte");
        return measure(parse(trace + textured_square), "raster.pixel_ps",
                       {std::format("texture.units={}", unit_count)});
    };
    const std::uint64_t one_loop = measure_pixel_time(1, 1);
    EXPECT_EQ(measure_pixel_time(2, 1), 2 * one_loop);
    EXPECT_EQ(measure_pixel_time(2, 2), one_loop);
    EXPECT_EQ(measure_pixel_time(3, 2), 2 * one_loop);
}

TEST(compressed_textures, move_their_blocks_and_no_more) {
    for (const auto& [format, bits] :
         {std::pair("rgba8", 32), {"compressed_rgb_s3tc_dxt1", 4}, {"compressed_rgba_s3tc_dxt5", 8}}) {
        const std::string trace = flat_view + define_layer(0, std::format("{} 64 64 0 rgb byte", format)) +
                                  "tex_parameter texture_2d texture_mag_filter nearest\n" + textured_square;
        EXPECT_EQ(measure(parse(trace), "raster.texture_tiles"), 256U) << format;

        // A burst is padded to the 16-byte words of the memory, by at most a block in each row of tiles.
        EXPECT_NEAR(measure(parse(trace), "texture_memory.bytes_read"), 64.0 * 64 * bits / 8, 16 * 8)
            << format;
    }
}

TEST(compressed_textures, decode_their_blocks) {
    // Red and blue end points; every texel is a third of the way from the first.
    expect_replies(
        define_layer(0, "rgb 1 1 0 rgb byte") +
            "compressed_tex_image_2d texture_2d 0 compressed_rgb_s3tc_dxt1 4 4 hex 00f81f00aaaaaaaa\n" +
            textured_square + read_centre +
            "get_compressed_tex_image texture_2d 0 compressed_rgb_s3tc_dxt1\n",
        "ff5500aa 001ff800 aaaaaaaa");
}

TEST(texture_targets, select_the_slice_the_face_or_the_comparison) {
    const auto draw_at = [](const std::string& target, const std::string& coordinates) {
        return std::format(
                   "enable {0}\ntex_parameter {0} texture_min_filter nearest\ntex_coord {1}\nrect -1 -1 1 "
                   "1\n",
                   target, coordinates) +
               read_centre;
    };
    expect_replies("tex_image_3d texture_3d 0 luminance 1 1 2 0 luminance unsigned_byte 0 200\n" +
                       draw_at("texture_3d", "0 0 0.375"),
                   "ff323232");
    expect_replies("tex_image_2d texture_rectangle 0 luminance 3 1 0 luminance unsigned_byte 1 2 3\n" +
                       draw_at("texture_rectangle", "2.5 0.5"),
                   "ff030303");
    std::string cube;
    for (int value = 0; const char* face :
                        {"positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"})
        cube += std::format("tex_image_2d texture_cube_map_{} 0 luminance 1 1 0 luminance unsigned_byte {}\n",
                            face, ++value);
    expect_replies(cube + draw_at("texture_cube_map", "0.2 -1 0.5"), "ff040404");
    expect_replies(
        "tex_image_2d texture_2d 0 depth_component24 1 1 0 depth_component float 0.5\n"
        "tex_parameter texture_2d texture_compare_mode compare_r_to_texture\n" +
            draw_at("texture_2d", "0 0 0.4") + draw_at("texture_2d", "0 0 0.6"),
        "ffffffff ff000000");
}

TEST(mipmaps, are_generated_from_the_base_level) {
    expect_replies(define_layer(0, "luminance 2 2 0 luminance unsigned_byte 0 40 80 120") +
                       "generate_mipmap texture_2d\nget_tex_image texture_2d 1 rgba unsigned_byte\n",
                   "ff00003c");
}

TEST(occlusion_queries, count_the_fragments_that_pass) {
    expect_replies(
        "enable depth_test\nbegin_query 1\nrect -1 -1 1 1\nend_query\nclear depth_buffer_bit\n"
        "begin_query 1\nrect -1 -1 0 0\nend_query\nbegin_query 2\nrect -1 -1 1 1\nend_query\n"
        "get_query_result 1\nget_query_result 2\n",
        "00000400 00000c00");
}

TEST(render_targets, keep_depths_and_stencil_values_in_a_texture) {
    expect_replies(
        "clear_depth 0.2\nclear_stencil 7\nclear depth_buffer_bit stencil_buffer_bit\n"
        "copy_tex_image_2d texture_2d 0 depth24_stencil8 0 0 8 8 0\n"
        "clear_depth 1\nclear_stencil 0\nclear depth_buffer_bit stencil_buffer_bit\n"
        "draw_texture texture_2d 0 0 depth nearest 0 0 32 32\ndraw_texture texture_2d 0 0 stencil nearest 0 "
        "0 32 32\n"
        "read_pixels 31 0 2 1 depth_stencil unsigned_int_24_8\n",
        "33333307 ffffff00");
}

}  // namespace
}  // namespace rastersim
