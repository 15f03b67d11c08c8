#include <gtest/gtest.h>

#include <format>

#include "tests/images/image_bench.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using namespace image_bench;

const settings playstation_cache{"texture.buffer_policy=direct_mapped", "texture.texel_bits=16",
                                 "texture.tile_width_texels=4", "texture.tile_height_texels=1"};

const std::string palette_scene =
    "window 256 256\nmatrix_mode projection\northo_2d 0 256 0 256\n"
    "enable texture_2d\nenable shared_texture_palette\ncolor_table shared_texture_palette rgb5_a1 256 rgb "
    "byte\n";

std::string define_texture(int name, const std::string& internal_format, int side = 256) {
    return std::format(
        "bind_texture texture_2d {0}\ntex_image_2d texture_2d 0 {1} {2} {2} 0 {3} byte\n"
        "tex_parameter texture_2d texture_min_filter nearest\ntex_parameter texture_2d texture_mag_filter "
        "nearest\n",
        name, internal_format, side, internal_format.starts_with("color_index") ? "color_index" : "rgb");
}

/// One texel a pixel, of a texture with sides of 256.
std::string draw_texels(int width, int height) {
    return std::format(
        "begin quads\ntex_coord 0 0\nvertex 0 0\ntex_coord {2} 0\nvertex {0} 0\n"
        "tex_coord {2} {3}\nvertex {0} {1}\ntex_coord 0 {3}\nvertex 0 {1}\nend\n",
        width, height, width / 256.0, height / 256.0);
}

double measure_clocks(const std::string& trace, settings overrides) {
    overrides.emplace_back("raster.clock_mhz=1");
    return static_cast<double>(measure(parse(trace), "time", overrides)) / ps_per_us;
}

TEST(direct_mapped_buffer, covers_the_texels_that_the_playstation_does) {
    for (const auto& [format, width, height] :
         {std::tuple("color_index4", 64, 64), {"color_index8", 64, 32}, {"rgb5_a1", 32, 32}}) {
        const auto count_misses = [&](int columns, int rows) {
            const std::string draw = draw_texels(columns, rows);
            const std::string first = palette_scene + define_texture(1, format) + draw;
            return measure(parse(first + draw), "raster.texture_tiles", playstation_cache) -
                   measure(parse(first), "raster.texture_tiles", playstation_cache);
        };
        EXPECT_EQ(measure(parse(palette_scene + define_texture(1, format) + draw_texels(width, height)),
                          "raster.texture_tiles", playstation_cache),
                  256U);
        EXPECT_EQ(count_misses(width, height), 0U) << format;
        EXPECT_GT(count_misses(width + 1, 1), 0U) << format;
        EXPECT_GT(count_misses(1, height + 1), 0U) << format;
    }
}

TEST(direct_mapped_buffer, keeps_its_lines_when_another_texture_is_bound) {
    const std::string trace = palette_scene + define_texture(2, "rgb5_a1") + define_texture(1, "rgb5_a1") +
                              draw_texels(32, 32) + "bind_texture texture_2d 2\n" + draw_texels(4, 1) +
                              "bind_texture texture_2d 1\n" + draw_texels(32, 32);
    EXPECT_EQ(measure(parse(trace), "raster.texture_tiles", playstation_cache), 256U + 1 + 1);
}

TEST(tile_buffer, stalls_for_each_miss_if_it_is_blocking) {
    const std::string trace = palette_scene + define_texture(1, "rgb5_a1") + draw_texels(32, 32);
    const auto get_clocks = [&](int stall_clocks) {
        settings overrides = playstation_cache;
        overrides.push_back(std::format("texture.miss_stall_clocks={}", stall_clocks));
        return measure_clocks(trace, overrides);
    };
    EXPECT_NEAR(get_clocks(9) - get_clocks(1), 256 * 8, 10) << "memory refreshes fall differently";
    EXPECT_GE(get_clocks(1) - get_clocks(0), 256);
}

