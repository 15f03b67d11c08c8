#include <format>
#include <numeric>

#include "models/core/text.h"
#include "testbench/workload/requests/request_patterns.h"
#include "tests/memory/command_level_dram.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

class memory_machine : public program_test {
protected:
    using counter_totals = std::map<std::string, double>;

    static counter_totals run_requests(const std::string& arguments) {
        shell("rastersim run --machine memory --out out " + arguments);
        counter_totals totals;
        for (const auto& [name, counter] : record_in("out").counters)
            totals[name] = static_cast<double>(counter.total);
        return totals;
    }
    static counter_totals run_pattern(const std::string& part, const std::string& scheduler,
                                      const std::string& pattern) {
        return run_requests(
            std::format("synthetic:{} --set shared_memory.scheduler={} --set shared_memory.part={}", pattern,
                        scheduler, part));
    }
    /// The rows of DRAMsim3's results: part, scheduler, pattern, clocks, activates and refreshes.
    static std::vector<std::vector<std::string>> read_reference_rows() {
        std::ifstream file(SOURCE_DIR "/tests/memory/dramsim3.csv");
        std::vector<std::vector<std::string>> rows;
        for (std::string line; std::getline(file, line);) rows.push_back(split(line, ','));
        rows.erase(rows.begin());
        return rows;
    }
};

TEST_F(memory_machine, agrees_with_dramsim3) {
    std::vector<double> fr_fcfs_errors;
    for (const std::vector<std::string>& row : read_reference_rows()) {
        const counter_totals totals = run_pattern(row[0], row[1], row[2]);
        const double error = std::abs(totals.at("requests.clocks") / std::stod(row[3]) - 1);
        EXPECT_LE(error, row[1] == "in_order" ? 0.02 : 0.12) << row[1] << " " << row[2];
        EXPECT_NEAR(totals.at("shared_memory.refreshes"), std::stod(row[5]), 1) << row[1] << " " << row[2];
        if (row[1] == "fr_fcfs") fr_fcfs_errors.push_back(error);
    }
    ASSERT_EQ(fr_fcfs_errors.size(), 18);
    EXPECT_LE(std::reduce(fr_fcfs_errors.begin(), fr_fcfs_errors.end()) / 18, 0.05);
}

TEST_F(memory_machine, ddr4_agrees_with_a_model_that_steps_each_clock) {
    for (const std::vector<std::string>& row : read_reference_rows()) {
        const std::string pattern = row[2] + ",count=4096";
        const auto source = make_request_pattern(pattern, 16, 1 << 29);
        std::vector<command_level_dram::request> requests;
        while (const auto request = source->read_request())
            requests.push_back({request->address / 16, request->is_write});
        const auto expected =
            command_level_dram(command_level_dram::ddr4_2400).run(requests, row[1] == "fr_fcfs");
        EXPECT_NEAR(run_pattern("ddr4_2400_x16", row[1], pattern).at("requests.clocks") /
                        static_cast<double>(expected.clocks),
                    1, 0.02)
            << row[1] << " " << row[2];
    }
}

TEST_F(memory_machine, energy_is_within_5_percent_of_the_currents) {
    // The part's IDD2N, IDD3N, IDD4R, IDD4W and IDD5 in mA, at 1.35 V. It refreshes for 260 ns of each 7,800.
    constexpr double refresh_share = 260.0 / 7800;
    const auto get_milliwatts = [](double milliamperes) {
        return 1.35 * ((1 - refresh_share) * milliamperes + refresh_share * 235);
    };
    write("idle.txt", "0 READ 0\n0 READ 8000000\n");
    for (const auto& [workload, milliamperes] :
         {std::pair("synthetic:seq_read", 235.0), {"synthetic:seq_write", 171.0}, {"idle.txt", 32.0}}) {
        for (const char* scheduler : {"in_order", "fr_fcfs"}) {
            const counter_totals totals =
                run_requests(std::format("{} --set shared_memory.scheduler={}", workload, scheduler));
            const double milliwatts =
                totals.at("shared_memory.energy_pj") / (1.25 * totals.at("requests.clocks"));
            EXPECT_NEAR(milliwatts / get_milliwatts(milliamperes), 1, 0.05) << workload << " " << scheduler;
        }
    }
}

TEST_F(memory_machine, every_part_streams_near_its_peak) {
    for (const auto& [part, clocks_per_request] : {std::pair("sdr_100_x16", 1),
                                                   {"sdr_133_x16", 1},
                                                   {"ddr_266_x16", 2},
                                                   {"ddr_400_x16", 2},
                                                   {"ddr2_800_x16", 2},
                                                   {"ddr3_1600_x16", 4},
                                                   {"ddr4_2400_x16", 6}}) {
        const double ratio =
            run_pattern(part, "in_order", "seq_read").at("requests.clocks") / (20480 * clocks_per_request);
        EXPECT_THAT(ratio, testing::AllOf(testing::Gt(0.99), testing::Lt(1.05))) << part;
    }
}

