// Defaults that once gave a wrong rate or verdict, run as a user runs them.
#include <format>
#include <random>
#include <ranges>

#include "testbench/results/bottleneck.h"
#include "testbench/results/metrics.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

using testing::Not;

class validity : public program_test {
protected:
    static run_record run(const std::string& arguments) {
        shell("rastersim run --no-images --out out " + arguments);
        return record_in("out");
    }
    static double get_fps(const run_record& record) { return per_second(record, record.frames.size()); }
    static std::string get_limit(const run_record& record) { return get_bottleneck(run_ranking(record)); }
    static std::vector<std::string> get_codes(const run_record& record) {
        return {std::from_range, record.diagnostics | std::views::transform(&diagnostic::code)};
    }
};
using overrides = validity;
using skipped_frames = validity;

/// `light_count` frames with one small triangle, then `heavy_count` that fill the window 20 times.
std::string make_game_trace(int light_count, int heavy_count) {
    return std::format(
        "rastersim-trace 1\nwindow 320 240\n"
        "repeat {}\nclear color_buffer_bit\nrect 0 0 0.1 0.1\nswap_buffers\nend_repeat\n"
        "repeat {}\nclear color_buffer_bit\nrotate 5 0 0 1\nrepeat 20\nrect -1 -1 1 0.5\nend_repeat\n"
        "swap_buffers\nend_repeat\n",
        light_count, heavy_count);
}

TEST_F(validity, a_display_underflow_invalidates_the_run) {
    const std::string arguments = "synthetic:tmesh,count=300 --set memory.organization=shared ";
    const run_record starved = run(arguments + "--set shared_memory.width_bits=16");
    EXPECT_FALSE(starved.diagnostics.is_valid());
    EXPECT_THAT(get_codes(starved), testing::ElementsAre("display_underflow"));
    EXPECT_THAT(read("out/results.json"), HasSubstr("\"valid\": false"));
    EXPECT_TRUE(run(arguments + "--set shared_memory.width_bits=64").diagnostics.empty());
}

TEST_F(validity, a_late_first_frame_misses_retraces_and_is_blamed_on_what_made_it_late) {
    const run_record record = run("synthetic:fill,count=80,double --machine generic");
    EXPECT_EQ(get_limit(record), "raster");
    EXPECT_EQ(get_total(record, "display.missed_retraces"), get_total(record, "display.retraces") - 1);
    EXPECT_EQ(get_limit(run("synthetic:fill,count=1,double --machine generic")), "display");
}

TEST_F(validity, a_short_wait_for_the_retrace_is_not_blamed_for_a_long_frame) {
    write("wait.cmds",
          "rastersim-trace 1\nwindow 640 480\nrepeat 40\nrect -1 -1 1 1\nend_repeat\nwait_retrace\n");
    EXPECT_EQ(get_limit(run("wait.cmds --machine generic")), "raster");
    write("wait.cmds",
          "rastersim-trace 1\nwindow 640 480\nrepeat 2\nrect -1 -1 1 1\nend_repeat\nwait_retrace\n");
    EXPECT_EQ(get_limit(run("wait.cmds --machine generic")), "display");
}

TEST_F(validity, one_frame_gives_the_rate_and_bottleneck_of_many) {
    for (const char* machine_arguments :
         {"--set memory.organization=shared --set shared_memory.width_bits=32", "--machine thingy",
          "--machine voodoo1"}) {
        const run_record one =
            run(std::format("synthetic:tmesh,count=300,no_clear,frames=1 {}", machine_arguments));
        const run_record many =
            run(std::format("synthetic:tmesh,count=300,no_clear,frames=200 {}", machine_arguments));
        EXPECT_NEAR(get_fps(one) / get_fps(many), 1, 0.1) << machine_arguments;
        EXPECT_EQ(get_limit(one), get_limit(many)) << machine_arguments;
    }
    EXPECT_NEAR(get_fps(run("synthetic:tmesh,count=300,double")), 60, 0.001);
}

