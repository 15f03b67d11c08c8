#include <format>
#include <regex>

#include "testbench/workload/workload.h"
#include "tests/pipeline/random_design.h"
#include "tests/run/program_test.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using testing::Each;
using testing::Not;

class timing_only : public program_test {
protected:
    /// All times and counters.
    static std::string measure(const std::string& arguments) {
        shell("rastersim run --no-images --out out " + arguments);
        run_record record = record_in("out");
        frame_list frames;
        for (std::size_t i = 0; i < record.frames.size(); ++i) frames.push_back({record.frames[i].time, 0});
        record.frames = frames;
        return testing_support::describe(record);
    }
    static void expect_equal_timing(const std::string& arguments) {
        EXPECT_EQ(measure(arguments + " --timing-only"), measure(arguments)) << arguments;
    }
};

const std::string mipmapped_alpha_texture =
    "\nbuild_2d_mipmaps texture_2d rgba 2 2 rgba unsigned_byte hex ff0000ff00ff0010204060800000ffc0\n"
    "tex_parameter texture_2d texture_min_filter linear_mipmap_linear\nenable texture_2d\n";

TEST_F(timing_only, gives_the_times_and_counters_of_a_full_run_on_random_scenes_and_designs) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::string scene = random_scene(seed);
        const bool keeps_reads = seed % 8 == 0;
        if (!keeps_reads) scene = std::regex_replace(scene, std::regex("\n(read_pixels|copy_|accum).*"), "");
        if (seed % 2 == 1) scene.insert(scene.find("\npolygon_stipple"), mipmapped_alpha_texture);
        write("random.cmds", "rastersim-trace 1\n" + scene);
        EXPECT_TRUE(keeps_reads || !may_read_colors("random.cmds", planes_config(), std::nullopt));
        // Unlike --set, a machine file may hold settings that have no effect.
        std::string machine = "format = 1\nbase = \"xz\"\n";
        for (const std::string& setting : random_timing(seed))
            machine +=
                std::regex_replace(setting, std::regex("=(?!true|false)(.*[a-z].*)"), "=\"$1\"") + "\n";
        write("random.toml", machine);
        SCOPED_TRACE(seed);
        expect_equal_timing("random.cmds --machine random.toml");
    }
}

TEST_F(timing_only, computes_the_colors_that_reach_a_test_in_a_later_frame) {
    write("copy.cmds",
          "rastersim-trace 1\nwindow 64 64\nrect -1 -1 0 1\nswap_buffers\n"
          "Copy_Tex_Image_2d texture_2d 0 intensity 0 0 64 64 0\nenable texture_2d\n"
          "tex_parameter texture_2d texture_min_filter nearest\nenable alpha_test\nalpha_func greater 0.5\n"
          "tex_coord 0.2 0.5\nrect -1 -1 1 1\nswap_buffers\n");
    shell("rastersim convert copy.cmds copy.cmdz");
    const std::string expected = measure("copy.cmds");
    EXPECT_EQ(record_in("out").counters.at("raster.fragments_failed_alpha").total, 0);
    for (const char* workload : {"copy.cmds", "copy.cmdz", "<(cat copy.cmds)"})
        EXPECT_EQ(measure(std::format("{} --timing-only", workload)), expected) << workload;
}

TEST_F(timing_only, leaves_no_images_or_checksums_and_is_the_default_of_a_sweep) {
    shell("rastersim run scene.cmds --timing-only --out fast && rastersim run scene.cmds --out full");
    EXPECT_THAT(files_in("fast"), Each(Not(HasSubstr(".png"))));
    EXPECT_THAT(read("fast/results.json"), Not(HasSubstr("crc32")));
    EXPECT_THAT(shell("rastersim compare fast full"), HasSubstr("not compared"));
    shell("rastersim sweep scene.cmds --vary raster.engines=1,2 --out default");
    shell("rastersim sweep scene.cmds --vary raster.engines=1,2 --images --out images");
    shell("grep -q crc32 default/points/*/results.json", 1);
    shell("grep -q crc32 images/points/*/results.json");
}

}  // namespace
}  // namespace rastersim
