#include "testbench/results/report/report.h"

#include <gmock/gmock.h>

#include <random>

#include "testbench/output/png.h"
#include "testbench/study/compare.h"
#include "testbench/study/sweep_study.h"
#include "tests/analysis/browser.h"
#include "tests/analysis/sample.h"

namespace rastersim::analysis_sample {
namespace {

constexpr std::size_t largest_report = 10'000'000;

/// An image that does not compress.
std::string noise_png(unsigned seed) {
    rgb_image image(400, 300);
    std::generate(image.rgb.begin(), image.rgb.end(), std::minstd_rand(seed));
    return encode_png(image);
}

}  // namespace

TEST(report, of_ten_thousand_frames_is_small_and_draws) {
    const scratch_directory directory;
    auto [record, info] = sample_results(10'000);
    info.workload = info.arguments = info.settings["depth_memory.kind"].text = awkward_name;
    const std::vector<report_image> images(10'000, {"frame.png", directory.write("frame.png", noise_png(1))});
    std::ostringstream page;
    write_run_report(page, record, info, images);
    EXPECT_LT(page.str().size(), largest_report);
    const shown_page shown = show_in_browser(page.str());
    EXPECT_EQ(shown.charts, 9);
    EXPECT_EQ(shown.images, 1);
    EXPECT_THAT(shown.text, testing::HasSubstr(awkward_name + " on xz"));
    EXPECT_THAT(shown.text, testing::HasSubstr("--vcd-draw 5 " + awkward_name));
}

TEST(report, of_ten_thousand_points_is_small_and_draws) {
    const scratch_directory directory;
    sweep_study study({"geometry.engines", awkward_name},
                      directory.write("cost.toml", "geometry.engines = 1"), {"fps>=2k"});
    run_results results = sample_results(1);
    for (int i = 0; i < 50; ++i) results.record.counters["more." + std::to_string(i)].total = 123'456'789;
    for (int point = 0; point < 10'000; ++point) {
        const int engines = 1 + point % 100;
        results.record.simulated = 4 * ps_per_ms / engines + point;
        results.info.settings["geometry.engines"].text = std::to_string(engines);
        study.add({std::to_string(engines), awkward_name + std::to_string(point / 100)},
                  "rastersim run " + std::to_string(point), results);
    }
    study.add_failure({"0", awkward_name}, awkward_name, "cause: " + awkward_name);
    std::ostringstream page;
    study.write_report(page);
    EXPECT_LT(page.str().size(), largest_report);
    const shown_page shown = show_in_browser(page.str());
    EXPECT_EQ(shown.charts, 4);
    EXPECT_THAT(shown.text, testing::HasSubstr("cause: " + awkward_name));
    EXPECT_THAT(shown.text, testing::HasSubstr("With these weights the cheapest is geometry.engines=8 "));
}

TEST(report, of_a_comparison_draws) {
    const scratch_directory directory;
    for (const int side : {1, 2}) {
        run_results results = sample_results(3, side);
        results.info.workload = awkward_name + std::to_string(side);
        set_crc32(results.record, 0, side);
        directory.write(std::to_string(side) + "/results.json", results_text(results));
        directory.write(std::to_string(side) + "/frame-0000.png", noise_png(side));
    }
    std::ostringstream page;
    compare_runs(directory / "1", directory / "2", page);
    const shown_page shown = show_in_browser(page.str());
    EXPECT_EQ(shown.charts, 4);
    EXPECT_EQ(shown.images, 2);
    EXPECT_THAT(shown.text, testing::HasSubstr(awkward_name + "2"));
}

}  // namespace rastersim::analysis_sample
