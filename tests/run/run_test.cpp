#include <png.h>
#include <rapidcheck.h>

#include <numeric>

#include "testbench/output/png.h"
#include "testbench/run/machine.h"
#include "tests/run/program_test.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using testing::UnorderedElementsAre;
using testing_support::describe;
using machine_files = program_test;
using outputs = program_test;
using usage = program_test;

TEST_F(machine_files, every_preset_comes_back_from_its_resolved_file) {
    for (const std::string& name : preset_names()) {
        const machine preset(name);
        EXPECT_NE(preset.file.description, "") << name;
        write("resolved.toml", machine_toml(*preset.config));
        EXPECT_EQ(machine_toml(*machine("resolved.toml").config), read("resolved.toml")) << name;
    }
}

TEST_F(machine_files, sets_override_a_file_which_overrides_its_base) {
    shell("mkdir boards");
    write("boards/first.toml", "base = 'extreme'\n[raster]\nclock_mhz = 17.3\n[command]\nfifo_words = 100\n");
    write("boards/second.toml",
          "\xEF\xBB\xBF"
          "Format = 1\r\nBASE = 'first.toml'\r\n\r\nCommand.FIFO_words = '200'");
    const machine board("boards/second.toml", {" Geometry.Engines = 3"});
    EXPECT_EQ(board.config->at("raster.engines").text(),
              machine("extreme").config->at("raster.engines").text());
    EXPECT_EQ(board.config->at("raster.clock_mhz").text(), "17.3");
    EXPECT_EQ(board.config->at("command.fifo_words").text(), "200");
    EXPECT_EQ(board.config->at("geometry.engines").text(), "3");
}

TEST_F(machine_files, errors_give_the_line_and_the_cause) {
    for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
             {"[raster]\nclock_mzh = 5",
              "m.toml:2: unknown key 'raster.clock_mzh'; the nearest is raster.clock_mhz"},
             {"\n\ngeometry.engines = 0",
              "m.toml:3: geometry.engines must be an integer from 1 to 64, got '0'"},
             {"geometry.engines = [1]", "m.toml:1: geometry.engines must be one number"},
             {"geometry.engines = 1\nGeometry.engines = 2", "m.toml:2: geometry.engines is set twice"},
             {"\n[raster", "m.toml:2: "},
             {"# nothing", "m.toml: has no settings"},
             {"format = 2", "m.toml:1: format must be 1, got 2"},
             {"kind = 'gpu'", "m.toml:1: kind must be one of pipeline"},
             {"base = 'xz'\nkind = 'avg'", "m.toml:2: kind must be the base's, pipeline"},
             {"base = 'none'", "m.toml:1: none: no such file or preset"},
             {"base = 'm.toml'", "m.toml:1: base = 'm.toml': bases loop"}}) {
        write("m.toml", text);
        EXPECT_THAT(shell("rastersim params --machine m.toml", 2), testing::StartsWith(message));
    }
}

TEST_F(usage, bad_usage_has_status_2_and_writes_nothing) {
    for (const auto& [arguments, message] : std::vector<std::pair<std::string, const char*>>{
             {"", "Usage"},
             {"draw", "draw"},
             {"run", "give either a workload"},
             {"run scene.cmds -- true", "give either a workload"},
             {"run missing.cmds", "missing.cmds: "},
             {"run scene.cmds --set raster.engines", "--set must be KEY=VALUE"},
             {"run scene.cmds --record x.txt", "x.txt: the name of a trace must end in"},
             {"run scene.cmds --frames 0", "--frames must be an integer from 1"},
             {"run scene.cmds --frames -1", "--frames must be an integer from 1"},
             {"run scene.cmds --vcd w.vcd --vcd-to 3furlongs", "such as 1.5ms, got '3furlongs'"},
             {"run scene.cmds --vcd w.vcd --vcd-from 2ms --vcd-to 1ms", "must be later"},
             {"run scene.cmds --vcd w.vcd --vcd-scope rastr", "matches nothing; the scopes are"},
             {"run scene.cmds --vcd-draw 1", "--vcd or --timeline"},
             {"run scene.cmds --vcd w --timeline w", "two outputs have this name"},
             {"run --machine avg -- true", "require a machine of kind pipeline"},
             {"sweep -- true", "--record"}})
        EXPECT_THAT(shell("rastersim " + arguments, 2), HasSubstr(message));
    EXPECT_THAT(files_in("."), UnorderedElementsAre("scene.cmds"));
}