TEST(preloaded_buffer, loads_a_word_a_clock_when_the_texture_changes) {
    const settings preloaded{"texture.buffer_policy=whole_texture"};
    const std::string start =
        palette_scene + define_texture(2, "rgb5", 64) + define_texture(1, "rgb5", 64) + draw_texels(8, 8);
    const std::string same =
        start + "bind_texture texture_2d 1\nbind_texture texture_2d 1\n" + draw_texels(256, 256);
    const std::string other =
        start + "bind_texture texture_2d 1\nbind_texture texture_2d 2\n" + draw_texels(256, 256);
    EXPECT_EQ(measure(parse(same), "texture_memory.bytes_read", preloaded), 8192U);
    EXPECT_EQ(measure(parse(other), "texture_memory.bytes_read", preloaded), 2U * 8192);
    EXPECT_NEAR(measure_clocks(other, preloaded) - measure_clocks(same, preloaded), 2048, 4);
}

TEST(palettes, load_only_when_a_draw_needs_another) {
    for (const auto& [format, entry_count] : {std::pair("color_index4", 16), {"color_index8", 256}}) {
        const std::string start =
            palette_scene + "bind_palette 1\ncolor_table shared_texture_palette rgb5_a1 256 rgb byte\n" +
            define_texture(2, format) + define_texture(1, format) + draw_texels(8, 8);
        const std::string same = start + "bind_palette 1\nbind_texture texture_2d 2\n" + draw_texels(8, 8);
        const std::string other = start + "bind_palette 0\nbind_texture texture_2d 2\n" + draw_texels(8, 8);
        const settings slow{"texture.palette_entry_clocks=3"};
        EXPECT_EQ(measure(parse(same), "raster.palette_loads"), 1U);
        EXPECT_EQ(measure(parse(same), "texture_memory.bytes_written"),
                  2 * 512 + 2U * 65536 / (entry_count == 16 ? 2 : 1));
        EXPECT_EQ(measure(parse(other), "texture_memory.bytes_read") -
                      measure(parse(same), "texture_memory.bytes_read"),
                  2U * entry_count);
        EXPECT_NEAR(measure_clocks(other, slow) - measure_clocks(same, slow), 3 * entry_count, 2);
    }
}

TEST(palettes, give_the_image_of_their_colors_with_every_buffer_policy) {
    const std::string start =
        "window 256 256\nmatrix_mode projection\northo_2d 0 256 0 256\nenable texture_2d\n"
        "tex_parameter texture_2d texture_min_filter linear\ntex_parameter texture_2d texture_wrap_s clamp\n"
        "tex_parameter texture_2d texture_border_color 1 0 1 1\n";
    const auto get_checksum = [&](const std::string& texture, const settings& overrides) {
        return testing_support::forked([&] {
            const rgb_image image =
                simulate(parse(start + texture + draw_texels(256, 256)), overrides).frames.at(0);
            return std::to_string(std::hash<std::string>()({image.rgb.begin(), image.rgb.end()}));
        });
    };
    const std::string expected = get_checksum(
        "tex_image_2d texture_2d 0 rgb 3 2 0 rgb unsigned_byte 9 8 7 200 0 0 0 90 0 1 2 3 0 90 0 9 8 7\n",
        {});
    for (const std::string format : {"color_index4", "color_index8"}) {
        const std::string indexed =
            "tex_image_2d texture_2d 0 " + format +
            " 3 2 0 color_index unsigned_byte 0 1 2 3 1 4\n"
            "tex_sub_image_2d texture_2d 0 1 1 1 1 color_index unsigned_byte 2\n"
            "color_table texture_2d rgb 4 rgb unsigned_byte 9 8 7 200 0 0 0 90 0 5 5 5\n"
            "color_sub_table texture_2d 3 1 rgb unsigned_byte 1 2 3\n";
        for (const std::string policy : {"fifo", "direct_mapped", "whole_texture"})
            EXPECT_EQ(get_checksum(indexed, {"texture.buffer_policy=" + policy, "texture.buffer_tiles=1"}),
                      expected)
                << policy;
    }
}

}  // namespace
}  // namespace rastersim
