#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <format>
#include <numeric>

#include "models/core/text.h"
#include "platform/machine_file.h"
#include "tests/pipeline/board.h"
#include "tests/pipeline/random_design.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using testing_support::describe;
using testing_support::forked;

class random_design : public testing::TestWithParam<unsigned> {
protected:
    static int get_sample_count(unsigned seed) { return seed >= 13 && seed <= 18 ? 2 << seed % 2 : 1; }

    board_setup setup{random_scene(GetParam(), get_sample_count(GetParam())), random_timing(GetParam())};
    const testing::ScopedTrace settings{__FILE__, __LINE__,
                                        std::format("--set {}", join(setup.overrides, " --set "))};
};
INSTANTIATE_TEST_SUITE_P(seeds, random_design, testing::Range(1U, 19U));

std::string metrics_and_images(const board_run& run) {
    return describe(run.record) + run.images() +
           std::to_string(extend_crc32(0, run.screen.rgb.data(), run.screen.rgb.size())) + "\n";
}

void expect_conserved(const board_run& run) {
    const run_record& record = run.record;
    for (const auto& [name, states] : record.stages) {
        EXPECT_EQ(states[0].total + states[1].total + states[2].total + states[3].total, record.simulated)
            << name;
    }
    for (const auto& [name, queue] : record.queues) {
        EXPECT_EQ(std::accumulate(queue.time_at_level.begin(), queue.time_at_level.end(), ps{0}),
                  record.simulated)
            << name;
    }
    const auto sum = [&](const std::string& prefix, std::initializer_list<const char*> names) {
        std::uint64_t total = 0;
        for (const char* name : names)
            total += record.counters.count(prefix + name) != 0 ? run.count(prefix + name) : 0;
        return total;
    };
    EXPECT_GT(run.count("raster.fragments"), 0U);
    EXPECT_EQ(run.count("raster.fragments"),
              sum("raster.fragments_", {"written", "failed_mask", "failed_clip_id", "failed_alpha",
                                        "failed_stencil", "failed_depth"}));
    const bool is_distributed = record.stages.contains("binner") || record.stages.contains("router");
    if (!is_distributed) {
        EXPECT_EQ(run.count("geometry.triangles_out"), run.count("raster.triangles"));
    }

    std::array<ps, 4> engines{};
    for (const auto& [name, states] : record.stages) {
        for (std::size_t i = 0; name.rfind("raster", 0) == 0 && i < states.size(); ++i)
            engines[i] += states[i].total;
    }
    EXPECT_EQ(engines[0], sum("raster.", {"setup_ps", "span_overhead_ps", "pixel_ps", "clear_ps", "drain_ps",
                                          "transfer_ps", "resolve_ps"}));
    EXPECT_EQ(engines[3], sum("raster.", {"color_stall_ps", "depth_stall_ps", "texture_stall_ps"}));
    for (const std::string memory : {"color_memory.", "depth_memory.", "texture_memory.", "shared_memory."}) {
        EXPECT_EQ(
            sum(memory, {"bytes_read"}),
            sum(memory, {"color.bytes_read", "depth.bytes_read", "texture.bytes_read", "display.bytes_read",
                         "list.bytes_read", "vertex.bytes_read", "cpu.bytes_read", "dma.bytes_read"}));
        EXPECT_EQ(sum(memory, {"bytes_written"}),
                  sum(memory, {"color.bytes_written", "depth.bytes_written", "texture.bytes_written",
                               "list.bytes_written", "vertex.bytes_written", "cpu.bytes_written",
                               "dma.bytes_written"}));
    }
}

TEST_P(random_design, runs_ahead_exactly_as_in_lockstep_and_conserves_its_counts) {
    setup.waveform = true;
    const auto everything = [this] {
        const board_run run = run_board(setup);
        expect_conserved(run);
        return metrics_and_images(run) + run.waveform;
    };
    const std::string ahead = forked(everything);
    setup.checked = false;
    EXPECT_EQ(ahead, forked(everything));
    setup.waveform = false;
    const std::string unwatched = forked(everything);
    EXPECT_EQ(ahead.substr(0, unwatched.size()), unwatched);
    setup.checked = setup.waveform = setup.lockstep = true;
    EXPECT_EQ(ahead, forked(everything));
}

TEST_P(random_design, draws_the_same_whatever_its_timing) {
    const auto images = [this] { return run_board(setup).images(); };
    const std::string varied = forked(images);
    setup.overrides = {"display.mode=640x480_60"};
    EXPECT_EQ(varied, forked(images));
}

TEST(example_traces, run_ahead_exactly_as_in_lockstep_on_two_engines_with_one_memory) {
    for (const char* name : {"contours", "convolution", "cross_section", "csg", "depth_planes_copy",
                             "desktop", "hollow_polygons", "molecule", "nurbs", "pixels_2d", "sphere_images",
                             "stereo", "texture_filters"}) {
        board_setup setup{std::format("include \"{}/traces/{}.cmds\"", SOURCE_DIR, name),
                          {"raster.engines=2", "memory.organization=shared", "color_cache.size_bytes=4096"}};
        const auto results = [&] { return metrics_and_images(run_board(setup)); };
        setup.checked = false;
        const std::string ahead = forked(results);
        setup.checked = setup.lockstep = true;
        EXPECT_EQ(ahead, forked(results)) << name;
    }
}

