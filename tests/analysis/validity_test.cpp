#include <gmock/gmock.h>

#include "platform/pipeline_config.h"
#include "testbench/results/report/report.h"
#include "testbench/study/compare.h"
#include "testbench/study/explain.h"
#include "tests/analysis/browser.h"
#include "tests/analysis/sample_sweep.h"

namespace rastersim::analysis_sample {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string banner_script = "return document.querySelector('header .diagnostics.invalid')?.textContent";

/// The cheapest and the fastest design are invalid, and only they are limited by the raster engine.
void add_mixed_points(sweep_study& study) {
    for (const int engines : {1, 2, 4, 8}) {
        const bool is_valid = engines == 2 || engines == 4;
        run_results results = make_point_results(engines, engines, is_valid);
        if (!is_valid) std::swap(results.record.loads["geometry"], results.record.loads["raster"]);
        if (engines <= 2) results.record.diagnostics.add({"missing_texture", "wood.jpg", false});
        study.add({std::to_string(engines)}, "", results);
    }
}

/// The trial that doubles the geometry clock is the fastest and is invalid. Doubling the raster clock is
/// next.
std::string explain_sample(bool is_base_valid, std::ostream& report) {
    const auto run_trials = [&](const std::vector<std::vector<std::string>>& trials) {
        std::vector<trial_outcome> outcomes;
        for (const std::vector<std::string>& overrides : trials) {
            const std::string key = overrides.empty() ? "" : overrides[0].substr(0, overrides[0].find('='));
            outcomes.push_back({key == "geometry.clock_mhz" ? make_point_results(4, 16, false)
                                : key == "raster.clock_mhz" ? make_point_results(4, 5)
                                                            : make_point_results(4, 4, is_base_valid),
                                ""});
        }
        return outcomes;
    };
    return explain(pipeline_config(), run_trials, report);
}

}  // namespace

TEST(validity, an_invalid_point_is_never_cheapest_meeting_or_pareto) {
    const scratch_directory directory;
    sweep_study study({"geometry.engines"}, directory.write("cost.toml", "geometry.engines = 10"),
                      {"fps>=10"});
    add_mixed_points(study);
    std::vector<std::string> rows;
    for (std::size_t point = 0; point < 4; ++point) {
        std::string& row = rows.emplace_back();
        for (const char* column : {"valid", "meets", "pareto", "diagnostics"})
            row += get_cell(study, point, column) + ",";
    }
    EXPECT_THAT(rows, testing::ElementsAre("false,false,false,display_underflow missing_texture,",
                                           "true,true,true,missing_texture,", "true,true,true,,",
                                           "false,false,false,display_underflow,"));
    const std::string summary = study.summary();
    EXPECT_THAT(summary, HasSubstr("The cheapest valid design with fps>=10 is geometry.engines=2 "));
    EXPECT_THAT(summary, HasSubstr("INVALID (display_underflow): 2 of 4 points"));
    EXPECT_THAT(summary, HasSubstr("Warning (missing_texture): 2 of 4 points"));
    EXPECT_THAT(summary, Not(HasSubstr("limit moves")));

    const shown_page page = show_in_browser(render_report(study), R"(
        setControl(findCard('Cost model').querySelector('input'), '3');
        const front = getChart('Cost against performance').data.datasets.find(set => set.label === 'Pareto front');
        return front.data.map(mark => mark.x);)");
    EXPECT_EQ(page.script_result, "6,12");
    EXPECT_THAT(page.text,
                HasSubstr("The cheapest valid design with fps>=10 is geometry.engines=2 (cost 6, "));
    EXPECT_THAT(page.text, HasSubstr("Invalid (display_underflow): 2 of 4 points"));
}

TEST(validity, an_invalid_point_is_never_fastest) {
    const scratch_directory directory;
    sweep_study study({"geometry.engines"}, directory.write("cost.toml", "geometry.engines = 10"), {});
    add_mixed_points(study);
    EXPECT_THAT(study.summary(), HasSubstr("The fastest valid design is geometry.engines=4 "));
}

TEST(validity, one_invalid_workload_excludes_its_design) {
    const scratch_directory directory;
    sweep_study study({"geometry.engines", "workload"}, directory.write("cost.toml", "geometry.engines = 1"),
                      {"fps>=10"});
    for (const int engines : {1, 2}) {
        study.add({std::to_string(engines), "light"}, "", make_point_results(engines, 4));
        study.add({std::to_string(engines), "heavy"}, "", make_point_results(engines, 4, false));
    }
    const std::string verdict = "No design is valid (display_underflow), so none is recommended.";
    EXPECT_THAT(study.summary(), HasSubstr(verdict));
    EXPECT_EQ(get_cell(study, 0, "pareto"), "false");
    const std::string edit_weight = "setControl(findCard('Cost model').querySelector('input'), '3')";
    EXPECT_THAT(show_in_browser(render_report(study), edit_weight).text, HasSubstr(verdict));
}

TEST(validity, explain_recommends_no_invalid_trial) {
    std::ostringstream report;
    const std::string text = explain_sample(true, report);
    EXPECT_THAT(text, HasSubstr("Doubling the speed of the raster engine helps most: 25%"));
    EXPECT_THAT(text, testing::ContainsRegex("geometry +INVALID \\(display_underflow\\) +- +-"));
    EXPECT_THAT(show_in_browser(report.str()).text, HasSubstr("geometryinvalid (display_underflow)"));
}

TEST(validity, explain_measures_no_gain_over_an_invalid_run) {
    std::ostringstream report;
    const std::string text = explain_sample(false, report);
    EXPECT_THAT(text,
                HasSubstr("so no gain is measured. Doubling the speed of the raster engine makes it valid"));
    EXPECT_THAT(text, Not(HasSubstr("+25")));
    EXPECT_THAT(show_in_browser(report.str(), banner_script).script_result, HasSubstr(awkward_name));
}

TEST(validity, compare_gives_no_speed_ratio_for_an_invalid_run) {
    const scratch_directory directory;
    directory.write("a/results.json", results_text(make_point_results(4, 4)));
    directory.write("b/results.json", results_text(make_point_results(4, 8, false)));
    std::ostringstream report;
    const std::string text = compare_runs(directory / "a", directory / "b", report);
    EXPECT_THAT(text, HasSubstr("INVALID (display_underflow): late"));
    EXPECT_THAT(text, HasSubstr("B is invalid, so the speeds cannot be compared."));
    EXPECT_THAT(show_in_browser(report.str(), banner_script).script_result,
                HasSubstr("B: Invalid (display_underflow)"));
}

TEST(validity, a_run_report_tells_invalid_from_a_warning) {
    for (const bool invalidates : {true, false}) {
        auto [record, info] = sample_results();
        record.diagnostics.add({"some_code", awkward_name, invalidates});
        std::ostringstream report;
        write_run_report(report, record, info, {});
        const shown_page page = show_in_browser(report.str(), banner_script);
        EXPECT_THAT(page.text, HasSubstr("(some_code): " + awkward_name));
        EXPECT_EQ(page.script_result.starts_with("Invalid run"), invalidates);
    }
}

}  // namespace rastersim::analysis_sample
