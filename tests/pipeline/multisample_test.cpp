#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <regex>

#include "models/core/error.h"
#include "tests/pipeline/architecture_test.h"
#include "tests/pipeline/random_design.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using testing_support::forked;

constexpr int window_side = 64;
constexpr std::uint64_t window_pixel_count = std::uint64_t{window_side} * window_side;
const std::string clear_all = "clear color_buffer_bit depth_buffer_bit stencil_buffer_bit\n";
const std::string cover_window = "begin triangles\nvertex 0 0\nvertex 128 0\nvertex 0 128\nend\n";

/// Vertices are in window coordinates, and a triangle that covers the window is not clipped.
std::string open_window(int sample_count, const char* flags = "") {
    return std::format("window 64 64 samples={} {}\nviewport 0 0 128 128\northo 0 128 0 128 -1 1\n",
                       sample_count, flags);
}

/// Compares each pixel of a white shape with the share of the standard sample positions that are inside.
void expect_coverage(const board_run& run, int sample_count,
                     const std::function<bool(double, double)>& is_inside) {
    using positions = std::vector<std::pair<double, double>>;  // from the top left, as Vulkan lists them
    const positions pattern = sample_count == 2
                                  ? positions{{0.75, 0.75}, {0.25, 0.25}}
                                  : positions{{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}};
    int partial_count = 0;
    for (int y = 0; y < window_side; ++y) {
        for (int x = 0; x < window_side; ++x) {
            const auto count = std::ranges::count_if(pattern, [&](const auto& position) {
                return is_inside(x + position.first, y + 1 - position.second);
            });
            partial_count += count % sample_count != 0;
            ASSERT_EQ(run.color(x, y) & 255, (255 * count + sample_count / 2) / sample_count)
                << x << "," << y;
        }
    }
    EXPECT_GT(partial_count, 10);
}

class multisampling : public architecture_test {};
INSTANTIATE_TEST_SUITE_P(architectures, multisampling, architecture_test::list_architectures());

TEST_P(multisampling, covers_the_samples_inside_a_triangle) {
    const board_run run =
        run_trace(open_window(4) +
                  "enable polygon_smooth\nbegin triangles\nvertex 3 2\nvertex 60 11\nvertex 20 57\nend\n");
    expect_coverage(run, 4, [](double x, double y) {
        return 57 * (y - 2) - 9 * (x - 3) >= 0 && -40 * (y - 11) - 46 * (x - 60) > 0 &&
               -17 * (y - 57) + 55 * (x - 20) >= 0;
    });
}

TEST_P(multisampling, draws_a_point_as_a_disc) {
    const board_run run =
        run_trace(open_window(2) + "point_size 21\nbegin points\nvertex 30.5 31.125\nend\n");
    expect_coverage(run, 2, [](double x, double y) { return std::hypot(x - 30.5, y - 31.125) < 10.5; });
}

TEST_P(multisampling, draws_a_line_as_a_stippled_rectangle) {
    const board_run run = run_trace(open_window(4) +
                                    "line_width 5\nenable line_stipple\nline_stipple 2 0xf0ff\nbegin "
                                    "lines\nvertex 8.01171875 10\nvertex 48.01171875 40\nend\n");
    expect_coverage(run, 4, [](double x, double y) {
        const double along = 0.8 * (x - 8.01171875) + 0.6 * (y - 10);
        const double across = 0.8 * (y - 10) - 0.6 * (x - 8.01171875);
        return along > 0 && along < 50 && std::abs(across) < 2.5 &&
               (along < 16 || (along > 24 && along < 48));
    });
}

TEST_P(multisampling, tests_depth_at_each_sample) {
    const board_run run = run_trace(
        open_window(4) + "enable depth_test\ncolor 0 0 0\n" + cover_window +
        "color 1 1 1\nbegin triangles\nvertex 0 0 -0.201\nvertex 128 0 0.439\nvertex 0 128 -0.009\nend\n");
    expect_coverage(run, 4, [](double x, double y) { return -0.201 + 0.005 * x + 0.0015 * y > 0; });
}

TEST_P(multisampling, keeps_a_stencil_value_for_each_sample) {
    const board_run run = run_trace(open_window(4, "stencil=8") +
                                    "enable stencil_test\nstencil_op keep keep incr\ncolor_mask 0 0 0 0\n"
                                    "begin triangles\nvertex 0 0\nvertex 61 0\nvertex 0 37\nend\n"
                                    "color_mask 1 1 1 1\nstencil_func equal 1 255\n" +
                                    cover_window);
    expect_coverage(run, 4, [](double x, double y) { return 37 * x + 61 * y < 37 * 61; });
}

