#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "models/core/error.h"
#include "testbench/run/small/tables.h"
#include "testbench/run/small/vector_program.h"
#include "tests/small/small_bench.h"

namespace rastersim::testing_support {
namespace {

using word_map = std::map<word, word>;

template <class Job>
std::string get_refusal(const Job& job) {
    try {
        job();
    } catch (const input_error& error) {
        return error.what();
    }
    return "accepted";
}

auto shapes_in(const std::string& text) {
    return read_fill_shapes("in.csv", text, fill_circuit::bounds);
}

TEST(csv, a_table_reads_the_same_however_it_was_saved) {
    const auto clean = shapes_in("left,top,right,bottom,color\n1,2,3,4,5\n6,7,8,9,10\n");
    ASSERT_EQ(clean.at(0).size(), 2);
    for (const char* text : {
             "\xEF\xBB\xBFLeft;TOP;Right;Bottom;Colour\r\n1;2;3;4;5\r\n;;;;\r\n6;7;8;9;10",
             "Mine, top first\n\nsep=;\nx\ty\tx1\ty1\tcolor\r1\t2\t3\t4\t5\r6\t7\t8\t9\t10",
             "color,note,\"bottom\",right,top,left,\n5,\"a, b\",4,3,2,1,\n\"10\",,9.0, 8 ,0x7,+6,\n",
             "# top,left,right,bottom,color\n2.000e+00,1e0,3,4,5\n#1,1,1,1,1\n7,6,8,9,1.0E+01\n",
             "x,y,x1,y1,color,note\n1,2,3,4,5,\"was \"\"so\"\":\r\n\n1,1,1,1,1,\"\n# a,\"b\n6,7,8,9,10,\n",
             "note,x,y,x1,y1,color\n5\" wide,1,2,3,4,5\n3\" wide,6,7,8,9,10\n",
             "# no header\n1,2,3,4,5\n6,7,8,9,10\n",
             "x,y,width,height,color\n1,2,3,3,5\nx,y,width,height,color\n6,7,3,3,10\n",
         })
        EXPECT_EQ(shapes_in(text), clean) << text;
}

TEST(csv, a_frame_ends_where_its_column_changes) {
    const auto frames =
        shapes_in("frame,left,top,right,bottom,color\n3,1,1,1,1,1\n,2,2,2,2,2\n4,3,3,3,3,3\n");
    ASSERT_EQ(frames.size(), 2);
    EXPECT_EQ(frames[0].size(), 2);
}

TEST(csv, bad_tables_are_refused_with_the_line_and_the_cause) {
    const std::string header = "left,top,right,bottom,color\n";
    const std::map<std::string, std::string> refusals{
        {"", "in.csv: found no header; expected left,top,right,bottom,color"},
        {std::string("l\0e\0", 4), "in.csv:1: expected UTF-8 text, got UTF-16"},
        {"a,b,c,d,e\n1,2,3,4,5\n", "in.csv:2: no header above"},
        {header + "\n1,2,3,256,5\n",
         "in.csv:3: bottom must be an integer from 0 to 255 in plain digits, got `256`"},
        {header + "1,2,1.000,4,5\n", "in.csv:2: right must be an integer"},
        {header + "#DIV/0!,2,3,4,5\n", "in.csv:2: left must be an integer"},
        {header, "in.csv:1: the table has no rows"},
        {header + "1,2,3,4,\"5\n", "in.csv:2: the file ends inside a quoted cell"},
        {header + "1,2,3,4\n",
         "in.csv:2: color must be an integer from 0 to 255 in plain digits, got an empty cell"},
        {header + "1,2,3,4,5,6\n", "in.csv:2: the row has 6 cells"},
        {"left,top,x\n", "in.csv:1: two columns give left"},
        {"left,top,right,color\n1,2,3,4\n", "in.csv:2: missing column bottom"},
        {"x0,y0,x1,y1,x2,y2,color\n1,2,3,4,5,6,7\n", "in.csv:2: x2 and y2 (`5`, `6`) make a triangle"}};
    for (const auto& refusal : refusals)
        EXPECT_THAT(get_refusal([&] { shapes_in(refusal.first); }), testing::StartsWith(refusal.second));
    EXPECT_THAT(get_refusal([] { read_buttons("b", "9,1,1\n5,1,1\n"); }),
                testing::StartsWith("b:2: cycle 5 follows 9"));
    EXPECT_THAT(get_refusal([] { read_triangles("t", "0,0,0,129,0,0,0,9,0,1\n", 128); }),
                testing::HasSubstr("plane_pixels"));
    EXPECT_THAT(get_refusal([] { read_buttons("b", "0,1,1\n1.26E+07,1,1\n"); }),
                testing::StartsWith("b:2: cycle must be"));
    EXPECT_THAT(get_refusal([] { read_word_csv(avg_instructions(), "w", "0,1\n1,1.00E+20\n"); }),
                testing::HasSubstr("formatted as text"));
}

TEST(csv, an_unknown_column_that_may_stand_for_an_absent_one_is_refused) {
    for (const std::string heading : {"reset_n", "RST", "nres"}) {
        EXPECT_THAT(get_refusal([&] { read_buttons("b", "cycle,ui_in," + heading + "\n0,6,\n9,6,0\n"); }),
                    testing::StartsWith("b:1: unknown column `" + heading + "`, and no column rst_n"));
    }
    for (const std::string heading : {"frame_no", "Frames", "frmae", "frm"}) {
        EXPECT_THAT(get_refusal([&] { shapes_in("x,y,w,h,color," + heading + "\n1,2,3,4,5,0\n"); }),
                    testing::HasSubstr("no column frame"));
        EXPECT_THAT(get_refusal([&] {
                        read_triangles(
                            "t", heading + ",x0,y0,z0,x1,y1,z1,x2,y2,z2,grey\n0,1,1,1,2,2,2,3,3,3,9\n", 128);
                    }),
                    testing::HasSubstr("no column frame"));
    }
    EXPECT_THAT(
        get_refusal([] { read_word_csv(avg_instructions(), "w", "addr_hex,word_hex,time_ms\n0,1,5\n"); }),
        testing::HasSubstr("no column time_us"));

    EXPECT_EQ(read_buttons("b", "cycle,ui_in,note\n0,6,left\n").size(), 1);
    EXPECT_EQ(shapes_in(",id,name,x,y,w,h,color\n0,7,8,1,2,3,4,5\n"),
              shapes_in("x,y,w,h,color\n1,2,3,4,5\n"));
}

TEST(assembler, encodes_as_the_generators_decode) {
    const auto words = [](const instruction_set& set, const char* text) {
        std::vector<word> values;
        for (const auto& entry : assemble(set, "in", text).words) values.push_back(entry.second);
        return values;
    };
    EXPECT_THAT(
        words(avg_instructions(),
              "\xEF\xBB\xBFside = 100\r\n SCAL 1 ; unity\r\nstat 12, Red\ncntr\nvctr -side, -side, 0\n"
              "svec 20 0 7\njsrl Sub\nhalt\n.org $400\nsub: rtsl # back\n"),
        testing::ElementsAre(0x7100, 0x60C4, 0x8040, 0x1F9C, 0x1F9C, 0x40EA, 0xA400, 0x2000, 0xC000));
    EXPECT_THAT(words(dvg_instructions(), "labs 400, 400\nvctr -200, 0, 1\nsvec 3, -1, 7, 2\nhalt"),
                testing::ElementsAre(0xA190, 0x0190, 0x9000, 0x14C8, 0xF57B, 0xB000));
}

TEST(assembler, mistakes_are_refused_with_the_line_and_the_cause) {
    const std::map<std::string, std::string> refusals{
        {"halt\nlabs 1, 2", "in:2: `labs` is not an instruction of the avg"},
        {"vctr 1, 2", "in:1: vctr: expected dx, dy, z, got 2 operands"},
        {"vctr 4096, 0, 1", "in:1: dx must be from -4096 to 4095, got 4096"},
        {"svec 3, 0, 1", "in:1: svec: dx must be even, got 3"},
        {"jsrl nowhere", "in:1: `nowhere` is neither"},
        {"a: halt\nA: halt", "in:2: `a` is defined twice"},
        {"halt\n.org 0\nrtsl", "in:3: word 0x0 is given two values"},
        {".org 0x1fff\nvctr 0, 0, 0", "in:2: word 0x2000 is past the end"},
        {".at 5\n.org 0x400\nhalt", "in:3: the host cannot write word 0x400"},
        {".go", "in:1: .go: no preceding .at"}};
    for (const auto& refusal : refusals)
        EXPECT_THAT(get_refusal([&] { assemble(avg_instructions(), "in", refusal.first); }),
                    testing::StartsWith(refusal.second));
}

TEST(disassembler, any_program_comes_back_through_text_and_csv) {
    dice roll(6);
    const auto as = [](const char* name, const instruction_set& set, const vector_program& program) {
        std::ostringstream out;
        write_vector_program(out, name, set, program);
        return out.str();
    };
    for (const instruction_set* set : {&avg_instructions(), &dvg_instructions()}) {
        vector_program program;
        for (int i = 0; i < 4000; ++i) program.words[roll(0, 4095)] = roll(0, 0xFFFF);
        for (int i = 0; i < 200; ++i) program.format_address(*set, roll(0, 5), roll(0, 0xFFFF), roll(0, 9));
        program.actions.push_back({5, vector_program::action::go});
        program.sort_actions();
        const std::string table = as("p.csv", *set, program);
        EXPECT_EQ(as("p.csv", *set, assemble(*set, "p", as("p.asm", *set, program))), table);
        EXPECT_EQ(as("p.csv", *set, read_word_csv(*set, "p", table)), table);
    }
}

TEST(dumps, land_in_ram_in_rom_or_where_they_are_told) {
    const std::string base =
        std::filesystem::temp_directory_path() / ("rastersim-dump-" + std::to_string(getpid()));
    std::ofstream(base + ".bin") << "\x01\x02";
    std::ofstream(base + ".rom") << "\x03\x04";
    const auto load = [&](const instruction_set& set, const std::string& spec) {
        return load_vector_program(set, spec).words;
    };
    EXPECT_EQ(load(avg_instructions(), base + ".bin"), (word_map{{0, 0x0201}}));
    EXPECT_EQ(load(dvg_instructions(), base + ".bin," + base + ".bin," + base + ".rom"),
              (word_map{{0, 0x0201}, {0x800, 0x0201}, {0x801, 0x0403}}));
    EXPECT_EQ(load(avg_instructions(), base + ".rom," + base + ".bin@0x2000"),
              (word_map{{0, 0x0201}, {0x400, 0x0403}}));
    EXPECT_THAT(get_refusal([&] { load(avg_instructions(), base + ".bin@0x1000"); }),
                testing::HasSubstr("CPU address"));
    for (const char* extension : {".bin", ".rom"}) std::filesystem::remove(base + extension);
}

}  // namespace
}  // namespace rastersim::testing_support