TEST_F(memory_machine, reads_a_trace_as_people_save_it) {
    write("clean.txt", "0x1F40 READ 120\n0x80000 WRITE 130\n0x1F50 READ 400\n");
    const counter_totals expected = run_requests("clean.txt");
    EXPECT_EQ(expected.at("requests.clocks"), 400 + 11 + 4);  // CL and a burst, in an open page
    for (const char* text :
         {"\xEF\xBB\xBF"
          "0x1f40 read 120\r\n\r\n0X80000\tw\t130 # note\r\n8016 R 400",
          "My "
          "trace\naddress;direction;clock\n\"0x1F40\";READ;120\n;;\n0x80000;Write;130\n0x1F50;READ;400;\n"}) {
        write("saved.csv", text);
        EXPECT_EQ(run_requests("saved.csv"), expected) << text;
    }
}

TEST_F(memory_machine, names_the_line_and_cause_of_a_bad_request) {
    for (const auto& [line, cause] : {std::pair("1F40 READ 1", "the address must be decimal"),
                                      {"0 FETCH 1", "the direction must be"},
                                      {"0 READ -1", "the clock must be an integer"},
                                      {"0 READ 1 2", "the line must end"},
                                      {"0x20000000 READ 1", "the address must be less than"},
                                      {"0 READ 9999999999999999", "the clock must be at most"}}) {
        write("bad.txt", std::format("0 READ 0\n{}\n", line));
        EXPECT_THAT(shell("rastersim run bad.txt --machine memory --out out", 2),
                    HasSubstr(std::format("bad.txt:2: {}", cause)));
    }
}

TEST_F(memory_machine, refuses_a_heading_with_the_columns_in_another_order) {
    write("swapped.csv", "clock,direction,address\n120,READ,0x1F40\n");
    EXPECT_THAT(shell("rastersim run swapped.csv --machine memory --out out", 2),
                HasSubstr("the address must be the first column"));
}

TEST_F(memory_machine, replays_the_trace_of_a_pipeline_with_the_same_bytes) {
    const std::string part = " --set shared_memory.part=ddr3_1600_x16";
    shell("rastersim run scene.cmds --machine thingy --out pipeline --memory-trace requests.txt" + part);
    const counter_totals replayed = run_requests("requests.txt");
    const run_record recorded = record_in("pipeline");
    for (const char* name : {"shared_memory.bytes_read", "shared_memory.bytes_written"}) {
        EXPECT_GT(replayed.at(name), 0);
        EXPECT_EQ(replayed.at(name), recorded.counters.at(name).total) << name;
    }
    EXPECT_THAT(shell("rastersim run scene.cmds --memory-trace requests.txt", 2),
                HasSubstr("requires a shared memory"));
}

TEST_F(memory_machine, a_part_precedes_the_settings_beside_it_and_survives_the_saved_machine_file) {
    const counter_totals expected = run_requests(
        "synthetic:random_mixed --set shared_memory.trcd_ns=30 --set shared_memory.part=ddr4_2400_x16");
    shell(
        "cp out/machine.toml saved.toml && rastersim run synthetic:random_mixed --machine saved.toml --out "
        "again");
    EXPECT_EQ(record_in("again").counters.at("requests.clocks").total, expected.at("requests.clocks"));
    EXPECT_GT(expected.at("requests.clocks"),
              run_pattern("ddr4_2400_x16", "in_order", "random_mixed").at("requests.clocks"));
}

class buffer_placement_test : public program_test {
protected:
    static run_record run_fill(const std::string& options) {
        shell("rastersim run synthetic:tmesh,area=1000,z,count=300 --no-images --machine voodoo1 --out out " +
              options);
        return record_in("out");
    }
    static std::uint64_t count_page_misses(const std::string& options) {
        return run_fill(options).counters.at("shared_memory.page_misses").total;
    }
};

TEST_F(buffer_placement_test, a_wider_memory_is_never_slower) {
    ps previous = never;
    for (const int width : {32, 64, 128, 256}) {
        const ps time = run_fill(std::format("--set shared_memory.width_bits={}", width)).simulated;
        EXPECT_LE(time, previous) << width;
        previous = time;
    }
}

TEST_F(buffer_placement_test, buffers_in_one_bank_close_each_other_s_pages) {
    const auto count_with_depth_in = [](int bank) {
        return count_page_misses(std::format(
            "--set shared_memory.split_datapath=false --set planes.front_bank=0 --set planes.depth_bank={}",
            bank));
    };
    EXPECT_GT(count_with_depth_in(0), 2 * count_with_depth_in(2));
}

TEST_F(buffer_placement_test, overlapping_or_oversized_buffers_are_refused) {
    const std::string run = "rastersim run scene.cmds --machine voodoo1 --out out ";
    EXPECT_THAT(shell(run + "--set planes.front_address=0 --set planes.depth_address=0x1000", 2),
                HasSubstr("overlaps the front buffer"));
    EXPECT_THAT(shell(run + "--set planes.depth_bank=4", 2),
                HasSubstr("planes.depth_bank must be less than"));
    EXPECT_THAT(shell(run + "--set shared_memory.rows=16", 2),
                HasSubstr("bytes are required for the frame buffer"));
}

}  // namespace
}  // namespace rastersim
