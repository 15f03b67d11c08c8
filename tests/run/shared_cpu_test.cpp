#include <format>

#include "testbench/results/cpu_usage.h"
#include "testbench/results/fill_waterfall.h"
#include "testbench/results/metrics.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

class shared_cpu : public program_test {
protected:
    /// A fill that the memory limits.
    static constexpr const char* workload =
        "synthetic:fill,z,overdraw=2,window=320x240 --machine fpga --set raster.pixels_per_clock=8 "
        "--set display.mode=640x480_60";

    static run_record run_fill(const std::string& overrides) {
        std::string line = std::format("rastersim run {} --out out", workload);
        std::istringstream words(overrides);
        for (std::string setting; words >> setting;) line += " --set " + setting;
        shell(line);
        return record_in("out");
    }
    static cpu_usage get_usage(const run_record& record) { return get_cpu_usage(record).value(); }
};

TEST_F(shared_cpu, gets_its_rate_and_slows_the_frame_but_leaves_the_image) {
    const run_record alone = run_fill("");
    EXPECT_FALSE(get_cpu_usage(alone));
    ps previous_time = alone.simulated;
    for (const double rate : {1e8, 4e8}) {
        const run_record record = run_fill(std::format("cpu.bytes_per_second={}", rate));
        EXPECT_NEAR(get_usage(record).bytes_per_second / rate, 1, 0.01);
        EXPECT_NEAR(ratio(get_total(record, "shared_memory.cpu.bytes_written"),
                          get_total(record, "shared_memory.cpu.useful_bytes")),
                    0.3, 0.05);
        EXPECT_GT(record.simulated, std::exchange(previous_time, record.simulated));
        EXPECT_EQ(record.frames[0].crc32, alone.frames[0].crc32);
    }
}

TEST_F(shared_cpu, locality_and_longer_bursts_save_page_misses) {
    const auto count_misses = [](const std::string& overrides) {
        const run_record record = run_fill("cpu.bytes_per_second=4e8 " + overrides);
        return per_second(record, get_total(record, "shared_memory.cpu.page_misses"));
    };
    const double random_misses = count_misses("cpu.locality_percent=0");
    EXPECT_NEAR(random_misses / (4e8 / 64), 1, 0.03);
    EXPECT_LT(count_misses("cpu.locality_percent=100"), 0.5 * random_misses);
    EXPECT_NEAR(count_misses("cpu.locality_percent=0 cpu.burst_bytes=256") / random_misses, 0.25, 0.01);
}

TEST_F(shared_cpu, priority_trades_frame_time_for_latency) {
    const run_record low = run_fill("cpu.bytes_per_second=8e8 cpu.priority=low");
    const run_record high = run_fill("cpu.bytes_per_second=8e8 cpu.priority=high");
    EXPECT_LT(get_usage(high).mean_latency, get_usage(low).mean_latency);
    EXPECT_GT(high.simulated, low.simulated);
}

TEST_F(shared_cpu, that_saturates_the_memory_with_priority_still_lets_the_frame_end) {
    for (const char* memory : {"scheduler=in_order", "scheduler=fr_fcfs", "kind=sram"}) {
        shell(std::format(
            "rastersim run scene.cmds --machine fpga --out out --set cpu.bytes_per_second=1e12 --set "
            "display.enabled=false --set "
            "cpu.priority=highest --set cpu.requests_in_flight=64 --set shared_memory.{}",
            memory));
        const run_record record = record_in("out");
        EXPECT_EQ(record.frames.size(), 2) << memory;
        EXPECT_GT(get_usage(record).memory_share, 0.5) << memory;
    }
}

TEST_F(shared_cpu, repeats_a_trace) {
    write("Cpu.txt", "0x0 READ 0\n0x40 READ 100\n0xFFFF0000 WRITE 799\n");
    const run_record record = run_fill("cpu.trace=Cpu.txt");
    EXPECT_NEAR(get_usage(record).bytes_per_second / (3 * 64 / 1e-6), 1, 0.01);
    write("Cpu.txt", "0x0 READ 0\n0x40 READ\n");
    EXPECT_THAT(shell("rastersim run scene.cmds --machine fpga --set cpu.trace=Cpu.txt --out out", 2),
                HasSubstr("Cpu.txt:2"));
}

TEST_F(shared_cpu, dma_reads_what_the_bus_carries_and_can_be_the_limit) {
    const std::string run = "rastersim run synthetic:tmesh,area=5,count=3000 --machine fpga --out out";
    shell(run);
    const run_record record = record_in("out");
    EXPECT_NEAR(ratio(get_total(record, "shared_memory.dma.bytes_read"), get_total(record, "bus.bytes")), 1,
                0.01);
    EXPECT_THAT(shell(run + " --set cpu.dma_burst_bytes=4 --set shared_memory.extra_latency_ns=400 --set "
                            "display.mode=320x240_60"),
                HasSubstr("Limited by the DMA engine"));
    shell(run + " --set host.transfer=stores");
    EXPECT_EQ(get_total(record_in("out"), "shared_memory.dma.bytes_read"), 0);
}

TEST_F(shared_cpu, shows_in_every_output) {
    const std::string arguments = std::format("{} --set cpu.bytes_per_second=8e8", workload);
    EXPECT_THAT(shell(std::format("rastersim run {} --out out --vcd waves.vcd --vcd-to 20us", arguments)),
                testing::AllOf(HasSubstr("latency"), HasSubstr("The CPU's traffic occupies")));
    EXPECT_THAT(read("out/results.json"), HasSubstr("\"cpu_latency_ns\""));
    EXPECT_THAT(read("out/report.html"), HasSubstr("\"cpu_latency_ns\":"));
    EXPECT_THAT(read("waves.vcd"),
                testing::AllOf(HasSubstr("$scope module cpu"), HasSubstr("$scope module dma")));
    const fill_waterfall waterfall = get_fill_waterfall(record_in("out")).value();
    EXPECT_TRUE(std::ranges::any_of(waterfall.losses, [&](const auto& loss) {
        return loss.cause == std::string_view("CPU and DMA traffic") && loss.rate > 0.05 * waterfall.peak;
    }));
    EXPECT_THAT(shell(std::format("rastersim explain {} --out explained", arguments)),
                HasSubstr("Without the CPU's traffic it reaches"));
    shell(std::format("rastersim sweep {} --vary cpu.bytes_per_second=0,4e8 --out swept", workload));
    EXPECT_THAT(read("swept/sweep.csv"), HasSubstr("cpu_latency_ns"));
}

}  // namespace
}  // namespace rastersim
