#include "testbench/study/sweep/sweep.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

using testing::ElementsAre;

class sweeps : public program_test {
protected:
    /// Of a table with no quoted cell.
    static std::vector<std::string> column(const std::string& name, const std::string& directory = "s") {
        const std::vector<std::string> lines = split(trimmed(read(directory + "/sweep.csv")), '\n');
        const std::vector<std::string> header = split(lines[0], ',');
        const std::size_t index = std::find(header.begin(), header.end(), name) - header.begin();
        std::vector<std::string> cells;
        for (std::size_t row = 1; row < lines.size(); ++row)
            cells.push_back(split(lines[row], ',').at(index));
        return cells;
    }
};

TEST(sweep_plans, lists_and_ranges) {
    EXPECT_THAT(parse_axis("k=a, b,,1..3").values, ElementsAre("a", "b", "1", "2", "3"));
    EXPECT_THAT(parse_axis("k=0..0.3:0.1").values, ElementsAre("0", "0.1", "0.2", "0.3"));
    EXPECT_THAT(parse_axis("k=16..100:x2").values, ElementsAre("16", "32", "64"));
    EXPECT_THAT(parse_axis("k=1..4:x1.4").values, ElementsAre("1", "2", "3", "4"));
    EXPECT_THAT(parse_axis("machine=../a.toml").values, ElementsAre("../a.toml"));
    for (const char* bad : {"k", "k=3..1", "k=1..", "k=1..4:0", "k=0..4:x2", "k=1..4:1:1", "k=1..1e18"})
        EXPECT_THROW(parse_axis(bad), input_error) << bad;
}

TEST(sweep_plans, a_grid_of_machines_settings_and_generator_arguments) {
    sweep_plan plan;
    plan.workloads = {"synthetic:tmesh,area=1,lit"};
    plan.axes = {parse_axis("workload.area=10,20"), parse_axis("machine=xz,extreme"),
                 parse_axis("workload.lit=true,false"), parse_axis("geometry.engines=2")};
    const sweep_points points = plan_points(plan);
    EXPECT_THAT(points.keys, ElementsAre("machine", "workload.area", "workload.lit", "geometry.engines"));
    ASSERT_EQ(points.requests.size(), 8U);
    EXPECT_EQ(points.requests[0].workload, "synthetic:tmesh,area=10,lit");
    EXPECT_THAT(points.values[7], ElementsAre("extreme", "20", "false", "2"));
    EXPECT_EQ(shell_line(points.requests[7].arguments()),
              "--machine extreme --set geometry.engines=2 synthetic:tmesh,area=20");
}

TEST(sweep_plans, a_sample_depends_on_its_seed_alone_and_fits_any_grid) {
    sweep_plan plan;
    plan.workloads = {"synthetic:tmesh"};
    for (const char* key :
         {"raster.clock_mhz", "command.fifo_words", "workload.area", "workload.count", "workload.seed"})
        plan.axes.push_back(parse_axis(std::string(key) + "=1..10000"));
    EXPECT_THROW(plan_points(plan), input_error);
    plan.sample = 30;
    const auto sample = plan_points(plan).values;
    EXPECT_EQ(std::set(sample.begin(), sample.end()).size(), 30U);
    EXPECT_EQ(plan_points(plan).values, sample);
    plan.seed = 2;
    EXPECT_NE(plan_points(plan).values, sample);
}

TEST(sweep_plans, names_stay_text_in_csv) {
    EXPECT_EQ(csv_line({"=1+1", "-2.5", "@a", "-x", "a,\"b\"", "", "a\nb"}),
              "'=1+1,-2.5,'@a,'-x,\"a,\"\"b\"\"\",,\"a\nb\"\n");
}

TEST_F(sweeps, each_row_can_be_rerun_alone) {
    shell("rastersim sweep scene.cmds --vary geometry.engines=1,4 --vary raster.clock_mhz=17.3,50 --out s");
    EXPECT_THAT(read("s/sweep.csv"), testing::StartsWith("geometry.engines,raster.clock_mhz,simulated_ps,"));
    const std::vector<std::string> times = column("simulated_ps");
    ASSERT_EQ(times.size(), 4U);
    EXPECT_NE(times[0], times[1]);
    for (std::size_t row = 0; row < times.size(); ++row) {
        shell(column("command")[row]);
        EXPECT_EQ(std::to_string(record_in("rastersim-out").simulated), times[row]);
    }
}

TEST_F(sweeps, a_failed_point_is_listed_while_the_rest_go_on) {
    EXPECT_THAT(shell("rastersim sweep scene.cmds --vary geometry.engines=0,2 --out s", 1),
                HasSubstr("geometry.engines must be an integer from 1 to 64, got '0'"));
    EXPECT_THAT(column("error"), ElementsAre(HasSubstr("geometry.engines must be"), ""));
    EXPECT_THAT(column("simulated_ps"), ElementsAre("", testing::Ne("")));

    const std::string table = read("s/sweep.csv");
    EXPECT_THAT(shell("rastersim sweep scene.cmds --vary geometry.engine=1 --out s", 2),
                HasSubstr("nearest"));
    EXPECT_THAT(shell("rastersim sweep none.cmds --vary geometry.engines=1,2 --out s", 2),
                HasSubstr("none.cmds: "));
    EXPECT_EQ(read("s/sweep.csv"), table);
}