TEST_P(multisampling, leaves_no_seam_in_a_blended_mesh) {
    const board_run run = run_trace(
        open_window(4) +
        "enable blend\nblend_func one one\ncolor 0.4 0.4 0.4\nbegin triangle_fan\nvertex 30.375 29.875\n"
        "vertex 0 0\nvertex 64 0\nvertex 64 29.875\nvertex 64 64\nvertex 30.375 64\nvertex 0 64\nvertex 0 "
        "0\nend\n");
    EXPECT_THAT(run.frames.back().rgb, testing::Each(102));
    EXPECT_EQ(run.count("raster.samples_written"), 4 * window_pixel_count);
}

TEST_P(multisampling, applies_the_coverage_operations) {
    const board_run run =
        run_trace(open_window(4) +
                  "push_attrib multisample_bit\nenable sample_coverage\nsample_coverage 0.25 false\ncolor 1 "
                  "0 0\nrect 0 0 8 8\n"
                  "sample_coverage 0.25 true\ncolor 0 1 0\nrect 0 0 8 8\n"
                  "disable multisample\nrect 8 0 16 8\npop_attrib\n"
                  "enable sample_alpha_to_coverage\ncolor 1 1 1 0.5\nrect 16 0 24 8\n"
                  "raster_pos 24 0\nbitmap 8 1 0 0 0 0 255\n"
                  "enable blend\nblend_func src_alpha zero\nrect 32 0 40 8\n"
                  "enable sample_alpha_to_one\nenable alpha_test\nalpha_func greater 0.9\nrect 40 0 48 8\n"
                  "color 1 1 1 0\nrect 48 0 56 8\n");
    const std::array<word, 7> expected{0x40bf00, 0x00ff00, 0x808080, 0x808080, 0x404040, 0x808080, 0};
    for (int i = 0; i < std::ssize(expected); ++i) EXPECT_EQ(run.color(8 * i + 5, 0), expected[i]) << i;
}

TEST_P(multisampling, draws_as_with_one_sample_while_it_is_disabled) {
    for (unsigned seed = 1; seed <= 6; ++seed) {
        const auto get_checksums = [&](const char* samples) {
            // The planes with one sample have no depth test in a multisampled window.
            std::string scene = std::regex_replace(
                random_scene(seed), std::regex("draw_planes (overlay|clip_id)"), "draw_planes color");
            scene.replace(scene.find("samples=1"), 9, std::format("{}\ndisable multisample", samples));
            return forked([&] {
                return run_board({.trace = scene,
                                  .overrides = {"raster.architecture=" + GetParam()},
                                  .checked = false})
                    .images();
            });
        };
        EXPECT_EQ(get_checksums("samples=1"), get_checksums(seed % 2 == 0 ? "samples=2" : "samples=4"))
            << seed;
    }
}

TEST_P(multisampling, resolves_for_read_back_and_copies) {
    const board_run run = run_trace(
        open_window(4, "double") +
        "rect 0 0 0.5 8\nread_pixels 0 0 1 1 rgba unsigned_byte\nraster_pos 10 0\ncopy_pixels 0 0 1 1 color\n"
        "copy_tex_image_2d texture_2d 0 rgba8 0 0 1 1 0\nget_tex_image texture_2d 0 rgba "
        "unsigned_byte\nswap_buffers\n");
    EXPECT_THAT(run.replies,
                testing::ElementsAre(std::vector<word>{0x80808080}, std::vector<word>{0x80808080}));
    EXPECT_EQ(run.color(0, 0), 0x808080U);
    EXPECT_EQ(run.color(10, 0), 0x808080U);
}

TEST_P(multisampling, keeps_the_samples_of_windows_apart) {
    const board_run run = run_trace(
        "window 20 21 samples=2 y=3\nrect -1 -1 1 1\n"
        "window 20 30 samples=4 id=1 x=20\ncolor 1 0 0\nrect -1 -1 1 1\n"
        "window 20 9 samples=2 id=2 y=24\nrect -1 -1 1 1\nwindow 20 3 samples=4 id=3\nrect -1 -1 1 1\n"
        "select_window 0\nviewport 0 0 20 21\nenable blend\nblend_func zero src_color\ncolor 0 1 1\nrect -1 "
        "-1 1 1\nswap_buffers\n",
        {"raster.fast_clear=true"});
    for (int i = 0; i < 20 * 21; ++i) ASSERT_EQ(run.color(i % 20, i / 20), 0x00ffffU) << i;
}

