#include <spdlog/spdlog.h>

#include <format>

#include "platform/machine_file.h"
#include "platform/pipeline_config.h"
#include "testbench/run/small/csv_table.h"
#include "tests/analysis/browser.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

using analysis_sample::show_in_browser;
using analysis_sample::shown_page;

class validation : public program_test {
protected:
    static std::vector<std::string> read_column(const std::string& file, std::string_view name) {
        const std::string text = read(file);
        spdlog::set_level(spdlog::level::err);
        csv_table table(file, text, {{"case parameter"}, {name}}, 2);
        std::vector<std::string> cells;
        while (table.read_row()) cells.push_back(table.get_text(1));
        return cells;
    }

    /// Twelve rows on two machines of one family, with the values that the model gives under `overrides`.
    static void write_modelled_measurements(const std::string& overrides) {
        const auto format_table = [](const std::vector<std::string>& measured) {
            std::string text = "case,machine,workload,metric,measured\n";
            for (std::size_t i = 0; i < measured.size(); ++i)
                text +=
                    std::format("row {},{},\"synthetic:triangles,count=40,area={}{}\",frame_ms,{}\n", i,
                                i % 4 == 3 ? "extreme" : "", 4 << i, i % 2 == 0 ? "" : ",lit", measured[i]);
            return text;
        };
        write("m.csv", format_table(std::vector<std::string>(12)));
        shell("rastersim validate m.csv --out hidden " + overrides);
        write("m.csv", format_table(read_column("hidden/validation.csv", "modelled")));
    }
};

TEST_F(validation, every_built_in_case_is_met) {
    shell("rastersim validate");
    EXPECT_THAT(files_in("."), testing::ElementsAre("scene.cmds"));
}

TEST_F(validation, a_wrong_machine_fails) {
    EXPECT_THAT(shell("rastersim validate thingy --set planes.depth_bits=16", 1), HasSubstr("0 of 2 cases"));
}

TEST_F(validation, the_defaults_are_the_calibrated_xz) {
    pipeline_config xz;
    load_machine(xz, "xz");
    EXPECT_EQ(machine_toml(xz), machine_toml(pipeline_config()));
}

TEST_F(validation, rows_give_what_run_gives) {
    shell(
        "mkdir data; cp scene.cmds data/own.cmds; rastersim run scene.cmds --set raster.clock_mhz=20 --out "
        "run");
    write("data/m.csv",
          "case,workload,metric,measured,set,scale,baseline,frames\n"
          "=</script>,own.cmds,simulated_ps,,raster.clock_mhz=20\n"
          "difference,\"synthetic:quads,count=9\",raster.triangles,40,,2,\"synthetic:quads,count=4\",2\n"
          "too low,scene.cmds,frames,1.6\n");
    EXPECT_THAT(shell("rastersim validate data/m.csv --out out", 1),
                HasSubstr("1 of 2 cases within tolerance; 1 prediction"));
    EXPECT_THAT(read_column("out/validation.csv", "modelled"),
                testing::ElementsAre(std::to_string(record_in("run").simulated), "40", "2"));
    EXPECT_THAT(read_column("out/validation.csv", "error"),
                testing::ElementsAre("", "0", testing::StartsWith("0.24999")));
    EXPECT_THAT(read("out/validation.csv"), HasSubstr("\n'=</script>,"));
    const shown_page page = show_in_browser(read("out/report.html"));
    EXPECT_EQ(page.charts, 2);
    EXPECT_THAT(page.text, HasSubstr("=</script>"));
}

TEST_F(validation, a_second_frame_without_a_clear_breaks_the_depth_condition) {
    write("m.csv",
          "case,workload,metric,measured,frames,require\n"
          "one,\"synthetic:fill,z,overdraw=3,no_clear\",fps,,1,raster.fragments_failed_depth = 0\n"
          "two,\"synthetic:fill,z,overdraw=3,no_clear\",fps,,2,raster.fragments_failed_depth = 0\n");
    const std::string output = shell("rastersim validate m.csv", 1);
    EXPECT_THAT(output, HasSubstr("m.csv:3: two: requires raster.fragments_failed_depth=0, got "));
    EXPECT_THAT(output, testing::Not(HasSubstr("m.csv:2")));
}

TEST_F(validation, bad_input_names_its_row_and_keeps_earlier_results) {
    write("m.csv", "case,workload,metric,measured\na,scene.cmds,frames,2\n");
    shell("rastersim validate m.csv --out out");
    const std::string earlier = read("out/validation.csv");
    for (const auto& [row, expected] :
         {std::pair("a,scene.cmds,frame_m,2", "is frame_ms"), std::pair("a,absent.cmds,fps,2", "absent.cmds"),
          std::pair("a,scene.cmds,fps,2,raster.clock=1", "unknown key")}) {
        write("bad.csv", std::format("case,workload,metric,measured,set\n{}\n", row));
        EXPECT_THAT(shell("rastersim validate bad.csv --out out", 2),
                    AllOf(HasSubstr("bad.csv:2: "), HasSubstr(expected)));
    }
    EXPECT_EQ(read("out/validation.csv"), earlier);
    for (const auto& [options, expected] : {std::pair("raster.clock_mhz=50", "KEY=LOW..HIGH"),
                                            std::pair("raster.clock_mhz=60..50", "LOW must be less"),
                                            std::pair("geometry.engines=1.5..4", "must be an integer"),
                                            std::pair("raster.early_z=0..1", "must be numeric")})
        EXPECT_THAT(shell(std::format("rastersim calibrate m.csv --fit {}", options), 2),
                    HasSubstr(expected));
}

TEST_F(validation, calibrate_recovers_three_hidden_parameters_and_resumes) {
    write_modelled_measurements(
        "--set geometry.clock_mhz=11.3 --set raster.clock_mhz=31 --set raster.span_clocks=9");
    const std::string command =
        "rastersim calibrate m.csv --machine xz --out fit --fit geometry.clock_mhz=5..50 "
        "--fit raster.clock_mhz=10..100 --fit raster.span_clocks=0..20 --fit texture.setup_clocks=0..50";
    EXPECT_THAT(shell(command), HasSubstr("cannot determine texture.setup_clocks"));
    EXPECT_THAT(read_column("fit/parameters.csv", "status"),
                testing::ElementsAre("fitted", "fitted", "fitted", "undetermined"));
    pipeline_config fitted;
    load_machine(fitted, "fit/machine.toml");
    EXPECT_NEAR(fitted.geometry.clock_mhz, 11.3, 0.03 * 11.3);
    EXPECT_NEAR(fitted.raster.clock_mhz, 31, 0.03 * 31);
    EXPECT_NEAR(fitted.raster.span_clocks, 9, 0.03 * 9);
    const std::vector<std::string> errors = read_column("fit/validation.csv", "cross_validated_error");
    ASSERT_EQ(errors.size(), 12U);
    for (const std::string& error : errors) EXPECT_NEAR(std::stod(error), 0, 0.01);
    EXPECT_THAT(show_in_browser(read("fit/report.html")).text, HasSubstr("Fitted parameters"));

    const std::string machine = read("fit/machine.toml");
    EXPECT_THAT(shell("rm -r $(ls -d fit/points/* | head -3); " + command), HasSubstr("(3 simulations run)"));
    EXPECT_EQ(read("fit/machine.toml"), machine);
}

}  // namespace
}  // namespace rastersim
