#include "tests/analysis/browser.h"
#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

std::string study_output(const std::string& name) {
    const analysis_sample::scratch_directory directory;
    const program_result sweep =
        run_program({RASTERSIM_PROGRAM, "sweep", RASTERSIM_STUDIES "/" + name, "--out", directory / "out"});
    EXPECT_EQ(sweep.status, 0) << sweep.output;
    return sweep.output;
}

analysis_sample::shown_page get_report(const char* command, const std::string& generator) {
    const analysis_sample::scratch_directory directory;
    EXPECT_EQ(run_program(command_words(command, generator, "", directory / "out")).status, 0);
    std::stringstream page;
    page << std::ifstream(directory / "out/report.html").rdbuf();
    return analysis_sample::show_in_browser(page.str());
}

}  // namespace

TEST(studies, reach_the_conclusions_that_the_tutorial_draws) {
    EXPECT_THAT(study_output("engines_and_size.toml"),
                HasSubstr("With geometry.engines=4 the limit moves from geometry to raster"));
    EXPECT_THAT(study_output("z_cache.toml"),
                HasSubstr("fastest design is raster.hierarchical_z=true depth_cache.size_bytes=262144"));
    EXPECT_THAT(study_output("shared_dram.toml"), ContainsRegex("ddr +32 +7.5 +display .* meets"));
    EXPECT_THAT(study_output("fifo_depth.toml"), HasSubstr("fastest design is command.fifo_words=16384"));
}

TEST(studies, show_that_only_tiling_keeps_the_fpga_within_both_requirements) {
    const std::string output = study_output("fpga.toml");
    EXPECT_THAT(output, ContainsRegex("deferred +4 [^\n]*front +meets"));
    EXPECT_THAT(output, testing::Not(ContainsRegex("immediate +[14] [^\n]*meets")));
}

TEST(the_report, of_a_real_run_draws_every_view) {
    const analysis_sample::shown_page shown = get_report("run", "tmesh,lit,texture,count=600,frames=3");
    EXPECT_EQ(shown.images, 1);
    for (const char* view :
         {"Load on each resource", "Costliest draws", "Frame times", "From peak to written",
          "Useful against moved", "Over time", "Roofline", "Depth memory: depth latency", "ommand: fifo",
          "Overdraw", "Memory traffic", "Mean power by block", "Energy of each frame"}) {
        EXPECT_THAT(shown.text, HasSubstr(view));
    }
}

TEST(the_report, of_an_explanation_draws) {
    EXPECT_EQ(get_report("explain", "tmesh,lit,count=600").charts, 3);
}

}  // namespace rastersim::choices
