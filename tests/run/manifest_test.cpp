#include "tests/run/program_test.h"

namespace rastersim {
namespace {

using manifest = program_test;
using testing::IsSupersetOf;

TEST_F(manifest, a_users_images_survive_runs_in_their_directory) {
    write("frame-0001.png", "mine");
    write("screen-0007.png", "mine");
    for (int pass = 0; pass < 2; ++pass) shell("rastersim run scene.cmds --frames 1 --out .");
    const std::string results = read("results.json");
    EXPECT_THAT(shell("rastersim run scene.cmds --out .", 2),
                HasSubstr("frame-0001.png: refusing to overwrite a file that rastersim did not write"));
    EXPECT_EQ(read("frame-0001.png") + read("screen-0007.png"), "minemine");
    EXPECT_EQ(read("results.json"), results);
}

TEST_F(manifest, no_command_overwrites_a_users_file) {
    write("buttons.csv", "cycle,ui_in,rst_n\n0,1,1\n");
    shell("rastersim run scene.cmds --out a");
    for (const auto& [command, name] : std::vector<std::pair<std::string, std::string>>{
             {"run scene.cmds", "results.json"},
             {"run scene.cmds", "report.html"},
             {"run scene.cmds", "machine.toml"},
             {"run scene.cmds", "screen-0001.png"},
             {"run buttons.csv --machine tiny3d --frames 1", "frames.csv"},
             {"sweep scene.cmds", "sweep.csv"},
             {"sweep scene.cmds", "report.html"},
             {"explain scene.cmds", "report.html"},
             {"compare a a", "report.html"}}) {
        shell("rm -rf o; mkdir o");
        write("o/" + name, "mine");
        EXPECT_THAT(shell("rastersim " + command + " --out o", 2),
                    HasSubstr(name + ": refusing to overwrite"));
        EXPECT_EQ(read("o/" + name), "mine");
        EXPECT_EQ(files_in("o"), std::set{name}) << command;
    }
}

TEST_F(manifest, a_modified_output_is_neither_deleted_nor_overwritten_but_a_copied_one_is) {
    shell("rastersim run scene.cmds --out first && cp -r first o && echo mine >o/frame-0001.png");
    shell("rastersim run scene.cmds --out o --no-images");
    EXPECT_EQ(read("o/frame-0001.png"), "mine\n");
    EXPECT_FALSE(std::filesystem::exists("o/frame-0000.png"));
    EXPECT_THAT(shell("echo '# note' >>o/machine.toml; rastersim run scene.cmds --out o --no-images", 2),
                HasSubstr("machine.toml: refusing to overwrite a file that was modified"));
}

TEST_F(manifest, commands_share_a_directory_and_delete_only_their_own_outputs) {
    for (int pass = 0; pass < 2; ++pass) {
        for (const char* command :
             {"run scene.cmds", "sweep scene.cmds", "compare o o", "run scene.cmds --vcd o/w.vcd"})
            shell(std::string("rastersim ") + command + " --out o");
    }
    shell("rastersim sweep scene.cmds --out o && rastersim run scene.cmds --out o");
    EXPECT_THAT(files_in("o"),
                IsSupersetOf({"sweep.csv", "cost.toml", "w.vcd", "results.json", "frame-0001.png"}));
}

TEST_F(manifest, a_directory_of_the_first_release_counts_as_ours) {
    shell("rastersim run scene.cmds --every-screen --out o");
    shell("cp " + shell_line({SOURCE_DIR "/tests/format1/xz/"}) +
          "* o; cp o/frame-0000.png o/frame-0007.png");
    write("o/.rastersim-outputs", "beam.csv\n");
    write("o/beam.csv", "old");
    write("o/screen-0001.png", "mine");
    write("o/sweep.csv", "simulated_ps,error,folder,command\n");
    shell("rastersim run scene.cmds --frames 1 --out o && rastersim sweep scene.cmds --out o");
    EXPECT_THAT(files_in("o"), IsSupersetOf({"frame-0007.png", "screen-0001.png"}));
    for (const char* stale : {"o/frame-0001.png", "o/beam.csv"})
        EXPECT_FALSE(std::filesystem::exists(stale)) << stale;
    EXPECT_EQ(record_in("o").frames.size(), 1U);
}

TEST_F(manifest, named_files_are_replaced_but_a_layout_that_the_user_saved_is_kept) {
    const std::string run = "rastersim run scene.cmds --vcd w.vcd --record r.cmds";
    shell("echo old | tee w.vcd r.cmds; " + run);
    EXPECT_THAT(read("w.vcd"), HasSubstr("$timescale"));
    const std::string full_layout = read("w.gtkw");
    EXPECT_THAT(shell(run + " --vcd-scope host"), testing::Not(HasSubstr("keeping")));
    EXPECT_NE(read("w.gtkw"), full_layout);

    shell("sed -i '$d' w.gtkw w-*.labels; " + run);  // as the first release wrote them
    EXPECT_EQ(read("w.gtkw"), full_layout);

    write("w.gtkw", "[*] GTKWave Analyzer\n");
    EXPECT_THAT(shell("sed -i s/DarkGreen/Orange/ w-1.labels; " + run),
                testing::ContainsRegex("keeping .*w.gtkw"));
    EXPECT_EQ(read("w.gtkw"), "[*] GTKWave Analyzer\n");
    EXPECT_THAT(read("w-1.labels"), HasSubstr("Orange"));
}

}  // namespace
}  // namespace rastersim
