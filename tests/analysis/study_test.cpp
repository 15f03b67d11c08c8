#include <gmock/gmock.h>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/output/png.h"
#include "testbench/study/compare.h"
#include "testbench/study/requirement.h"
#include "tests/analysis/browser.h"
#include "tests/analysis/sample.h"
#include "tests/analysis/sample_sweep.h"

namespace rastersim::analysis_sample {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(requirement, is_read_as_people_type_it) {
    EXPECT_TRUE(requirement(" FPS >= 60 ").met_by(60));
    EXPECT_TRUE(requirement("fps>=60").met_by(59.9999));
    EXPECT_FALSE(requirement("fps>=60").met_by(59.94));
    EXPECT_FALSE(requirement("fps>60").met_by(60));
    EXPECT_FALSE(requirement("fps>=60").met_by(NAN));
    EXPECT_TRUE(requirement("pixels_per_second>1.5 M").met_by(1'500'001));
    EXPECT_FALSE(requirement("raster.load<50%").met_by(0.6));
    EXPECT_TRUE(requirement("display.underflows=0").met_by(0));
}

TEST(requirement, errors_name_the_faulty_part_and_its_value) {
    for (const auto& [text, cause] :
         std::map<std::string, std::string>{{"fps", "operator must be one of < <= = >= >, got ''"},
                                            {"fps=>60", "got '=>'"},
                                            {"fps!=60", "got '!='"},
                                            {">=60", "metric name is missing"},
                                            {"fps>=", "bound must be a number"},
                                            {"fps>=sixty", "got 'sixty'"},
                                            {"fps>=60x", "got '60x'"},
                                            {"fps>=nan", "got 'nan'"}}) {
        EXPECT_THAT([&] { return requirement(text); }, ThrowsMessage<input_error>(testing::AllOf(
                                                           HasSubstr("'" + text + "': "), HasSubstr(cause))));
    }
}

TEST(cost_model, multiplies_settings_choices_and_ratings) {
    const scratch_directory directory;
    sweep_study study({}, directory.write("cost.toml", R"toml(fixed = 1000
        [terms]
        "geometry.engines * raster.clock_mhz" = 10
        "raster.early_z" = 0.5
        "depth_memory.kind=dram * depth_memory.peak_bytes_per_second" = 1e-8
        "depth_memory.kind=sram" = 77
        "raster.early_z * 1 / (1 + geometry.engines)" = 100
        "color_memory.open_page_bytes" = 77
        "color_memory.peak_bytes_per_second" = 77)toml"),
                      {});
    study.add({}, "", sample_results());
    EXPECT_DOUBLE_EQ(std::stod(get_cell(study, 0, "cost")), 1000 + 692 + 0.5 + 6 + 20);
}

TEST(cost_model, names_the_line_of_a_mistake) {
    const scratch_directory directory;
    const auto get_cost = [&](const char* text) {
        sweep_study({}, directory.write("cost.toml", text), {}).add({}, "", sample_results());
    };
    EXPECT_THAT(
        [&] { get_cost("\ngeometry.engine = 1"); },
        ThrowsMessage<input_error>(testing::ContainsRegex("cost.toml:2: .*the nearest is geometry.engines")));
    EXPECT_THAT([&] { get_cost("fixed = 'dear'"); },
                ThrowsMessage<input_error>(
                    HasSubstr("cost.toml:1: weight of 'fixed' must be a number of at least 0, got 'dear'")));
    EXPECT_THAT([&] { get_cost("geometry.engines = -2"); },
                ThrowsMessage<input_error>(
                    HasSubstr("weight of 'geometry.engines' must be a number of at least 0, got '-2'")));
}

TEST(sweep_study, picks_the_cheapest_design_that_meets_the_target_on_every_workload) {
    const scratch_directory directory;
    sweep_study study({"geometry.engines", "workload"}, directory.write("cost.toml", "geometry.engines = 10"),
                      {"fps>=500"});
    const auto add = [&](int engines, const char* workload, int speed) {
        run_results results = sample_results(1, speed);  // 250 frames/s for each unit of speed
        results.info.settings["geometry.engines"].text = std::to_string(engines);
        study.add({std::to_string(engines), workload}, "", results);
    };
    add(8, "light", 8), add(8, "heavy", 2);
    add(4, "light", 4), add(4, "heavy", 2);
    add(2, "light", 2), add(2, "heavy", 1);
    add(1, "light", 2);
    study.add_failure({"1", "heavy"}, "", "out of memory");
    EXPECT_THAT(
        study.summary(),
        HasSubstr("The cheapest design with fps>=500 is geometry.engines=4 (cost 40, fps 500 on its worst"));
    std::string front;
    for (std::size_t point = 0; point < 8; point += 2) front += get_cell(study, point, "pareto") + " ";
    EXPECT_EQ(front, "false true true false ");
    EXPECT_EQ(get_cell(study, 4, "meets") + " " + get_cell(study, 5, "meets"), "true false");
    EXPECT_EQ(get_cell(study, 5, "simulated_ps"), "4000000000");
    EXPECT_EQ(study.cells(7).size(), study.columns().size());
    EXPECT_EQ(get_cell(study, 7, "valid"), "false");
    EXPECT_EQ(join(study.cells(7), ""), "false");
}

TEST(sweep_study, says_when_no_design_meets_the_target_or_it_names_nothing) {
    const scratch_directory directory;
    const auto verdict = [&](const char* target) {
        sweep_study study({}, directory.write("cost.toml", "fixed = 1"), {target});
        study.add({}, "", sample_results());
        return study.summary();
    };
    EXPECT_THAT(verdict("fps>=2k"), HasSubstr("No design has fps>=2k"));
    EXPECT_THAT([] { sweep_study({}, "", {"fsp>=60"}).check_requirements({"cost", "fps"}); },
                ThrowsMessage<input_error>(HasSubstr("the nearest is fps")));
}

TEST(sweep_study, says_where_the_limit_moves) {
    const scratch_directory directory;
    sweep_study study({"workload.area"}, directory.write("cost.toml", "fixed = 1"), {});
    for (const int area : {400, 25, 100}) {
        run_results results = sample_results();
        if (area > 100) std::swap(results.record.loads["geometry"], results.record.loads["raster"]);
        study.add({std::to_string(area)}, "", results);
    }
    EXPECT_THAT(study.summary(),
                HasSubstr("The limit moves from geometry to raster between workload.area=100 and 400."));
}

TEST(compare, lists_the_settings_figures_and_pictures_that_differ) {
    const scratch_directory directory;
    run_results faster = sample_results(3, 8);
    set_crc32(faster.record, 1, 1);
    directory.write("a/results.json", results_text(sample_results()));
    directory.write("b/results.json", results_text(faster));
    rgb_image image(10, 10);
    directory.write("a/frame-0001.png", encode_png(image));
    image.at(3, 4)[1] = 9;
    directory.write("b/frame-0001.png", encode_png(image));
    std::ostringstream report;
    const std::string text = compare_runs(directory / "a", directory / "b/results.json", report);
    EXPECT_THAT(text, HasSubstr("B is 2.000 times as fast as A"));
    EXPECT_THAT(text, testing::ContainsRegex("geometry.engines +4 +8"));
    EXPECT_THAT(text, testing::Not(HasSubstr("raster.clock_mhz")));
    EXPECT_THAT(text, testing::ContainsRegex("fps +1 k +2 k +\\+100.0%"));
    EXPECT_THAT(text, HasSubstr("differ in 1 of 3 frames, first in frame 1"));
    EXPECT_THAT(text, HasSubstr("frame-0001.png: 1 pixel changed (1.0%), by at most 9"));
    EXPECT_THAT(compare_runs(directory / "a", directory / "a", report),
                HasSubstr("B is exactly as fast as A"));
}

TEST(compare, lists_no_value_that_reads_the_same_in_both_runs) {
    const scratch_directory directory;
    run_results results = sample_results();
    directory.write("a/results.json", results_text(results));
    results.record.simulated += 1000;
    results.record.counters["raster.fragments"].total += 30;
    results.record.counters["raster.setup_ps"].total += 1;
    results.info.settings["geometry.engines"].text = "4.0";
    directory.write("b/results.json", results_text(results));
    std::ostringstream report;
    const std::string text = compare_runs(directory / "a", directory / "b", report);
    EXPECT_THAT(text, HasSubstr("B is as fast as A, to within 0.05%"));
    EXPECT_THAT(text, HasSubstr("No setting differs"));
    EXPECT_THAT(text, testing::Not(HasSubstr("fps")));
    EXPECT_THAT(text, testing::ContainsRegex("pixels_per_second +10 M +10.01 M +\\+0.1%"));
    EXPECT_THAT(show_in_browser(report.str()).text, HasSubstr("raster.setup_ps300 us300.000001 us"));
}

}  // namespace rastersim::analysis_sample
