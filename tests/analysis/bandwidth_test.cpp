#include "testbench/results/bandwidth.h"

#include <format>

#include "tests/analysis/browser.h"
#include "tests/analysis/program_run.h"

namespace rastersim::analysis_sample {

TEST(bandwidth, is_the_same_in_figures_summary_and_report) {
    const program_run run("run synthetic:clear");
    const run_record record = run.load_results().record;
    // A block write fills four columns from one word.
    const double filled_rate = 640 * 480 * 3 / to_seconds(record.simulated);
    const double rate = get_metric(record, "color_memory.bytes_per_second");
    EXPECT_NEAR(rate, filled_rate / 4, filled_rate / 100);
    EXPECT_NEAR(get_metric(record, "color_memory.block_bytes_per_second"), filled_rate * 3 / 4,
                filled_rate / 100);
    EXPECT_DOUBLE_EQ(get_metric(record, "color_memory.serial_bytes_per_second"),
                     per_second(record, get_total(record, "color_memory.display.bytes_read")));
    EXPECT_THAT(run.result.output,
                testing::ContainsRegex(std::format("color_memory +{:.1f} +300.0", rate / 1e6)));

    const shown_page page = show_in_browser(run.load_report(), R"(
        const getValues = title => getChart(title).data.datasets.flatMap(set => set.data);
        const overTime = getValues('Over time').map(point => point.y);
        return `${sum(getValues('By memory, client and direction'))} ${sum(overTime) / overTime.length}`;)");
    double bar_rate = 0;
    double mean_rate = 0;
    std::istringstream(page.script_result) >> bar_rate >> mean_rate;
    EXPECT_NEAR(bar_rate, rate, 1);
    EXPECT_NEAR(mean_rate, rate, rate / 50);
    EXPECT_THAT(page.text, testing::HasSubstr("Read through the serial port"));
}

TEST(bandwidth, never_exceeds_the_peak) {
    const std::string fast_raster = " --set raster.clock_mhz=2000";
    for (const std::string& arguments : std::vector<std::string>{
             "synthetic:clear" + fast_raster,
             "synthetic:fill,z,blend,texture --set raster.engines=2" + fast_raster,
             "synthetic:fill,z,overdraw=4 --set depth_memory.banks=1 --set depth_memory.modify_cycle_ns=50" +
                 fast_raster,
             // The display has a long burst in progress when the run ends.
             "synthetic:points,count=1,no_clear --machine thingy --set shared_memory.kind=sram --set "
             "shared_memory.page_cycle_ns=1000 --set shared_memory.width_bits=8"}) {
        const run_record record = program_run("run --no-images " + arguments).load_results().record;
        double max_share = 0;
        for (const memory_usage& memory : get_memory_usage(record)) {
            const double share =
                get_metric(record, memory.name + ".bytes_per_second") / memory.peak_bytes_per_second;
            max_share = std::max(max_share, share);
            for (const std::vector<double>& rates : get_bandwidth_timeline(record, memory).client_rates)
                EXPECT_THAT(rates, testing::Each(testing::Le(memory.peak_bytes_per_second * (1 + 1e-9))))
                    << arguments;
        }
        EXPECT_THAT(max_share, testing::AllOf(testing::Gt(0.5), testing::Le(1 + 1e-9))) << arguments;
    }
}

}  // namespace rastersim::analysis_sample