TEST_F(sweeps, old_results_serve_only_unchanged_inputs_and_programs) {
    write("outer.cmds", "rastersim-trace 1\ninclude \"scene.cmds\"\n");
    write("base.toml", "raster.clock_mhz = 50");
    write("board.toml", "base = 'base.toml'");
    const std::string arguments =
        " sweep outer.cmds --machine board.toml --vary geometry.engines=1,2 --out s";
    const auto reused = [&](const std::string& program, const std::string& more = "") {
        return shell(program + arguments + more).find("2 finished earlier") != std::string::npos;
    };
    EXPECT_FALSE(reused("rastersim"));
    EXPECT_TRUE(reused("touch scene.cmds; rastersim", " --require 'fps>=1'"));
    EXPECT_FALSE(reused("sed -i 's/rotate 20/rotate 21/' scene.cmds; rastersim"));
    EXPECT_FALSE(reused("sed -i s/50/60/ base.toml; rastersim"));
    EXPECT_FALSE(reused("truncate -s 9 s/points/*/results.json; rastersim"));
    EXPECT_FALSE(reused("rastersim", " --frames 1"));
    EXPECT_FALSE(reused("cp $(which rastersim) newer; echo >>newer; ./newer"));
    EXPECT_TRUE(reused("rastersim"));
}

TEST_F(sweeps, resumes_after_a_kill) {
    const std::string sweep = "rastersim sweep scene.cmds --vary raster.clock_mhz=31..70 --out ";
    shell(sweep +
          "s --jobs 1 & until compgen -G 's/points/*/finished'; do sleep 0.01; done; kill -9 $!; wait");
    const std::string finished = shell("flock s/points stat -c '%i %n' s/points/*/finished");
    const std::vector<std::string> lines = split(trimmed(finished), '\n');
    EXPECT_THAT(shell(sweep + "s"), HasSubstr(std::to_string(lines.size()) + " finished earlier"));
    EXPECT_THAT(split(shell("stat -c '%i %n' s/points/*/finished"), '\n'), testing::IsSupersetOf(lines));
    shell(sweep + "whole && cmp s/sweep.csv whole/sweep.csv");
}

TEST_F(sweeps, a_study_file_names_files_from_its_folder_and_yields_to_options) {
    shell("mkdir study; mv scene.cmds study");
    write("study/s.toml",
          "workloads = ['scene.cmds']\nframes = 1\n[set]\nraster.clock_mhz = 20\n"
          "[vary]\ngeometry.engines = '1..2'\n'command.fifo_words' = [100, 200]\n");
    shell("rastersim sweep study/s.toml --vary command.fifo_words=300 --out s");
    EXPECT_THAT(column("command"), ElementsAre(HasSubstr("engines=1"),
                                               "rastersim run --machine xz --set raster.clock_mhz=20 --set "
                                               "geometry.engines=2 --set command.fifo_words=300 --frames 1 "
                                               "study/scene.cmds"));
    write("bad.toml", "workloads = ['a.cmds']\n[vary]\nraster.engins = [1]\n");
    EXPECT_THAT(shell("rastersim sweep bad.toml", 2), testing::StartsWith("bad.toml:3: unknown key"));
}

TEST_F(sweeps, a_misspelt_figure_or_cost_term_is_refused_before_any_point_runs) {
    const std::string sweep = "rastersim sweep scene.cmds --vary depth_cache.size_bytes=1,0,4096 --out s ";
    EXPECT_THAT(shell(sweep + "--require 'fsp>=60'", 2), HasSubstr("the nearest is fps"));
    write("c.toml", "format = 1\n[terms]\n'raster.engins' = 1\n");
    EXPECT_THAT(shell(sweep + "--cost c.toml", 2), testing::StartsWith("c.toml:3: factor 'raster.engins'"));
    EXPECT_FALSE(std::filesystem::exists("s/points"));
    // The first machine cannot be built, and only the last has this counter.
    EXPECT_THAT(shell(sweep + "--require 'depth_cache.hits>0'", 1), HasSubstr("cheapest design"));
}

TEST_F(sweeps, every_column_can_be_required) {
    for (const std::string workload :
         {"scene.cmds --vary raster.engines=2", "scene.cmds --machine voodoo1"}) {
        shell("rastersim sweep " + workload + " --out s");
        std::string requirements;
        for (const std::string& name : split(split(read("s/sweep.csv"), '\n')[0], ',')) {
            if (name.find_first_of("._") != std::string::npos && name != "raster.engines")
                requirements += " --require '" + name + ">=0'";
        }
        EXPECT_THAT(requirements, HasSubstr(".load"));
        shell("rastersim sweep " + workload + " --out s" + requirements);
    }
}

TEST_F(sweeps, explain_and_compare_write_reports) {
    EXPECT_THAT(shell("rastersim explain scene.cmds"), HasSubstr("raster"));
    shell("rastersim run scene.cmds --out a && rastersim run scene.cmds --out b --set geometry.engines=1");
    EXPECT_THAT(shell("rastersim compare a b"), HasSubstr("geometry.engines"));
    shell("test -s rastersim-explain/report.html -a -s rastersim-compare/report.html");
}

}  // namespace
}  // namespace rastersim
