#include <regex>

#include "testbench/study/cost_model.h"
#include "tests/analysis/program_run.h"

namespace rastersim::analysis_sample {
namespace {

/// Settings in which hardware does not differ: policies and layouts, and what defines the image to be drawn.
const std::regex free_settings(
    R"(command\.(high|low)_water_percent|raster\.(split|tile_pixels)|memory\.arbitration|texture\.buffer_policy|.*\.pages_in_sequence)"
    // Inactive here; see the next test.
    R"(|raster\.(architecture|traversal|samples_per_clock|(block|coarse|max)_.*)|tiling\..*|texture\.line_switch_clocks)"
    R"(|vertex_fetch\.(?!memory_kib).*)"
    // A part's data-sheet values that no rating depends on, and the queues of the scheduler that is not
    // chosen.
    R"(|.*_memory\.(part|split_datapath|rows|bank_groups|address_mapping|max_burst_bytes|refresh_closes_pages|.*queue_bursts))"
    R"(|.*_memory\.(t(ccd|ras|rtp|wr|wtr_l|rrd|faw)_.*|chip_width_bits|vdd_volts|idd.*))"
    R"(|(color|depth|texture)_memory\.(scheduler|lookahead_bursts|cw?l_clocks|t(rcd|rp|wtr)_ns))"
    R"(|shared_memory\.(dirty_miss|(read|write)_(latency|gap))_ns)"
    R"(|cpu\..*)"
    R"(|energy\..*|planes\.(?!double_buffer|triple_buffer).*|display\.(mode|enabled|start_line|.*swap_interval|burst_pixels|genlock_.*|custom_.*))");

const std::string base_arguments =
    "run synthetic:points,count=1,window=16x16,no_clear --no-images --set planes.double_buffer=separate "
    "--set color_cache.size_bytes=4096 --set depth_cache.size_bytes=4096 --set "
    "texture_cache.size_bytes=4096 ";

double get_built_in_cost(const program_run& run) {
    const cost_model model("");
    return model.cost(model.amounts(run.load_results()).value());
}

std::vector<std::string> get_other_values(const setting& value) {
    if (value.is_name)
        return {"host", "independent", "burst_dma", "split", "shared_frame_buffer", "sram", "fr_fcfs"};
    if (value.text == "true" || value.text == "false") return {value.text == "true" ? "false" : "true"};
    const double number = std::stod(value.text);
    if (number == 0) return {"2", "200"};
    return {std::to_string(static_cast<int>(number * 2)), std::to_string(static_cast<int>(number / 2))};
}

}  // namespace

TEST(built_in_cost, depends_on_every_setting_that_buys_speed) {
    for (const bool is_shared : {false, true}) {
        const std::string arguments = base_arguments + (is_shared ? "--set memory.organization=shared " : "");
        const program_run base(arguments);
        const double base_cost = get_built_in_cost(base);
        for (const auto& [key, value] : base.load_results().info.settings) {
            if (key.starts_with("shared_memory.") != is_shared || std::regex_match(key, free_settings))
                continue;
            if (key == "raster.subpixel_correction") continue;  // takes no time on the XZ; see the next test
            const auto changes_cost = [&](const std::string& other) {
                const program_run run(arguments + "--set " + key + "=" + other);
                return run.result.status == 0 && get_built_in_cost(run) != base_cost;
            };
            EXPECT_TRUE(std::ranges::any_of(get_other_values(value), changes_cost))
                << key << " needs a term in cost.toml, or an entry in free_settings";
        }
    }
}

TEST(built_in_cost, rises_with_each_faster_setting) {
    const double base_cost = get_built_in_cost(program_run(base_arguments));
    for (const char* faster :
         {"texture.buffer_tiles=4096", "raster.setup_clocks=0", "geometry.divide_clocks=1",
          "depth_memory.row_cycle_ns=60", "depth_memory.refresh_interval_us=0", "depth_memory.open_pages=4",
          "depth_memory.modify_cycle_ns=105", "depth_cache.ways=16", "planes.triple_buffer=true",
          "raster.architecture=tiled", "raster.architecture=deferred", "raster.traversal=block"})
        EXPECT_GT(get_built_in_cost(program_run(base_arguments + "--set " + faster)), base_cost) << faster;

    const std::string fetch = base_arguments + "--set vertex_fetch.memory_kib=64 ";
    const double fetch_cost = get_built_in_cost(program_run(fetch));
    for (const char* faster : {"clock_mhz=200", "words_per_clock=8", "burst_bytes=128", "cache_lines=16",
                               "queue_vertices=32", "requests_in_flight=8"})
        EXPECT_GT(get_built_in_cost(program_run(fetch + "--set vertex_fetch." + faster)), fetch_cost)
            << faster;

    const std::string multisampled = "run synthetic:points,count=1,window=16x16,samples=4 --no-images ";
    EXPECT_GT(get_built_in_cost(program_run(multisampled)),
              get_built_in_cost(program_run(multisampled + "--set raster.samples_per_clock=2")));

    const std::string voodoo = base_arguments + "--machine voodoo1 ";
    EXPECT_GT(get_built_in_cost(program_run(voodoo + "--set raster.subpixel_correction=false")),
              get_built_in_cost(program_run(voodoo)));
}

}  // namespace rastersim::analysis_sample