TEST_F(validity, burst_padding_counts_as_moved_and_not_as_useful) {
    const run_record record =
        run("synthetic:points,z,count=500 --set planes.depth_bits=16 --set depth_memory.kind=sdram "
            "--set depth_memory.width_bits=16 --set depth_memory.banks=1 --set depth_memory.burst_words=8");
    EXPECT_EQ(get_total(record, "depth_memory.bytes_read"), 500 * 16);
    EXPECT_EQ(get_total(record, "depth_memory.depth.useful_bytes") * 8,
              get_total(record, "depth_memory.bytes_read") + get_total(record, "depth_memory.bytes_written"));
}

TEST_F(validity, a_polygon_offset_of_one_unit_always_resolves) {
    std::mt19937 random(1);
    const auto pick = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    std::string trace =
        "rastersim-trace 1\nwindow 128 128\nmatrix_mode projection\n"
        "frustum -0.3 0.3 -0.3 0.3 0.5 100\nenable depth_test\npolygon_offset 0 -1\n";
    for (int i = 0; i < 300; ++i) {
        std::string triangle = "begin triangles\n";
        for (int corner = 0; corner < 3; ++corner)
            triangle +=
                std::format("vertex {:.3f} {:.3f} {:.3f}\n", pick(-3, 3), pick(-3, 3), pick(-9, -0.6));
        trace += std::format(
            "clear depth_buffer_bit\ndisable polygon_offset_fill\n{0}end\n"
            "enable polygon_offset_fill\n{0}end\n",
            triangle);
    }
    write("offset.cmds", trace);
    for (const char* arguments :
         {"", "--machine voodoo1", "--set planes.depth_bits=32", "--set raster.hierarchical_z=true"}) {
        const run_record record = run(std::format("offset.cmds {}", arguments));
        EXPECT_GT(get_total(record, "raster.fragments"), 100'000);
        EXPECT_EQ(get_total(record, "raster.fragments_failed_depth"), 0) << arguments;
    }
}

TEST_F(overrides, that_cannot_take_effect_name_what_would_enable_them) {
    for (const auto& [arguments, condition] : std::vector<std::pair<const char*, const char*>>{
             {"--machine voodoo1 --set color_memory.banks=2", "memory.organization=separate"},
             {"--machine voodoo1 --set geometry.engines=8", "geometry.location=card"},
             {"--set depth_cache.ways=2", "depth_cache.size_bytes above 0"},
             {"--set Display.Custom_Width_Pixels=640", "display.mode=custom"},
             {"--set shared_memory.width_bits=32", "memory.organization=shared"},
             {"--set raster.tile_pixels=64", "raster.engines above 1 and raster.split=tile"}}) {
        for (const char* verb : {"run", "sweep", "explain"})
            EXPECT_THAT(shell(std::format("rastersim {} scene.cmds {}", verb, arguments), 2),
                        HasSubstr(condition));
    }
    shell("rastersim run scene.cmds --set depth_cache.ways=2 --set depth_cache.size_bytes=1024");
}

TEST_F(overrides, of_the_custom_mode_apply_to_a_trace_that_selects_it) {
    write("custom.cmds", "rastersim-trace 1\nwindow 8 8\nvideo_mode custom\nwait_retrace\nswap_buffers\n");
    EXPECT_NEAR(get_rating(run("custom.cmds --set display.custom_pixel_clock_mhz=20"), "display.refresh_hz"),
                30.16, 0.01);
}

TEST_F(overrides, need_only_apply_to_some_point_of_a_sweep) {
    shell("rastersim sweep scene.cmds --vary machine=xz,voodoo1 --vary geometry.engines=1,2 --out sweep");
    const std::string table = read("sweep/sweep.csv");
    EXPECT_THAT(table, HasSubstr("rastersim run --machine xz --set geometry.engines=2 scene.cmds"));
    EXPECT_THAT(table, HasSubstr("rastersim run --machine voodoo1 scene.cmds"));
    EXPECT_THAT(shell("rastersim sweep scene.cmds --machine voodoo1 --vary geometry.engines=1,2", 2),
                HasSubstr("geometry.location=card"));
}

TEST_F(overrides, of_the_swap_interval_win_over_a_recording) {
    write("paced.cmds",
          "rastersim-trace 1\nwindow 8 8 double\nswap_interval 3\nrepeat 4\nswap_buffers\nend_repeat\n");
    EXPECT_NEAR(get_fps(run("paced.cmds")), 20, 0.01);
    EXPECT_NEAR(get_fps(run("paced.cmds --set display.swap_interval=2")), 30, 0.01);
    EXPECT_NEAR(get_fps(run("paced.cmds --set display.swap_interval=1")), 60, 0.01);
    shell("cp out/machine.toml resolved.toml");
    EXPECT_NEAR(get_fps(run("paced.cmds --machine resolved.toml")), 60, 0.01);
}

TEST_F(skipped_frames, count_in_no_metric) {
    write("game.cmds", make_game_trace(3, 5));
    const run_record all = run("game.cmds --set raster.engines=2");
    const run_record counted = run("game.cmds --set raster.engines=2 --skip-frames 3 --frames 4");
    ASSERT_EQ(counted.frames.size(), 4);
    for (std::size_t frame = 0; frame < 4; ++frame) {
        EXPECT_EQ(counted.frames[frame].crc32, all.frames[3 + frame].crc32);
        EXPECT_NEAR(ratio(counted.frames[frame].time, all.frames[3 + frame].time), 1, 0.01);
    }
    EXPECT_EQ(counted.draws, 4 * 21);
    EXPECT_EQ(get_total(counted, "geometry.primitives_in"), 4 * 20 * 2);
    EXPECT_EQ(std::ranges::fold_left(counted.heat_maps.at("overdraw").cells, 0ULL, std::plus()),
              get_total(counted, "raster.fragments"));
    EXPECT_EQ(std::ranges::fold_left(counted.distributions.at("color_memory.color.latency").bins, 0ULL,
                                     std::plus()),
              get_total(counted, "color_memory.color.accesses"));
    for (const auto& [name, queue] : counted.queues)
        EXPECT_EQ(std::ranges::fold_left(queue.time_at_level, ps{0}, std::plus()), counted.simulated) << name;
    for (const draw_record& draw : counted.costliest_draws) EXPECT_LT(draw.frame, 4);
}

TEST_F(skipped_frames, leave_no_images_and_work_in_every_command) {
    write("game.cmds", make_game_trace(2, 2));
    shell("rastersim run game.cmds --skip-frames 2 --out out");
    EXPECT_TRUE(files_in("out").contains("frame-0001.png"));
    EXPECT_FALSE(files_in("out").contains("frame-0002.png"));
    shell("rastersim sweep game.cmds --skip-frames 2 --vary raster.engines=1,2 --out sweep");
    EXPECT_THAT(read("sweep/sweep.csv"), HasSubstr("--skip-frames 2"));
    shell("rastersim explain game.cmds --skip-frames 3 --out explain");
    EXPECT_EQ(run("synthetic:tmesh,count=10 --skip-frames 2").frames.size(), 1);
    EXPECT_THAT(shell("rastersim run game.cmds --skip-frames 4", 2), HasSubstr("frame count of 4"));
}

TEST_F(skipped_frames, are_suggested_when_early_frames_differ) {
    write("game.cmds", make_game_trace(12, 4));
    EXPECT_THAT(shell("rastersim run game.cmds"), HasSubstr("--skip-frames 12"));
    EXPECT_THAT(shell("rastersim run game.cmds --skip-frames 12"), Not(HasSubstr("--skip-frames")));
    EXPECT_THAT(shell("rastersim run synthetic:tmesh,count=100,frames=4"), Not(HasSubstr("--skip-frames")));
}

}  // namespace
}  // namespace rastersim
