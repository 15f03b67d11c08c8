// tests/format1 holds files that the first release wrote. Never regenerate them.
#include <format>
#include <nlohmann/json.hpp>

#include "testbench/run/machine.h"
#include "tests/run/program_test.h"

namespace rastersim {
namespace {

class format1 : public program_test {
protected:
    format1() { shell("cp -r " + shell_line({SOURCE_DIR "/tests/format1/."}) + " ."); }

    static std::vector<word> read_checksums(const std::string& directory) {
        const frame_list frames = record_in(directory).frames;
        std::vector<word> checksums;
        for (std::size_t i = 0; i < frames.size(); ++i) checksums.push_back(frames[i].crc32);
        return checksums;
    }
};

TEST_F(format1, a_recording_replays_to_its_checksums) {
    shell("rastersim run gears.cmdz --machine generic --out out");
    EXPECT_THAT(read_checksums("out"), testing::ElementsAre(0x75d6b44a, 0xd861c43f, 0x95a76737));
}

TEST_F(format1, text_and_binary_traces_replay_on_presets_and_stored_machine_files) {
    for (const std::string preset : {"xz", "voodoo1"}) {
        const std::vector<word> expected = read_checksums(preset);
        ASSERT_EQ(expected.size(), 2);
        for (const std::string& machine_name : {preset, preset + "/machine.toml"}) {
            for (const char* trace : {"textured.cmds", "textured.cmdz"}) {
                shell(std::format("rastersim run {} --machine {} --out out", trace, machine_name));
                EXPECT_EQ(read_checksums("out"), expected) << trace << " on " << machine_name;
            }
        }
    }
}

TEST_F(format1, every_key_of_a_machine_file_is_honoured) {
    for (const char* path : {"xz/machine.toml", "voodoo1/machine.toml"}) {
        const machine board(path);
        EXPECT_GT(board.file.settings.size(), 150);
        for (const auto& setting : board.file.settings)
            EXPECT_EQ(board.config->at(setting.key).text(), setting.value) << setting.where;
    }
}

TEST_F(format1, a_machine_file_gets_no_geometry_cost_that_its_constants_already_include) {
    const machine board("xz/machine.toml");
    EXPECT_EQ(board.config->at("geometry.input_word_cycles").text(), "1");
    EXPECT_EQ(board.config->at("geometry.lighting_words").text(), "0");
    EXPECT_EQ(board.config->at("geometry.shading_overhead_clocks").text(), "0");
}

TEST_F(format1, results_with_a_display_underflow_are_invalid) {
    EXPECT_TRUE(record_in("xz").diagnostics.is_valid());
    shell(R"(sed -i 's/"display.underflow_pixels": 0/"display.underflow_pixels": 9/' xz/results.json)");
    EXPECT_FALSE(record_in("xz").diagnostics.is_valid());
}

TEST_F(format1, results_load_with_every_stored_value) {
    for (const std::string directory : {"xz", "voodoo1"}) {
        const run_results results = read_results(directory);
        std::ostringstream rewritten;
        write_results(rewritten, results.record, results.info);
        const auto stored = nlohmann::json::parse(read(directory + "/results.json"));
        const auto actual = nlohmann::json::parse(rewritten.str());
        for (const char* key :
             {"workload", "simulated_ps", "frames", "stages", "loads_ps", "counters", "per_frame", "ratings",
              "queues", "distributions", "heat_maps", "costliest_draws", "settings"})
            EXPECT_EQ(actual.at(key), stored.at(key)) << directory << ": " << key;
    }
}

TEST_F(format1, compare_reads_stored_results) {
    EXPECT_THAT(shell("rastersim compare xz voodoo1 --out out"), HasSubstr("geometry.location"));
    EXPECT_THAT(read("out/report.html"), HasSubstr("voodoo1"));
}

TEST_F(format1, a_study_runs_with_a_stored_cost_model) {
    shell("rastersim sweep study.toml --cost cost.toml --out out");
    EXPECT_EQ(std::ranges::count(read("out/sweep.csv"), '\n'), 1 + 7);
}

}  // namespace
}  // namespace rastersim