TEST_P(random_design, shares_one_memory_among_engines_exactly_as_in_lockstep) {
    setup = {
        "window 120 90 double\nrepeat 2\nclear color_buffer_bit depth_buffer_bit\nrepeat 40\nrotate 17 1 2 "
        "3\n"
        "disable depth_test\nrect 0.2 0.2 0.3 0.4\nenable depth_test\nsphere 0.7 5 4\n"
        "begin lines\nvertex 0 0 0\nvertex 1 0 1\nend\nend_repeat\nswap_buffers\nend_repeat\n",
        setup.overrides};
    setup.overrides.insert(
        setup.overrides.end(),
        {std::format("raster.engines={}", 2 + GetParam() % 3), "memory.organization=shared",
         "planes.double_buffer=separate", "color_cache.size_bytes=0", "depth_cache.size_bytes=0",
         "raster.hierarchical_z=false", "raster.fast_clear=false", "raster.depth_compression=false"});
    const auto results = [&] { return metrics_and_images(run_board(setup)); };
    setup.checked = false;
    const std::string ahead = forked(results);
    setup.lockstep = true;
    EXPECT_EQ(ahead, forked(results));
}

TEST(random_designs, two_hundred_run_ahead_exactly_as_in_lockstep_with_every_link_checked) {
    for (unsigned seed = 1000; seed < 1200; ++seed) {
        board_setup setup{random_scene(seed), random_timing(seed)};
        const auto results = [&] { return metrics_and_images(run_board(setup)); };
        const std::string ahead = forked(results);
        setup.lockstep = true;
        ASSERT_EQ(ahead, forked(results)) << "seed " << seed;
    }
}

TEST(presets, run_ahead_exactly_as_in_lockstep_with_every_link_checked) {
    for (const std::string& name : preset_names()) {
        if (read_machine_file(name).kind != "pipeline") continue;
        board_setup setup{
            "window 160 120 double\nenable depth_test\ntex_parameter texture_2d texture_min_filter linear\n"
            "tex_image_2d texture_2d 0 rgb 2 1 0 rgb float 1 0 0 0 1 1\nrepeat 2\n"
            "clear color_buffer_bit depth_buffer_bit\ndisable texture_2d\nsphere 0.8 12 9\nenable "
            "texture_2d\n"
            "enable blend\nrotate 30 1 1 0\ntorus 0.2 0.7 8 12\nswap_buffers\nend_repeat\n",
            {},
            name};
        const auto results = [&] { return metrics_and_images(run_board(setup)); };
        const std::string ahead = forked(results);
        setup.lockstep = true;
        EXPECT_EQ(ahead, forked(results)) << name;
    }
}

TEST(display, scans_ahead_exactly_as_in_lockstep_while_the_pipeline_is_slow) {
    const std::string frames =
        "window 200 200 double\nenable depth_test\nrepeat 4\nclear color_buffer_bit depth_buffer_bit\nrepeat "
        "300\n"
        "rotate 7 1 2 3\nrect 0.2 0.2 0.3 0.4\nend_repeat\nswap_buffers\nend_repeat\n";
    for (const std::string change : {"raster.engines=1", "raster.engines=3", "planes.triple_buffer=true",
                                     "planes.addresses=tiled", "display.swap_interval=0"}) {
        board_setup setup{frames, {"planes.double_buffer=separate", "display.mode=640x480_60", change}};
        const auto results = [&] { return metrics_and_images(run_board(setup)); };
        setup.checked = false;
        const std::string ahead = forked(results);
        setup.lockstep = true;
        EXPECT_EQ(ahead, forked(results)) << change;
    }
}

TEST(table_loads, that_outlast_the_frame_are_counted_as_in_lockstep) {
    board_setup setup{"window 8 8\nwait_retrace\ncolor_map 0 1 1 1\ncolor_map 1 1 1 1\n",
                      {"display.mode=640x480_60"}};
    const auto words = [&] { return std::to_string(run_board(setup).count("display.table_words")); };
    const std::string ahead = forked(words);
    setup.lockstep = true;
    EXPECT_EQ(ahead, forked(words));
}

class few_random_designs : public random_design {};
INSTANTIATE_TEST_SUITE_P(seeds, few_random_designs, testing::Values(13U, 16U, 101U, 102U, 103U, 123U));

TEST_P(few_random_designs, give_the_same_results_with_a_waveform_and_on_every_simd_target) {
    const auto results = [this] { return metrics_and_images(run_board(setup)); };
    const std::string plain = forked(results);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        setup.waveform = !setup.waveform;
        const std::string forced = forked([&] {
            hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
            return results();
        });
        EXPECT_EQ(plain, forced) << hwy::TargetName(target);
    }
}

TEST_P(few_random_designs, draw_the_same_on_memories_that_stall_and_reorder) {
    setup.overrides = random_timing(GetParam(), true);
    const auto images = [this] { return run_board(setup).images(); };
    const std::string orderly = forked(images);
    setup.random_stall_memories = true;
    EXPECT_EQ(orderly, forked(images));
}

}  // namespace
}  // namespace rastersim
