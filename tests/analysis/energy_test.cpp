#include <gmock/gmock.h>

#include <format>

#include "models/core/error.h"
#include "testbench/results/metrics.h"
#include "testbench/study/cost_model.h"
#include "tests/analysis/browser.h"
#include "tests/analysis/program_run.h"
#include "tests/analysis/sample_sweep.h"

namespace rastersim::analysis_sample {
namespace {

const std::string textured_run =
    "run synthetic:triangles,count=100,z,texture,window=64x64 --frames 3 --no-images --machine generic ";

}  // namespace

TEST(energy, is_counters_times_the_table_plus_static_power) {
    const run_record base = program_run(textured_run + "--skip-frames 1").load_results().record;
    const run_record edited =
        program_run(textured_run +
                    "--skip-frames 1 --set energy.texel_pj=1007 --set energy.static_watts=2.05")
            .load_results()
            .record;
    const double texel_count = static_cast<double>(get_total(base, "raster.texels"));
    ASSERT_GT(texel_count, 0);
    EXPECT_EQ(edited.simulated, base.simulated);
    EXPECT_NEAR(get_metric(edited, "energy_joules") - get_metric(base, "energy_joules"),
                1e-9 * texel_count + 2 * to_seconds(base.simulated), 1e-11);
    EXPECT_DOUBLE_EQ(get_metric(base, "power_watts") * to_seconds(base.simulated),
                     get_metric(base, "energy_joules"));
    for (std::size_t frame = 0; frame < 3; ++frame) {
        EXPECT_EQ(edited.counters.at("texture.energy_pj").frames[frame],
                  1007 * base.counters.at("raster.texels").frames[frame]);
    }
}

TEST(energy, on_chip_bytes_grow_by_each_added_buffer) {
    const auto get_bytes = [](const std::string& options) {
        const program_run run("run synthetic:points,count=1,window=16x16 --no-images " + options);
        return get_rating(run.load_results().record, "on_chip_bytes");
    };
    const double base = get_bytes("");
    EXPECT_EQ(get_bytes("--set depth_cache.size_bytes=4096") - base, 4096);
    EXPECT_EQ(get_bytes("--set command.fifo_words=1064") - base, 4000);
    EXPECT_EQ(get_bytes("--set texture.buffer_tiles=0") - base, -256 * 4 * 4 * 4);
    EXPECT_EQ(get_bytes("--set raster.hierarchical_z=true") - base, 1280 / 16 * 1024 * 3);
    EXPECT_GT(get_bytes("--set raster.architecture=tiled") - base, 32 * 32 * 6);
}

TEST(named_costs, use_counters_and_figures_and_are_printed_by_run) {
    const scratch_directory directory;
    const std::string file = directory.write("cost.toml", R"toml(
        [costs.luts]
        fixed = 100
        "geometry.primitives_in / frames" = 2
        "binner.entries" = 5
        [costs.rams]
        "ceil(command.storage_bytes / 1000) * 3" = 1)toml");
    const program_run run(textured_run + "--set command.fifo_words=300 --cost " + file);
    EXPECT_THAT(run.result.output, testing::HasSubstr("cost 300, luts 300, rams 6"));
    for (const char* text : {"[costs.a]\n'raster.fragmets' = 1", "[costs.fps]\nfixed = 1",
                             "[costs.'a b']\nfixed = 1", "[costs]\n\na = 1"}) {
        EXPECT_THAT([&] { cost_model(directory.write("bad.toml", text)).evaluate(run.load_results()); },
                    testing::ThrowsMessage<input_error>(testing::HasSubstr("bad.toml:")));
    }
}

TEST(named_costs, each_is_a_requirement_and_a_pareto_axis) {
    const scratch_directory directory;
    const std::string file = directory.write(
        "cost.toml", "costs.luts.'geometry.engines' = 10\ncosts.watts.'raster.clock_mhz' = 1");
    const auto rank_designs = [&](const std::vector<std::string>& axes, const char* column) {
        sweep_study study({"design"}, file, {"watts<25"}, axes);
        std::string cells;
        for (const auto& [engines, clock_mhz, speed] :
             {std::tuple(1, 30, 2), std::tuple(2, 10, 1), std::tuple(3, 20, 2), std::tuple(4, 20, 2)}) {
            run_results results = make_point_results(engines, speed);
            results.info.settings["raster.clock_mhz"].text = std::to_string(clock_mhz);
            study.add({std::to_string(engines)}, "", results);
        }
        for (std::size_t point = 0; point < 4; ++point)
            cells += get_cell(study, point, column) == "true" ? '1' : '0';
        if (axes.size() == 2) {
            const std::string script = R"(
                return getChart('Pareto front of several costs').data.datasets[0].data.map(mark => mark.x);)";
            EXPECT_EQ(show_in_browser(render_report(study), script).script_result, "10,20,30");
        }
        return cells;
    };
    EXPECT_EQ(rank_designs({}, "meets"), "0111");
    EXPECT_EQ(rank_designs({"luts"}, "pareto"), "1000");
    EXPECT_EQ(rank_designs({"watts"}, "pareto"), "0110");
    EXPECT_EQ(rank_designs({"luts", "watts"}, "pareto"), "1110");
}

}  // namespace rastersim::analysis_sample
