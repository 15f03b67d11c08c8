#include <gmock/gmock.h>

#include "models/core/simulation.h"
#include "models/graphics/image/pixel_layout.h"
#include "tests/images/image_bench.h"
#include "tests/images/random_scenes.h"
#include "tests/support/forked.h"

namespace rastersim::image_bench {
namespace {

using testing::ElementsAre;

bool near(const void* ours, const void* theirs, std::size_t bytes, int tolerance) {
    const auto* first = static_cast<const byte*>(ours);
    return std::equal(first, first + bytes, static_cast<const byte*>(theirs),
                      [=](int a, int b) { return std::abs(a - b) <= tolerance; });
}

/// The model draws the first scene. A pixel is right if Mesa gives it for any of them.
void expect_like_mesa(const std::vector<command_list>& scenes, int tolerance, int pixels_allowed_off) {
    const outcome ours = simulate(scenes[0]);
    std::vector<outcome> mesa;
    for (const command_list& scene : scenes) mesa.push_back(play_on_mesa(scene));
    ASSERT_EQ(ours.frames.size(), mesa[0].frames.size());
    ASSERT_EQ(ours.replies.size(), mesa[0].replies.size());
    for (std::size_t i = 0; i < ours.frames.size(); ++i) {
        int off = 0;
        for (std::size_t at = 0; at < ours.frames[i].rgb.size(); at += 3) {
            off += std::none_of(mesa.begin(), mesa.end(), [&](const outcome& theirs) {
                return near(&ours.frames[i].rgb[at], &theirs.frames[i].rgb[at], 3, tolerance);
            });
        }
        EXPECT_LE(off, pixels_allowed_off) << "frame " << i;
    }
    for (std::size_t i = 0; i < ours.replies.size(); ++i) {
        const auto& words = ours.replies[i];
        ASSERT_EQ(words.size(), mesa[0].replies[i].size()) << "reply " << i;
        EXPECT_TRUE(near(words.data(), mesa[0].replies[i].data(), 4 * words.size(), tolerance))
            << "reply " << i;
    }
}

TEST(against_mesa, textures) {
    // OpenGL allows an approximate level of detail, and softpipe's is up to half a level low.
    const auto biased = [](float bias) { return image_scenes::textures(1, 200, bias); };
    expect_like_mesa({biased(0), biased(0.3F), biased(-0.1F)}, 8,
                     image_scenes::side * image_scenes::side / 100);
}

TEST(against_mesa, pixel_operations) {
    expect_like_mesa({image_scenes::pixel_operations(2, 200)}, 2, 0);
}

TEST(against_mesa, accumulation) {
    expect_like_mesa({image_scenes::accumulation(3, 40)}, 2, 0);
}

TEST(image_results, depend_on_no_timing_choice) {
    const std::vector<settings> choices{
        {"memory.texture_size_kib=8", "texture.buffer_tiles=0"},
        {"memory.texture_size_kib=1", "texture.tile_width_texels=16", "texture.tile_height_texels=1"},
        {"raster.engines=3", "memory.organization=shared", "texture_cache.size_bytes=1024",
         "texture.buffer_tiles=3"}};
    for (const command_list& scene : {image_scenes::textures(4, 12), image_scenes::pixel_operations(5, 12),
                                      image_scenes::accumulation(6, 2)}) {
        const auto results = [&](const settings& overrides, bool random_stalls) {
            return testing_support::forked([&] {
                const outcome result = simulate(scene, overrides, random_stalls);
                word crc = 0;
                for (const rgb_image& frame : result.frames)
                    crc = extend_crc32(crc, frame.rgb.data(), frame.rgb.size());
                for (const auto& reply : result.replies)
                    crc = extend_crc32(crc, reply.data(), 4 * reply.size());
                return std::to_string(crc);
            });
        };
        const auto metrics = [&](bool lockstep) {
            return testing_support::forked([&] {
                simulation::current().lockstep = lockstep;
                return testing_support::describe(
                    simulate(scene,
                             {"raster.engines=2", "memory.organization=shared", "memory.texture_size_kib=4"})
                        .record);
            });
        };
        const std::string plain = results({}, false);
        for (const settings& overrides : choices) EXPECT_EQ(results(overrides, false), plain) << overrides[0];
        EXPECT_EQ(results({}, true), plain);
        EXPECT_EQ(metrics(true), metrics(false));
    }
}

TEST(image_results, survive_any_operands) {
    const outcome result = simulate(image_scenes::nonsense(7, 2000), {"memory.texture_size_kib=2"});
    EXPECT_EQ(result.frames.size(), 1U);
    EXPECT_GT(result.count("raster.fragments_textured"), 0U);
    EXPECT_GT(result.count("raster.texture_evictions"), 0U);
}

const std::string square_window = "window 64 64\northo 0 64 0 64 -1 1\nenable texture_2d\n";
const std::string textured_square =
    "begin quads\ntex_coord 0 0\nvertex 0 0\ntex_coord 1 0\nvertex 64 0\ntex_coord 1 1\nvertex 64 "
    "64\ntex_coord 0 1\nvertex 0 64\nend\n";

std::string blank_texture(int name, const std::string& filter = "nearest") {
    return "bind_texture texture_2d " + std::to_string(name) +
           "\ntex_image_2d texture_2d 0 rgb5 64 64 0 rgb byte\n" +
           "tex_parameter texture_2d texture_min_filter " + filter +
           "\ntex_parameter texture_2d texture_mag_filter " + filter + "\n";
}

TEST(texture_costs, follow_texels_and_tiles) {
    const command_list nearest = parse(square_window + blank_texture(1) + textured_square);
    EXPECT_EQ(measure(nearest, "texture_memory.bytes_written"), 2U * 4096);
    EXPECT_EQ(measure(nearest, "texture_memory.bytes_read"), 2U * 4096) << "each tile once";
    EXPECT_GE(measure(nearest, "texture_memory.bytes_read", {"texture.buffer_tiles=0"}), 4U * 2 * 4096)
        << "once for each row";
    EXPECT_EQ(measure(nearest, "texture_memory.texture.useful_bytes", {"texture.buffer_tiles=0"}),
              2U * 2 * 4096)
        << "written, then read";

    const command_list linear = parse(square_window + blank_texture(1, "linear") + textured_square);
    const settings slow{"raster.clock_mhz=1", "texture.texels_per_clock=1"};
    const settings fast{"raster.clock_mhz=1", "texture.texels_per_clock=2"};
    const settings fast_with_setup{"raster.clock_mhz=1", "texture.texels_per_clock=2",
                                   "texture.setup_clocks=500"};
    const auto clocks = [&](const settings& overrides) {
        return static_cast<double>(measure(linear, "time", overrides)) / ps_per_us;
    };
    EXPECT_EQ(measure(linear, "raster.texels"), 4U * 4096);
    EXPECT_NEAR(clocks(slow) - clocks(fast), 2 * 4096, 100);
    EXPECT_NEAR(clocks(fast_with_setup) - clocks(fast), 2 * 500, 20);
}

TEST(texture_costs, include_reloads_when_memory_is_full) {
    const auto scene = [](const std::string& first_priority) {
        std::string trace = square_window + blank_texture(1) + blank_texture(2) +
                            "prioritize_textures 2  9 1  0 " + first_priority + "\n" + blank_texture(3);
        for (const char* name : {"2", "3", "1", "2", "3"})
            trace += std::string("bind_texture texture_2d ") + name + "\n" + textured_square;
        return parse(trace);
    };
    const settings roomy{"memory.texture_size_kib=24", "bus.clock_mhz=1"};
    const settings tight{"memory.texture_size_kib=16", "bus.clock_mhz=1"};
    const auto more = [&](const std::string& counter) {
        return measure(scene("1"), counter, tight) - measure(scene("1"), counter, roomy);
    };
    EXPECT_EQ(measure(scene("1"), "raster.texture_evictions", roomy), 0U);
    EXPECT_EQ(more("raster.texture_reloaded_bytes"), 3U * 8192);
    EXPECT_EQ(more("bus.bytes"), 3U * 8192);
    EXPECT_EQ(more("bus.dma_starts"), 3U * 2);
    EXPECT_EQ(more("raster.texture_reload_ps"), 3 * (2048 + 2 * 8) * ps_per_us)
        << "a word a clock, and the starts";
    EXPECT_NEAR(static_cast<double>(more("time")) / ps_per_us, 3 * 2048, 200);
    EXPECT_EQ(measure(scene("0"), "raster.texture_reloaded_bytes", tight), 2U * 8192)
        << "texture 1 goes before texture 3";
    const auto measure_two_engines = [&](settings overrides) {
        overrides.emplace_back("raster.engines=2");
        return measure(scene("1"), "time", overrides);
    };
    EXPECT_NEAR(static_cast<double>(measure_two_engines(tight) - measure_two_engines(roomy)) / ps_per_us,
                2 * 3 * 2048, 400)
        << "each engine fetches its own copy, over the one bus";
}

TEST(pixel_costs, of_reading_overlap_with_the_bus) {
    const command_list scene = parse("window 500 500\nread_pixels 0 0 500 500 rgba unsigned_byte\n");
    const auto clocks = [&](const std::string& bus) {
        return static_cast<double>(measure(scene, "time", {"raster.clock_mhz=2", bus})) / ps_per_us;
    };
    EXPECT_NEAR(clocks("bus.clock_mhz=4"), 125000, 5000);
    EXPECT_NEAR(clocks("bus.clock_mhz=1"), 250000, 10000);
}

TEST(pixel_operations, read_in_pieces_what_the_picture_shows) {
    const std::string format = " rgb unsigned_byte\n";
    const outcome result =
        simulate(parse("window 90 200\nbegin triangles\ncolor 1 0 0\nvertex -3 -1\ncolor 0 1 0\nvertex 3 "
                       "-1\ncolor 0 0 1\nvertex 0 3\nend\n"
                       "read_pixels -7 -60 101 301" +
                       format + "swap_buffers\npixel_direction 1 1\nread_pixels -7 -60 101 301" + format),
                 {"raster.engines=2"});
    const auto pixel = [&](int reply, int index) {
        return load_pixel(reinterpret_cast<const byte*>(result.replies.at(reply).data()) + 3 * index, 3);
    };
    ASSERT_EQ(result.replies.at(0).size(), divide_up(3U * 101 * 301, 4U));
    for (int i = 0; i < 101 * 301; ++i) {
        const int x = i % 101 - 7;
        const int row = 199 - (i / 101 - 60);
        const bool inside = x >= 0 && x < 90 && row >= 0 && row < 200;
        ASSERT_EQ(pixel(0, i), inside ? load_pixel(&result.frames.at(0).rgb.at(3 * (90 * row + x)), 3) : 0)
            << i;
        ASSERT_EQ(pixel(1, 101 * 301 - 1 - i), pixel(0, i)) << i;
    }
}

TEST(pixel_costs, are_a_word_or_a_pixel_a_clock) {
    const auto clocks = [](const std::string& image, std::size_t words) {
        const std::string trace = "window 256 16\nraster_pos -1 -1\ndraw_pixels 256 16 " + image + " hex " +
                                  std::string(8 * words, '1');
        return static_cast<double>(measure(parse(trace), "time", {"raster.clock_mhz=1"})) / ps_per_us;
    };
    EXPECT_NEAR(clocks("rgba unsigned_byte", 4096), 4096, 300);
    EXPECT_NEAR(clocks("luminance unsigned_byte", 1024), 4096, 300);
    EXPECT_NEAR(clocks("rgba float", 16384), 16384, 300);
}

TEST(pixel_costs, are_counted_once_however_many_engines_share_them) {
    const command_list scene =
        parse("window 8 8\ncopy_area 0 0 4 3 1 1\nread_pixels 0 0 5 2 rgba unsigned_byte\n");
    EXPECT_EQ(measure(scene, "raster.pixels_copied", {"raster.engines=2"}), 12U);
    EXPECT_EQ(measure(scene, "raster.dma_words_out", {"raster.engines=2"}), 10U);
}

TEST(pixel_costs, of_accumulation_cross_the_bus) {
    const auto bytes = [](const std::string& operation) {
        return static_cast<double>(
            measure(parse("window 100 100\naccum " + operation + " 1\n"), "bus.bytes"));
    };
    EXPECT_LT(bytes("mult"), 200);
    EXPECT_NEAR(bytes("load"), 40000, 800);
    EXPECT_NEAR(bytes("return"), 40000, 800);
}

TEST(pixel_operations, give_worked_values) {
    const outcome result = simulate(parse(R"(
        window 4 12 stencil=4
        ortho 0 4 0 12 -1 1
        raster_pos 0 0
        pixel_lookup 0x11 0x22
        pixel_direction 1 1
        draw_pixels 3 2 color_index bitmap hex 80 60
        read_pixels 0 0 4 2 red unsigned_byte
        pixel_direction 0 0
        read_pixels 0 0 4 2 red unsigned_byte
        read_pixels -1 -1 2 2 red unsigned_byte

        draw_pixels 1 12 red unsigned_byte 1 2 3 4 5 6 7 8 9 10 11 12
        copy_area 0 0 1 11 0 1
        read_pixels 0 0 1 12 red unsigned_byte
        copy_area 0 2 1 10 0 0
        read_pixels 0 0 1 12 red unsigned_byte

        enable depth_test
        clear_depth 0.5
        clear color_buffer_bit depth_buffer_bit
        raster_pos 1 0
        draw_depth_image 4 1 1 0 hex 010000ff000080be 020000ff0000803e 03000000000080be 040000ff000000be
        read_pixels 0 0 4 1 red unsigned_byte
        read_pixels 0 0 4 1 depth_component unsigned_byte
        disable depth_test

        draw_planes depth
        pen 0x5a
        fill_rectangle 1 0 2 1
        draw_planes color
        read_planes depth
        wait_retrace
        copy_area 1 0 2 1 0 0
        read_planes color
        read_pixels 0 0 4 1 red unsigned_byte

        clear stencil_buffer_bit
        pixel_transfer index_shift 1
        pixel_transfer index_offset 3
        draw_pixels 2 1 stencil_index unsigned_byte 1 2
        pixel_transfer index_shift 0
        read_pixels 0 0 4 1 stencil_index unsigned_byte
    )"));
    ASSERT_EQ(result.replies.size(), 9U);
    EXPECT_THAT(result.replies[0], ElementsAre(0x11112200, 0x22221100));
    EXPECT_THAT(result.replies[1], ElementsAre(0x00112222, 0x00221111));
    EXPECT_THAT(result.replies[2], ElementsAre(0x22000000));
    EXPECT_THAT(result.replies[3], ElementsAre(0x03020101, 0x07060504, 0x0b0a0908));
    EXPECT_THAT(result.replies[4], ElementsAre(0x05040302, 0x09080706, 0x0b0a0b0a));
    EXPECT_THAT(result.replies[5], ElementsAre(0x04000001));
    EXPECT_THAT(result.replies[6][0] & 0xff0000ff, 0x60000040);
    EXPECT_THAT(result.replies[7], ElementsAre(0x04005a5a));
    EXPECT_THAT(result.replies[8], ElementsAre(0x030a0803));
    EXPECT_GT(result.record.simulated, 10 * ps_per_ms);
}

TEST(textures, defined_without_pixels_are_zero_whatever_they_held) {
    const outcome result = simulate(parse(R"(
        window 4 1
        tex_image_2d texture_2d 0 alpha 2 2 0 alpha unsigned_byte 1 2 3 4
        tex_image_2d texture_2d 0 alpha 2 2 0 alpha unsigned_byte
        tex_sub_image_2d texture_2d 0 1 0 1 1 alpha unsigned_byte 9
        get_tex_image texture_2d 0 alpha unsigned_byte
    )"));
    EXPECT_THAT(result.replies.at(0), ElementsAre(0x0900));
}

TEST(textures, keep_their_borders_and_are_saved_with_the_attributes) {
    const outcome result = simulate(parse(R"(
        window 4 1
        tex_image_1d texture_1d 0 luminance 3 1 luminance unsigned_byte 0 80 9
        tex_sub_image_1d texture_1d 0 1 1 luminance unsigned_byte 240
        tex_parameter texture_1d texture_min_filter linear
        tex_parameter texture_1d texture_wrap_s clamp
        enable texture_1d
        push_attrib texture_bit
        tex_parameter texture_1d texture_wrap_s repeat
        bind_texture texture_1d 5
        pop_attrib
        context 1
        tex_image_1d texture_1d 0 luminance 1 0 luminance unsigned_byte 7
        context 0
        begin lines
        tex_coord 0
        vertex -1 0
        tex_coord 1
        vertex 1 0
        end
        read_pixels 0 0 4 1 red unsigned_byte
    )"));
    EXPECT_THAT(result.replies.at(0), ElementsAre(50 | 70 << 8 | 100 << 16 | 140U << 24));
}

}  // namespace
}  // namespace rastersim::image_bench