TEST_F(usage, listings_and_help) {
    EXPECT_THAT(shell("rastersim --version"), testing::MatchesRegex("rastersim [0-9.]+\n"));
    EXPECT_THAT(shell("rastersim sweep --help"), HasSubstr("Examples:"));
    EXPECT_THAT(shell("rastersim machines"), HasSubstr("\nxz "));
    EXPECT_THAT(shell("rastersim params fifo_words --set command.fifo_words=777"), HasSubstr(" 777 "));
    EXPECT_THAT(shell("rastersim counters"), HasSubstr("\nraster.fragments_written "));
    for (const std::string& name : preset_names()) shell("rastersim counters --machine " + name);
}

TEST_F(outputs, a_run_replaces_an_earlier_one_and_nothing_else) {
    write("long.cmds", scene(4));
    EXPECT_EQ(shell("rastersim run long.cmds --every-screen --out o >/dev/null"), "");
    EXPECT_EQ(files_in("o").size(), 12U);
    shell("cd o; touch notes.txt frame-1.png frame-0003.png.bak frames.csv; ln -sf notes.txt report.html");
    shell("rastersim run scene.cmds --out o/");
    EXPECT_EQ(read("o/notes.txt"), "");
    EXPECT_THAT(files_in("o"),
                UnorderedElementsAre("results.json", "machine.toml", "report.html", "frame-0000.png",
                                     "frame-0001.png", "screen-0001.png", "notes.txt", "frame-1.png",
                                     "frame-0003.png.bak", "frames.csv", ".rastersim-outputs"));
    shell("rastersim run scene.cmds --out o --no-images --frames 1");
    EXPECT_EQ(files_in("o").size(), 8U);
    EXPECT_EQ(record_in("o").frames.size(), 1U);
}

TEST_F(outputs, a_run_repeats_from_its_machine_file_and_its_recording) {
    shell("rastersim run scene.cmds --set raster.clock_mhz=17.3 --out o --record r.cmdz");
    const std::string first = describe(record_in("o"));
    shell(
        "rastersim convert r.cmdz r.cmds && rastersim run r.cmds --machine o/machine.toml --out o "
        "--lockstep");
    EXPECT_EQ(describe(record_in("o")), first);
}

TEST_F(outputs, convert_takes_a_trace_for_any_machine) {
    write("large.cmds", "rastersim-trace 1\nwindow 4000 3000 stencil=8\n");
    shell("rastersim convert large.cmds large.cmdz && rastersim convert large.cmdz back.cmds");
    EXPECT_THAT(read("back.cmds"), HasSubstr("window 4000 3000 stencil=8\n"));
}

TEST_F(outputs, vector_programs_are_assembled_and_disassembled) {
    shell("printf '\\0\\260' >halt.bin; rastersim disassemble halt.bin --machine dvg >halt.asm");
    EXPECT_THAT(read("halt.asm"), testing::ContainsRegex("halt|HALT"));
    shell("rastersim assemble halt.asm again.bin --machine dvg && cmp halt.bin again.bin");
}

TEST_F(outputs, a_failed_run_changes_no_file) {
    shell("rastersim run scene.cmds --out o --vcd o/w.vcd --record o/r.cmds && cp -r o before");
    write("bad.cmds", scene(3) + "vertx 1 2\n");
    const std::string options = " --out o --vcd o/w.vcd --record o/r.cmds";
    EXPECT_THAT(shell("rastersim run bad.cmds" + options, 2), testing::StartsWith("bad.cmds:49: "));
    EXPECT_THAT(shell("ulimit -f 20; rastersim run scene.cmds" + options, 1), HasSubstr("File too large"));
    EXPECT_THAT(shell("rastersim run scene.cmds --out o --vcd /dev/full", 1), HasSubstr("No space left"));
    EXPECT_THAT(shell("rastersim run scene.cmds --out scene.cmds/o", 1), HasSubstr("cannot write"));
    shell("diff -r before o");
}

