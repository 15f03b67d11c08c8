#include <gmock/gmock.h>

#include <format>

#include "tests/analysis/browser.h"
#include "tests/analysis/sample_sweep.h"

namespace rastersim::analysis_sample {
namespace {

/// Three designs that trade geometry engines against raster clock. The first cost term is the engines'.
std::unique_ptr<sweep_study> make_study(double engine_weight, const std::vector<std::string>& requirements) {
    const scratch_directory directory;
    auto study = std::make_unique<sweep_study>(
        std::vector<std::string>{"geometry.engines"},
        directory.write("cost.toml",
                        std::format("geometry.engines = {}\nraster.clock_mhz = 1", engine_weight)),
        requirements);
    for (const int engines : {1, 2, 4}) {
        run_results results = make_point_results(engines, std::min(engines, 2));
        results.info.settings["raster.clock_mhz"].text = std::to_string(100 / engines);
        results.record.counters["depth_cache.hits"].total = engines;
        results.record.counters["depth_memory.bytes_read"].total *= engines;
        study->add({std::to_string(engines)}, "rastersim run " + awkward_name, results);
    }
    return study;
}

std::string get_edit_script(const std::string& weight) {
    return "setControl(findCard('Cost model').querySelector('input'), '" + weight + "');";
}

}  // namespace

TEST(sweep_page, an_edited_weight_gives_what_a_sweep_with_that_weight_gives) {
    const std::string read_page = R"(
        return document.querySelector('header').textContent + findCard('Finished').textContent;)";
    for (const std::vector<std::string>& requirements :
         std::vector<std::vector<std::string>>{{}, {"fps>=10"}, {"fps>=500", "cost<150"}}) {
        const std::string original = render_report(*make_study(1, requirements));
        const std::string expected =
            show_in_browser(render_report(*make_study(80, requirements)), read_page).script_result;
        EXPECT_EQ(show_in_browser(original, get_edit_script("80") + read_page).script_result, expected);
        EXPECT_THAT(expected, testing::Not(testing::HasSubstr("is geometry.engines=4")));
        EXPECT_THAT(original, testing::HasSubstr("is geometry.engines=4"));
    }
}

TEST(sweep_page, a_negative_or_empty_weight_is_refused) {
    const std::string html = render_report(*make_study(1, {"fps>=10"}));
    for (const std::string weight : {"-5", ""}) {
        const std::string text = show_in_browser(html, get_edit_script(weight)).text;
        EXPECT_THAT(text, testing::HasSubstr("'geometry.engines' must be a number of at least 0, got '" +
                                             weight + "'"));
        EXPECT_THAT(text, testing::HasSubstr("geometry.engines=4 (cost 29, "));
    }
}

TEST(sweep_page, the_pareto_front_counts_hits_as_good_and_traffic_as_bad) {
    // Hits and traffic both rise with cost.
    const shown_page page = show_in_browser(render_report(*make_study(80, {})), R"(
        return ['depth_cache.hits', 'depth_memory.bytes_per_second'].map(name => {
            setControl(findCard('Cost against performance').querySelector('select'), name);
            return getChart('Cost against performance').data.datasets[0].data.length;
        });)");
    EXPECT_EQ(page.script_result, "3,1");
}

TEST(sweep_page, the_copy_button_copies_the_whole_command) {
    const shown_page page = show_in_browser(render_report(*make_study(1, {})), R"(
        let copied;
        navigator.clipboard.writeText = async text => { copied = text; };
        findCard('Finished').querySelector('button').click();
        return copied;)");
    EXPECT_EQ(page.script_result, "rastersim run " + awkward_name);
}

TEST(sweep_page, axis_labels_stay_apart_however_the_values_are_spaced) {
    const scratch_directory directory;
    for (const char* values : {"0 1 2 4 256 4096 65536", "100 101 102 5000",
                               "1048576 2097152 4194304 8388608 16777216 33554432 67108864 134217728 "
                               "268435456 536870912 1073741824"}) {
        sweep_study study({"key"}, directory.write("cost.toml", "fixed = 1"), {});
        std::istringstream list(values);
        for (std::string value; list >> value;) study.add({value}, "", sample_results());
        EXPECT_EQ(show_in_browser(render_report(study)).charts, 3) << values;
    }
}

}  // namespace rastersim::analysis_sample
