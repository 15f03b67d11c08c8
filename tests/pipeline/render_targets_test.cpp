// Render targets, mipmap generation and occlusion queries take time and move bytes on every architecture.
#include <gmock/gmock.h>

#include "tests/pipeline/architecture_test.h"

namespace rastersim {
namespace {

/// Its rows are whole, so no memory word is padded.
const std::string covering_triangle =
    "viewport 0 0 128 128\nbegin triangles\nvertex -1 -1\nvertex 1 -1\nvertex -1 1\nend\n";

class render_targets : public architecture_test {};
INSTANTIATE_TEST_SUITE_P(architectures, render_targets, architecture_test::list_architectures());

TEST_P(render_targets, pass_through_the_color_and_texture_memories) {
    const board_run run = run_trace("window 64 64\nclear color_buffer_bit\n" + covering_triangle +
                                    "copy_tex_image_2d texture_2d 0 rgba8 0 0 64 64 0\nswap_buffers\n");
    constexpr std::uint64_t image_bytes = std::uint64_t{64} * 64 * 4;
    EXPECT_EQ(run.count("color_memory.color.bytes_written"), (is_tiled() ? 1 : 2) * image_bytes);
    EXPECT_EQ(run.count("color_memory.color.bytes_read"), image_bytes);
    EXPECT_EQ(run.count("texture_memory.bytes_written"), image_bytes);
    EXPECT_GE(run.count("raster.transfer_ps"), ps{64} * 64 * 20'000);
}

TEST_P(render_targets, copy_pixels_from_another_window) {
    const board_run run = run_trace(
        "window 32 32 samples=4\ncolor 1 0 0\nrect -1 -1 -0.96875 1\n"
        "window 16 16 id=1 x=32\nwindow_pos 3 0\ncopy_pixels 0 20 2 8 color 0\nswap_buffers\n",
        {"raster.engines=2"});
    EXPECT_EQ(run.color(3, 7), 0x800000U);
    EXPECT_EQ(run.color(4, 7), 0U);
    EXPECT_EQ(run.color(3, 8), 0U);
    EXPECT_EQ(run.count("raster.pixels_copied"), 16U);
}

TEST_P(render_targets, generate_mipmaps_from_texture_memory_at_the_filter_rate) {
    const board_run run = run_trace(
        "window 64 64\ncopy_tex_image_2d texture_2d 0 rgba8 0 0 64 64 0\nswap_buffers\ngenerate_mipmap "
        "texture_2d\nswap_buffers\n",
        {"texture.texels_per_clock=1"});
    const auto get_second_frame = [&](const char* name) { return run.record.counters.at(name).frames[1]; };
    constexpr std::uint64_t texel_count = 1024 + 256 + 64 + 16 + 4 + 1;
    EXPECT_EQ(get_second_frame("raster.texels_generated"), texel_count);
    EXPECT_GE(get_second_frame("texture_memory.bytes_read"), texel_count * 4 * 4);
    EXPECT_GE(get_second_frame("texture_memory.bytes_written"), texel_count * 4);
    EXPECT_GE(get_second_frame("raster.transfer_ps"), texel_count * 4 * 20'000);
    EXPECT_GE(run.record.frames.times()[1], texel_count * 4 * 20'000);
}

TEST_P(render_targets, answer_an_occlusion_query_after_its_fragments_are_tested) {
    const board_run run = run_trace(
        "window 64 64\nenable depth_test\nclear depth_buffer_bit\nrect -1 -1 0 1\nswap_buffers\n"
        "color_mask 0 0 0 0\ndepth_mask 0\nbegin_query 1\n" +
        covering_triangle + "end_query\nget_query_result 1\nswap_buffers\n");
    const auto get_second_frame = [&](const char* name) { return run.record.counters.at(name).frames[1]; };
    EXPECT_EQ(run.replies.at(0), std::vector<word>{64 * 32});
    EXPECT_EQ(get_second_frame("raster.fragments_failed_depth"), 64U * 32);
    EXPECT_EQ(get_second_frame("depth_memory.bytes_read"), 64U * 64 * 4);
    EXPECT_EQ(get_second_frame("color_memory.color.bytes_written"), 0U);
    // The host waits for the reply while the engine iterates.
    EXPECT_GE(run.time("host", stage_state::blocked) + run.time("host", stage_state::starved),
              get_second_frame("raster.pixel_ps"));
    EXPECT_GE(get_second_frame("raster.pixel_ps"), ps{64} * 64 * 20'000);
}

}  // namespace
}  // namespace rastersim