TEST_P(multisampling, shades_each_pixel_once_and_moves_the_bytes_of_the_closed_form) {
    const std::string frame = clear_all + cover_window + "swap_buffers\n";
    const board_run run = run_trace(open_window(4) +
                                    "enable depth_test\nenable texture_2d\n"
                                    "tex_parameter texture_2d texture_min_filter nearest\ntex_image_2d "
                                    "texture_2d 0 rgb 1 1 0 rgb float 1 1 1\n" +
                                    frame + frame);
    constexpr std::uint64_t pixel_count = 2 * window_pixel_count;
    for (const char* counter : {"raster.fragments", "raster.fragments_shaded", "raster.fragments_textured",
                                "raster.resolved_pixels"})
        EXPECT_EQ(run.count(counter), pixel_count) << counter;
    EXPECT_EQ(run.count("raster.samples"), 4 * pixel_count);
    constexpr std::uint64_t pixel_bytes = 4 * pixel_count;
    constexpr std::uint64_t sample_bytes = 4 * pixel_bytes;
    // In memory, samples are cleared, drawn and resolved. On chip, only the resolved pixels leave.
    EXPECT_EQ(run.count("color_memory.color.bytes_written"),
              pixel_bytes + (is_tiled() ? 0 : 2 * sample_bytes));
    EXPECT_EQ(run.count("color_memory.color.bytes_read"), is_tiled() ? 0 : sample_bytes);
    EXPECT_EQ(run.count("depth_memory.bytes_written"), is_tiled() ? 0 : 2 * sample_bytes);
    EXPECT_EQ(run.count("depth_memory.bytes_read"), is_tiled() ? 0 : sample_bytes);
    EXPECT_EQ(run.count("raster.resolve_bytes"), is_tiled() ? 0 : sample_bytes + pixel_bytes);
    const double bytes_per_sample = GetParam() == "deferred" ? 12 : 8;
    EXPECT_EQ(run.record.ratings.at("raster.tile_bytes"),
              is_tiled() ? 32 * 32 * (4 * bytes_per_sample + 4) : 0);
}

TEST_P(multisampling, moves_the_samples_that_a_later_frame_blends_with) {
    const board_run run =
        run_trace(open_window(2) + "clear color_buffer_bit\nswap_buffers\nenable blend\n" + cover_window);
    constexpr std::uint64_t pixel_bytes = 4 * window_pixel_count;
    EXPECT_EQ(run.count("color_memory.color.bytes_written"), (2 + (is_tiled() ? 2 : 4)) * pixel_bytes);
    EXPECT_EQ(run.count("color_memory.color.bytes_read"), (is_tiled() ? 2 : 6) * pixel_bytes);
}

TEST_P(multisampling, takes_a_pass_for_each_group_of_samples) {
    const board_run run = run_trace(open_window(4) + "enable blend\n" + clear_all + cover_window,
                                    {"raster.samples_per_clock=2", "raster.clock_mhz=100"});
    constexpr ps two_passes = ps{2} * 10'000 * window_pixel_count;
    EXPECT_EQ(run.count("raster.pixel_ps"), two_passes);
    EXPECT_EQ(run.count("raster.clear_ps"), two_passes / 4);
    EXPECT_EQ(run.count("raster.resolve_ps"), two_passes / 4);
}

TEST_P(multisampling, counts_samples_in_an_occlusion_query) {
    const board_run run =
        run_trace(open_window(4) + "begin_query 1\nrect 0 0 10.5 10\nend_query\nget_query_result 1\n");
    EXPECT_EQ(run.replies.at(0), std::vector<word>{420});
}

TEST(multisampled_window, names_the_parameter_that_it_exceeds) {
    const auto get_error = [](const char* trace, const char* machine, const char* setting) {
        return forked([&]() -> std::string {
            try {
                run_board({.trace = trace, .overrides = {setting}, .machine = machine});
            } catch (const input_error& error) {
                return error.what();
            }
            return "";
        });
    };
    using testing::HasSubstr;
    EXPECT_THAT(get_error("window 64 64 samples=3", "xz", "raster.engines=1"),
                HasSubstr("samples must be 1, 2 or 4, got 3"));
    EXPECT_THAT(get_error("window 64 64 samples=4", "xz", "planes.sample_size_kib=1024"),
                HasSubstr("raise planes.sample_size_kib (1024)"));
    EXPECT_EQ(get_error("window 64 64 samples=2", "xz", "planes.sample_size_kib=1024"), "");
    EXPECT_THAT(get_error("window 1280 720 samples=4", "fpga", "raster.engines=4"),
                testing::AllOf(HasSubstr("shared_memory.rows"), HasSubstr("memory.texture_size_kib")));
}

}  // namespace
}  // namespace rastersim