TEST_F(outputs, a_long_run_keeps_every_frame_and_fails_cleanly_at_any_write) {
    write("long.cmds",
          "rastersim-trace 1\nwindow 4 4\nrepeat 1300\nclear color_buffer_bit\nswap_buffers\nend_repeat");
    shell("mkdir t; TMPDIR=t rastersim run long.cmds --out o && rmdir t && cp -r o before");
    EXPECT_EQ(files_in("o").size(), 1305U);
    EXPECT_THAT(read("o/report.html"),
                testing::AllOf(HasSubstr("frame-0000.png"), HasSubstr("screen-1299.png")));
    const run_record record = record_in("o");
    ASSERT_EQ(record.frames.size(), 1300U);
    for (const auto& [name, count] : record.counters) {
        const std::vector<std::uint64_t> counts = count.frames.unpacked();
        EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}), count.total) << name;
    }
    const std::string again = "rastersim run long.cmds --no-images --out o";
    EXPECT_THAT(shell("TMPDIR=t " + again, 1),
                testing::ContainsRegex("^rastersim: error: cannot keep .* in t .set TMPDIR"));
    EXPECT_THAT(shell("ulimit -f 50; " + again, 1), HasSubstr("TMPDIR to move them): File too large"));
    EXPECT_THAT(shell("ulimit -f 50; " + again + " --frames 500", 1),
                HasSubstr("results.json: File too large"));
    shell("diff -r before o");
}

TEST_F(outputs, no_output_overwrites_an_input) {
    write("outer.cmds", "rastersim-trace 1\ninclude \"inner.cmds\"\n");
    write("inner.cmds", scene(1));
    shell("ln -s scene.cmds link.cmds; mkdir o; echo 'geometry.engines = 1' >o/machine.toml");
    for (const char* arguments :
         {"run scene.cmds --record ./scene.cmds", "run scene.cmds --vcd link.cmds",
          "convert link.cmds scene.cmds", "run outer.cmds --record inner.cmds",
          "run scene.cmds --machine o/machine.toml --out o", "run --record scene.cmds -- cat scene.cmds"})
        EXPECT_THAT(shell(std::string("rastersim ") + arguments, 2), HasSubstr("is an input"));
    EXPECT_EQ(read("scene.cmds") + read("inner.cmds"), scene(2) + scene(1));
    EXPECT_EQ(read("o/machine.toml"), "geometry.engines = 1\n");
}

TEST_F(outputs, an_interrupt_leaves_partial_results_and_a_kill_leaves_no_litter) {
    const std::string start =
        "rastersim run synthetic:tmesh,count=300,frames=1000000,window=64x64 --out o --vcd w.vcd --record "
        "r.cmdz & "
        "until compgen -G 'o/.rastersim-*/frame-0001.png'; do sleep 0.01; done; ";
    EXPECT_THAT(shell(start + "kill -INT $!; wait $!", 1), testing::ContainsRegex("[Pp]artial"));
    const run_results partial = read_results("o");
    EXPECT_TRUE(partial.info.partial);
    EXPECT_GE(partial.record.frames.size(), 2U);
    EXPECT_EQ(shell("vcd2fst w.vcd w.fst >/dev/null; fst2vcd w.fst | tail -n 1"),
              "#" + std::to_string(partial.record.simulated) + "\n");

    shell(start + "kill -KILL $!; wait $!", 137);
    shell("rastersim run r.cmdz --out o --record again.cmdz");
    EXPECT_EQ(record_in("o").simulated, partial.record.simulated);
    EXPECT_EQ(shell("find . -name '.rastersim-partial-*'"), "");
}

TEST(png, libpng_reads_back_any_picture) {
    EXPECT_TRUE(rc::check([] {
        rgb_image image(*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 20));
        image.rgb = *rc::gen::container<std::vector<byte>>(image.rgb.size(), rc::gen::arbitrary<byte>());
        const std::string file = encode_png(image);
        png_image decoded{};
        decoded.version = PNG_IMAGE_VERSION;
        RC_ASSERT(png_image_begin_read_from_memory(&decoded, file.data(), file.size()) != 0);
        RC_ASSERT(static_cast<int>(decoded.width) == image.width);
        std::vector<byte> rgb(PNG_IMAGE_SIZE(decoded));
        RC_ASSERT(png_image_finish_read(&decoded, nullptr, rgb.data(), 0, nullptr) != 0);
        RC_ASSERT(rgb == image.rgb);
    }));
}

TEST(shell_lines, a_shell_reads_back_any_word) {
    EXPECT_TRUE(rc::check([] {
        const auto text =
            *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a =-'\"$`\\*~#;\n(")));
        RC_ASSERT(run_program({"sh", "-c", shell_line({"printf", "[%s]", text})}).output == "[" + text + "]");
    }));
}

}  // namespace
}  // namespace rastersim
