#include "tests/analysis/browser.h"
#include "tests/analysis/program_run.h"

namespace rastersim::analysis_sample {

using testing::HasSubstr;
using testing::Not;

TEST(run_page, clips_nothing_when_hierarchical_z_passes_the_peak) {
    const program_run run(
        "run synthetic:fill,z,overdraw=16,order=front_to_back --machine generic --set "
        "raster.hierarchical_z=true");
    const run_record record = run.load_results().record;
    ASSERT_GT(get_metric(record, "pixels_per_second"),
              2 * get_rating(record, "raster.peak_pixels_per_second"));
    EXPECT_THAT(show_in_browser(run.load_report()).text, HasSubstr("of peak with hierarchical Z"));
}

TEST(run_page, gives_slow_single_buffered_frames_in_refresh_periods) {
    const std::string text =
        show_in_browser(program_run("run synthetic:fill,count=20,frames=2").load_report()).text;
    EXPECT_THAT(text, HasSubstr("Refresh periods"));
    EXPECT_THAT(text, Not(HasSubstr("Missed")));
}

TEST(run_page, shows_the_refreshes_that_a_vector_generator_misses) {
    const program_run run("run traces/small/rocks.asm --machine dvg --set dvg.refresh_hz=300 --frames 4");
    EXPECT_THAT(run.result.output, HasSubstr("Limited by the vector generator"));
    EXPECT_THAT(run.result.output, HasSubstr("4 missed"));
    const std::string text = show_in_browser(run.load_report()).text;
    EXPECT_THAT(text, HasSubstr("4missed refreshes"));
    EXPECT_THAT(text, HasSubstr("Missed refreshes"));
}

TEST(run_page, a_vector_generator_that_misses_no_refresh_is_limited_by_its_timer) {
    // The list takes 85% of the period.
    const program_run run("run traces/small/rocks.asm --machine dvg --set dvg.refresh_hz=200");
    EXPECT_THAT(run.result.output, HasSubstr("Limited by the display"));
    EXPECT_NEAR(get_metric(run.load_results().record, "fps"), 200, 0.01);
}

TEST(run_page, rates_a_vector_generator_without_its_skipped_frames) {
    const scratch_directory directory;
    // The host replaces the first instruction with HALT after the first pass.
    const std::string list = directory.write("list.asm", "vctr 500, 0, 7, 9\nhalt\n.at 5000\n.org 0\nhalt");
    const auto get_max_rate = [&](const std::string& options) {
        return get_rating(program_run("run --machine dvg " + list + options).load_results().record,
                          "dvg.most_refresh_hz");
    };
    EXPECT_GT(get_max_rate(" --skip-frames 1"), 100 * get_max_rate(""));
}

TEST(run_page, warns_of_a_list_that_never_halts) {
    const scratch_directory directory;
    const program_run run("run --machine avg " + directory.write("loop.asm", "top: cntr\njmpl top"));
    EXPECT_TRUE(run.load_results().record.diagnostics.is_valid());
    EXPECT_THAT(show_in_browser(run.load_report()).text, HasSubstr("Warning (endless_list): first at word"));
}

TEST(run_page, of_a_small_machine_has_an_unshrunken_image_and_only_cards_that_apply) {
    for (const char* arguments :
         {"rectangles.csv --machine fillrect", "crossing.csv --machine zchip", "turn.csv --machine tiny3d",
          "title.asm --machine avg", "rocks.asm --machine dvg"}) {
        SCOPED_TRACE(arguments);
        const shown_page page =
            show_in_browser(program_run(std::string("run traces/small/") + arguments).load_report(), R"(
            const image = document.querySelector('img');
            const labels = [...document.querySelectorAll('.tile span, h3')].map(label => label.textContent)
                .concat(Object.values(Chart.instances).flatMap(chart => chart.data.labels ?? []));
            document.querySelector('section:last-child').remove();  // the folded lists of all counters
            return [image.width % image.naturalWidth, image.width >= 512, ...labels.filter(label => label.includes('_'))];)");
        EXPECT_EQ(page.script_result, "0,true");
        EXPECT_THAT(page.text, HasSubstr("What it did"));
        for (const char* irrelevant : {"VRAM", "Page hits", "Missed", "Half are under"})
            EXPECT_THAT(page.text, Not(HasSubstr(irrelevant)));
    }
}

}  // namespace rastersim::analysis_sample
