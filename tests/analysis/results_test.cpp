#include <gmock/gmock.h>

#include "models/core/error.h"
#include "testbench/results/bandwidth.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/fill_waterfall.h"
#include "testbench/results/metrics.h"
#include "testbench/results/text.h"
#include "tests/analysis/sample.h"
#include "tests/support/forked.h"

namespace rastersim::analysis_sample {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(results, come_back_from_their_file_unchanged) {
    run_results written = sample_results();
    written.info.workload = awkward_name;
    written.info.partial = true;
    written.record.counters["huge"] = {{never, std::vector<ps>{never, 0, 0}}, ""};
    const scratch_directory directory;
    directory.write("run/results.json", results_text(written));
    const run_results read = read_results(directory / "run");
    EXPECT_EQ(testing_support::describe(read.record), testing_support::describe(written.record));
    EXPECT_EQ(read.info.workload, awkward_name);
    EXPECT_EQ(results_text(read), results_text(written));
    EXPECT_THAT(results_text(read), HasSubstr(R"("crc32":"fedc0002","time_ps":1000000000)"));
}

TEST(results, that_are_missing_cut_off_or_newer_are_refused_by_name) {
    const scratch_directory directory;
    const auto refused = [](const std::string& path, const char* cause) {
        EXPECT_THAT([&] { read_results(path); },
                    ThrowsMessage<input_error>(testing::AllOf(HasSubstr(path + ": "), HasSubstr(cause))));
    };
    refused(directory / "none.json", "cannot open results file");
    refused(directory.write("cut.json", results_text(sample_results()).substr(0, 900)),
            "invalid results.json");
    refused(directory.write("list.json", "[1]"), "invalid results.json");
    refused(directory.write("deep.json", std::string(1000, '[')), "nested too deeply");
    refused(directory.write("newer.json", R"({"format": 2})"), "format must be 1, got 2");
}

TEST(results, of_a_run_without_frames_are_whole) {
    const scratch_directory directory;
    run_results empty;
    empty.info.workload = "not UTF-8: \xff";
    EXPECT_TRUE(read_results(directory.write("results.json", results_text(empty))).record.frames.empty());
    EXPECT_THAT(summary(empty.record, empty.info), HasSubstr("0 frames"));
}

TEST(summary, gives_rates_beside_their_peaks) {
    const auto [record, info] = sample_results();
    const std::string text = summary(record, info);
    EXPECT_THAT(
        text, HasSubstr("Limited by the geometry engines, busy 90% of the time. Next is the raster engine"));
    EXPECT_THAT(text, HasSubstr("1 k frames/s"));
    EXPECT_THAT(text, HasSubstr("100 k triangles/s"));
    EXPECT_THAT(text, HasSubstr("10 M pixels/s, 20% of the peak of 50 M"));
    EXPECT_THAT(text, testing::ContainsRegex("depth_memory +60.0 +600.0 +10% +40% +80% +75%"));
}

TEST(summary, keeps_serial_and_block_bytes_out_of_the_share_of_peak) {
    auto [record, info] = sample_results();
    record.counters["depth_memory.serial_bytes"].total = 3 * 20'000;
    record.counters["depth_memory.block_bytes"].total = 3 * 10'000;
    EXPECT_THAT(
        summary(record, info),
        testing::ContainsRegex("depth_memory +30.0 +600.0 +5.0%.*serial port +20.0.*block writes +10.0"));
}

TEST(summary, rounds_into_the_next_prefix) {
    EXPECT_EQ(si_text(999.7, "B/s"), "1 kB/s");
    EXPECT_EQ(si_text(0), "0");
    EXPECT_EQ(time_text(999'900), "1 us");
    EXPECT_EQ(time_text(16'666'667'000), "16.7 ms");
}

TEST(summary, omits_missed_retraces_when_there_are_none) {
    auto [record, info] = sample_results();
    record.counters["display.underflows"].total = 5;
    EXPECT_THAT(summary(record, info), testing::ContainsRegex("Display +5 underflows"));
}

TEST(bandwidth, timeline_moves_what_exceeds_the_peak_into_the_next_interval) {
    run_record record = sample_results().record;
    record.distributions["depth_memory.depth.bytes_over_time"].bins = {1'000'000, 0, 100'000};  // 1 ms each
    EXPECT_THAT(get_bandwidth_timeline(record, get_memory_usage(record).at(0)).client_rates.at(0),
                testing::Pointwise(testing::DoubleNear(1), {600e6, 400e6, 100e6}));
}

TEST(metrics, are_better_high_for_work_and_hits_and_low_for_traffic_and_time) {
    for (const char* name : {"fps", "pixels_per_second", "depth_cache.hits", "color_memory.page_hits",
                             "geometry.vertex_cache_hits", "raster.hierarchical_z_rejects",
                             "bus.peak_bytes_per_second", "dvg.most_refresh_hz", "display.least_slack_ps"})
        EXPECT_TRUE(is_higher_better(name)) << name;
    for (const char* name : {"frame_ms", "cost", "bus.bytes_per_second", "color_memory.bytes_per_second",
                             "depth_cache.misses", "raster.load", "display.missed_retraces"})
        EXPECT_FALSE(is_higher_better(name)) << name;
}

TEST(frame_times, are_nearest_rank_percentiles) {
    run_record record;
    for (ps time = 200; time > 0; --time) record.frames.push_back({time, 0});
    const frame_times times = get_frame_times(record);
    EXPECT_EQ(std::tie(times.median, times.p95, times.p99, times.slowest), std::tuple(100, 190, 198, 200));
}

TEST(bottleneck, is_an_idle_memory_that_is_waited_for) {
    run_record record = sample_results().record;
    record.loads["depth_memory.stall"].frames = std::vector<ps>{0, 95 * ps_per_ms / 100, 0};
    EXPECT_EQ(get_bottleneck(frame_ranking(record, 0)), "geometry");
    EXPECT_THAT(frame_verdict(record, 1), HasSubstr("Limited by the depth memory's latency, waited for 95%"));
    EXPECT_EQ(get_bottleneck(draw_ranking(record.costliest_draws[0])), "depth_memory");
}

TEST(bottleneck, is_the_display_only_while_no_retrace_is_missed) {
    run_record record = sample_results().record;
    record.loads["display"] = each_frame(ps_per_ms / 20, 3);
    EXPECT_EQ(get_bottleneck(run_ranking(record)), "display");
    record.loads["display"] = each_frame(ps_per_ms, 3);
    record.counters["display.missed_retraces"] = {{2, std::vector<ps>{1, 0, 1}}, ""};
    EXPECT_EQ(get_bottleneck(run_ranking(record)), "geometry");
    EXPECT_EQ(get_bottleneck(frame_ranking(record, 1)), "display");
}

TEST(waterfall, charges_each_loss_to_its_cause) {
    const fill_waterfall waterfall = get_fill_waterfall(sample_results().record).value();
    std::map<std::string, long> kilopixels;
    for (const auto& loss : waterfall.losses) {
        if (std::abs(loss.rate) > 1) kilopixels[loss.cause] = std::lround(loss.rate / 1e3);
    }
    const std::map<std::string, long> expected{{"starved of work", 15'000},
                                               {"set-up", 5000},
                                               {"span overhead", 7500},
                                               {"filtering and part-filled clocks", 2500},
                                               {"refresh and display", 1000},
                                               {"page misses", 4500},
                                               {"memory bandwidth and latency", 4500},
                                               {"depth rejects", 3000},
                                               {"other rejects", 1000}};
    EXPECT_EQ(kilopixels, expected);
    EXPECT_DOUBLE_EQ(waterfall.written, 6e6);
}

TEST(waterfall, shows_hierarchical_z_as_a_gain_of_its_own) {
    run_record record = sample_results().record;
    for (const char* name :
         {"raster.fragments", "raster.fragments_failed_depth", "raster.hierarchical_z_rejects"})
        record.counters[name].total += 300'000;
    const fill_waterfall waterfall = get_fill_waterfall(record).value();
    std::map<std::string, double> rates;
    double remaining_rate = waterfall.peak;
    for (const auto& [cause, rate] : waterfall.losses) remaining_rate -= rates[cause] = rate;
    EXPECT_NEAR(rates["skipped by hierarchical Z"], -100e6, 1);
    EXPECT_NEAR(rates["filtering and part-filled clocks"], 2.5e6, 1);
    EXPECT_NEAR(remaining_rate, waterfall.written, 1);
}

}  // namespace rastersim::analysis_sample
