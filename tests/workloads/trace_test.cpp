#include <GL/gl.h>

#include <format>
#include <random>

#include "models/protocol/command_table.h"
#include "models/protocol/vertex_run.h"
#include "testbench/opengl/command_validation.h"
#include "testbench/workload/trace/binary_trace.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/trace/text_reader.h"
#include "tests/workloads/support.h"

namespace rastersim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using traces = in_scratch_directory;

const std::string trace_start = "rastersim-trace 1\nwindow 64 48\n";

/// The plain commands that these lines give.
std::string meaning(const std::string& lines) {
    return listing(open_trace_text(trace_start + lines, xz_planes)).substr(sizeof "window 64 48");
}

TEST_F(traces, spellings_of_one_command_agree) {
    const std::pair<const char*, const char*> cases[] = {
        {"CLEAR GL_COLOR_BUFFER_BIT|GL_DEPTH_BUFFER_BIT # both", "clear color_buffer_bit depth_buffer_bit"},
        {"\tglTranslate  +1.0f, .5, -2e1", "translate 1 0.5 -20"},
        {"viewport 0 -1 0x40 48.0", "viewport 0 -1 64 48"},
        {"color_mask TRUE gl_false 1 off", "color_mask true false true false"},
        {"light_model light_model_two_side true", "light_model light_model_two_side 1"},
        {"pixel_transfer map_color true", "pixel_transfer map_color 1"},
        {"fog fog_mode 9729", "fog fog_mode linear"},
        {"enable logic_op", "enable index_logic_op"},
        {"stencil_mask -1", "stencil_mask 4294967295"},
        {"push_attrib all_attrib_bits", "push_attrib all_attrib_bits"},
        {"window 8 8 Stencil = 4 double", "window 8 8 double stencil=4"},
        {"normal nan -inf 1e60", "normal nan -inf inf"},
        {"color 1 \\ # red\r\n 0 \\\n 0", "color 1 0 0"},
        {"tex_image2d texture_2d 0 3 1 1 0 rgb unsigned_byte 255 0 0x10",
         "tex_image_2d texture_2d 0 rgb 1 1 0 rgb unsigned_byte hex ff0010"},
        {"tex_image_1d texture_1d 0 rgba12 4 0 rgba float null",
         "tex_image_1d texture_1d 0 rgba8 4 0 rgba float"},
        {"draw_pixels 2 1 luminance short -2 1", "draw_pixels 2 1 luminance short hex feff0100"},
        {"draw_depth_image 1 1 0 0 1 2 3 4 0.5", "draw_depth_image 1 1 0 0 hex 010203040000003f"},
        {"pixel_map pixel_map_r_to_r 2 1 0", "pixel_map pixel_map_r_to_r 2 1 0"},
        {R"(diagnostic off "note: #1 | \x41\x22\x0a, é")",
         R"(diagnostic false "note: #1 | A\x22\x0a, \xc3\xa9")"},
        {"delete_textures 7", "delete_textures 1 7"},
        {"hint fog_hint nicest\northo_2d 0 4 0 3", "ortho 0 4 0 3 -1 1"},
        {"rect 1 2 3 4", "begin polygon\nvertex 1 2\nvertex 3 2\nvertex 3 4\nvertex 1 4\nend"}};
    for (const auto& [typed, meant] : cases) EXPECT_EQ(meaning(typed), meant + std::string("\n")) << typed;
}

TEST_F(traces, line_ends_and_marks_do_not_matter_even_across_reads) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        for (const std::size_t shift : {0, 1, 2, 3, 4, 5, 6}) {
            std::string text =
                "\xEF\xBB\xBF# title" + std::string(shift, ' ') + end + end + "RasterSim-Trace 1" + end;
            for (int i = 0; i < 12000; ++i) text += "flush" + end;
            save("t.cmds", text + "#" + std::string(200'000, '-') + end + "flash");
            EXPECT_EQ(get_error("t.cmds"), "t.cmds:12005: unknown command `flash`; did you mean `flush`?");
        }
    }
}

TEST_F(traces, errors_name_the_line_and_the_cause) {
    const std::tuple<const char*, int, const char*> cases[] = {
        {"translate 1 2", 3, "`z` is missing"},
        {"flush 1", 3, "flush: unexpected operand `1`"},
        {"begin points\nvertex 1,5 2,5", 4, "write decimals with a point"},
        {"enable depht_test", 3, "did you mean `depth_test`"},
        {"begin quad", 3, "is not one of points, lines"},
        {"viewport 0 0 -4 4", 3, "must be an integer from 0"},
        {"fog fog_mode nearest", 3, "not one of linear, exp, exp2"},
        {"draw_pixels 2 2 rgb unsigned_byte 1 2 3", 3, "must have 12 bytes, got 3"},
        {"draw_pixels 1 1 red unsigned_byte 256", 3, "from 0 to 255"},
        {"draw_pixels 99999 1 red unsigned_byte 1", 3, "at most 16384 pixels"},
        {"draw_pixels 1 1 rgb unsigned_byte file none.png", 3, "none.png: No such file"},
        {"pixel_map pixel_map_r_to_r 0 1", 3,
         "count must equal the number of values that follow it, 1, got 0"},
        {"begin lines\n", 3, "ends inside begin/end"},
        {"window 4000 10", 3, "does not fit"},
        {"window 8 8 stencil", 3, "[stencil=N]"},
        {"select_window 3", 3, "an open window, got 3"},
        {"repeat 17\npush_attrib fog_bit\nend_repeat", 4, "limit is 16 pushes"},
        {"repeat 2\nflush\nflush", 3, "repeat 2: no matching `end_repeat`"},
        {"new_list 1 compile\ncall_list 1\nend_list\ncall_list 1", 4, "nest at most 64"},
        {"repeat 20000\nrepeat 20000\nflush\nend_repeat\nend_repeat", 5, "100 million commands"},
        {"swap_buffers\nswap_buffers\nbegin lines\nvertex 0", 6, "last good frame is frame 1, so --frames 2"},
        {"pop_client_attrib", 3, "client attribute stack underflow"},
        {"pixel_store unpack_skip_rows 2", 3, "must be 0 in a trace"},
        {"interleaved_arrays n3f_v3f 0 1 2 3", 3, "a multiple of 6, got 3"},
        {"call_list 4", 3, "list 4 is undefined"},
        {"include t.cmds", 3, "nest at most 64"},
        {"sphere 1 100000 4", 3, "3 to 1024 slices"},
        {"begin_surface\nnurbs_surface map2_vertex_3 2 2 2 2 0 0 1 1", 4, "8 knots and 12 control values"},
        {"pwl_curve 0 0 1 1", 3, "inside `begin_trim`"}};
    for (const auto& [lines, line, cause] : cases) {
        save("t.cmds", trace_start + lines);
        EXPECT_THAT(get_error("t.cmds"),
                    AllOf(StartsWith(std::format("t.cmds:{}: ", line)), HasSubstr(cause)));
    }
    const std::pair<std::string, const char*> files[] = {
        {"", "empty"},
        {"window 4 4", "must be `rastersim-trace 1`, got `window`"},
        {"rastersim-trace 2", "format `2`"},
        {"\xFF\xFEr", "UTF-16"},
        {"rastersim-trace 1", "opens no window"},
        {"rastersim-trace 1\nclear color_buffer_bit", "no window is open"},
        {std::string(40 << 20, 'x'), "longer than 16 MB"}};
    for (const auto& [text, cause] : files) {
        save("t.cmds", text);
        EXPECT_THAT(get_error("t.cmds"), HasSubstr(cause));
    }
}

TEST_F(traces, lists_repeats_and_includes_unfold_in_order) {
    std::filesystem::create_directory("a b");
    save("a b/Part.cmds", "rastersim-trace 1\nindex 9");
    EXPECT_EQ(meaning("new_list 1\nindex 1\nend_list\n"
                      "new_list 2 compile_and_execute\ncall_list 1\nindex 2\nend_list\n"
                      "new_list 1\nindex 3\nend_list\n"
                      "repeat 2\ninclude \"a b/Part.cmds\"\nrepeat 2\ncall_list 1\nend_repeat\nend_repeat\n"
                      "repeat 0\nflush\nend_repeat\nlist_base 1\ncall_lists 2 unsigned_byte 7 1"),
              "index 1\nindex 2\nindex 9\nindex 3\nindex 3\nindex 9\nindex 3\nindex 3\nindex 3\nindex 2\n");
    save("t.cmds", trace_start + "include \"a b/Part.cmds\"\nrepeat 4000000000\nswap_buffers\nend_repeat");
    const auto endless = open_workload("t.cmds", xz_planes, 2);
    EXPECT_EQ(listing(endless), "window 64 48\nindex 9\nswap_buffers\nswap_buffers\n");
    EXPECT_THAT(endless->files(), testing::UnorderedElementsAre("t.cmds", "a b/Part.cmds"));
}

TEST_F(traces, arrays_and_image_files_become_plain_commands) {
    EXPECT_EQ(meaning("vertex_pointer 2 float 0 1 2 3 4\ncolor_pointer 3 unsigned_byte 0 0 0 0 255 0 51\n"
                      "enable_client_state vertex_array\nenable_client_state color_array\n"
                      "draw_elements points 1 unsigned_short 1"),
              "begin points\nvertex_id 1\ncolor 1 0 0.2\nvertex 3 4\nend\n");
    save("two.pgm", "P5 1 2 255\n\x10\x30");
    EXPECT_EQ(meaning("draw_pixels 1 2 luminance unsigned_byte file two.pgm"),
              "draw_pixels 1 2 luminance unsigned_byte hex 3010\n");
    EXPECT_THAT(meaning("texture_file two.pgm"),
                testing::EndsWith("texture_2d 1 luminance 1 1 0 luminance unsigned_byte hex 20\n"));
}

TEST_F(traces, interleaved_arrays_replace_the_others_until_they_are_popped) {
    EXPECT_EQ(meaning("vertex_pointer 2 float 0 7 8\nindex_pointer float 0 9\n"
                      "enable_client_state vertex_array\nenable_client_state index_array\n"
                      "push_client_attrib client_all_attrib_bits\npixel_store unpack_lsb_first false\n"
                      "interleaved_arrays t2f_c4ub_v3f 0  0 0 0 0 0 0 0 0 0  1 2 255 0 51 0 3 4 5\n"
                      "begin points\narray_element 1\nend\npop_client_attrib\ndraw_arrays points 0 1"),
              "begin points\ntex_coord 1 2\ncolor 1 0 0.2 0\nvertex 3 4 5\nend\n"
              "begin points\nindex 9\nvertex 7 8\nend\n");
}

TEST_F(traces, pop_attrib_restores_the_state_that_the_host_keeps) {
    EXPECT_THAT(meaning("new_list 258\nindex 1\nend_list\npush_attrib list_bit\nlist_base 5\npop_attrib\n"
                        "call_lists 1 2_bytes 1 2"),
                testing::EndsWith("pop_attrib\nindex 1\n"));
    EXPECT_THAT(meaning("map1 map1_vertex_3 0 1 3 2  0 0 0  4 0 0\nmap1 map1_index 0 1 1 1  7\n"
                        "enable map1_vertex_3\nenable map1_index\nmap_grid1 4 0 1\nindex 2\n"
                        "push_attrib eval_bit current_bit\ndisable map1_vertex_3\nmap_grid1 2 0 1\nindex 3\n"
                        "pop_attrib\nbegin points\neval_point1 1\nend"),
                HasSubstr("begin points\nindex 7\nvertex 1 0 0\nindex 2\nend\n"));
}

std::vector<word> random_operands(const command_spec& spec, std::mt19937& random) {
    using form = operand_spec::form;
    std::vector<word> words;
    for (const operand_spec& operand : spec.operands) {
        const operand_spec* values =
            operand.repeated ? opengl::find_value_choices({spec.code, spec.min_words, words.data()})
                             : nullptr;
        for (word count = operand.repeated ? 1 + random() % 40 : operand.words(); count > 0; --count) {
            const word bits = random();
            if (values != nullptr) {
                words.push_back(
                    to_word(static_cast<float>(values->choices[bits % values->choices.size()].value)));
            } else if (operand.type == form::choice) {
                words.push_back(operand.choices[bits % operand.choices.size()].value);
            } else if (operand.type == form::boolean || operand.type == form::flag) {
                words.push_back(bits % 2);
            } else if (operand.type == form::real || operand.type == form::precise) {
                words.push_back(bits & ~(1U << 23));  // never NaN
            } else if (operand.type == form::string) {
                words.insert(words.end(), {bits, bits >> random() % 4 * 8});
            } else if (operand.type != form::bytes) {
                words.push_back(bits);
            }
        }
    }
    return words;
}

TEST_F(traces, every_command_survives_both_formats) {
    std::mt19937 random(1);
    command_list written;
    for (int round = 0; round < 40; ++round) {
        for (const command_spec& spec : command_table()) {
            if ((spec.flags & command_flags::bulk) != 0) continue;
            const std::vector<word> words = random_operands(spec, random);
            written.write({spec.code, static_cast<word>(words.size()), words.data()});
        }
    }
    std::vector<word> image{300, 200, GL_RGBA, GL_UNSIGNED_BYTE};
    std::generate_n(std::back_inserter(image), 300 * 200, random);
    written.write({op::draw_pixels, static_cast<word>(image.size()), image.data()});

    for (const std::string name : {"t.cmds", "t.cmdz"}) {
        const auto writer = open_trace_writer(name);
        written.rewind();
        for (command next; written.next(next);) writer->write(next);
        writer->close();
        std::set<std::string> files;
        const std::unique_ptr<workload> reader =
            name == "t.cmds" ? std::make_unique<text_reader>(open_input(name), name, files)
                             : open_binary_reader(open_input(name), name);
        written.rewind();
        command read;
        for (command next; written.next(next);) {
            ASSERT_TRUE(reader->next(read));
            ASSERT_TRUE(read.code == next.code &&
                        std::equal(read.words, read.words + read.size, next.words, next.words + next.size))
                << to_text(next) << " came back as " << to_text(read);
        }
        EXPECT_FALSE(reader->next(read));
    }
}

TEST_F(traces, a_cut_or_damaged_binary_trace_is_refused) {
    const std::string spec = "synthetic:tmesh,lit,count=300,frames=4";
    const auto writer = open_trace_writer("whole.cmdz");
    const auto source = open_workload(spec, xz_planes);
    for (command next; source->next(next);) writer->write(next);
    writer->close();
    std::string contents((std::istreambuf_iterator<char>(*open_input("whole.cmdz"))), {});
    EXPECT_EQ(get_error("whole.cmdz"), "no error");

    save("t.cmdz", contents.substr(0, contents.size() * 5 / 8));
    EXPECT_THAT(get_error("t.cmdz"), AllOf(StartsWith("t.cmdz: the trace is cut off at byte "),
                                           HasSubstr("; the last good frame is frame 1, so --frames 2")));
    EXPECT_EQ(listing(open_workload("t.cmdz", xz_planes, 2)), listing(open_workload(spec, xz_planes, 2)));
    for (std::size_t size = contents.size() - 1; size > 0;
         size -= 1 + (contents.size() - size > 20 ? size / 4 : 0)) {
        save("t.cmdz", contents.substr(0, size));
        EXPECT_THAT(get_error("t.cmdz"), HasSubstr("cut off")) << size;
    }
    save("t.cmdz", contents + contents);
    EXPECT_THAT(get_error("t.cmdz"), HasSubstr("other data follows"));
    contents[contents.size() / 2] ^= 1;
    save("t.cmdz", contents);
    EXPECT_THAT(get_error("t.cmdz"), StartsWith("t.cmdz: "));
    save("t.cmdz", trace_start);
    EXPECT_THAT(get_error("t.cmdz"), HasSubstr("not a binary trace"));
}

TEST_F(traces, vertex_runs_hold_the_same_commands_and_no_malformed_one) {
    const std::string spec = "synthetic:tmesh,lit,texture=nearest,count=6000";
    const auto writer = open_trace_writer("t.cmdz");
    const auto source = open_workload(spec, xz_planes);
    for (command next; source->next(next);) writer->write(next);
    writer->put(op::begin, GL_POINTS);
    for (int i = 0; i < 40; ++i) i == 20 ? writer->put(op::normal, 1.0) : writer->put(op::vertex, 1.0, 2.0);
    writer->close();

    const std::string expected = listing(open_workload(spec, xz_planes));
    for (const std::string& name : {spec, std::string("t.cmdz")}) {
        const auto in_runs = open_workload(name, xz_planes);
        in_runs->allow_vertex_runs();
        std::string text;
        int runs = 0;
        const auto add = [&](const command& next) { text += to_text(next) + "\n"; };
        command next;
        while (text.size() < expected.size() && in_runs->next(next)) {
            runs += next.code == op::vertex_run;
            next.code == op::vertex_run ? for_each_command(next, add) : add(next);
        }
        EXPECT_TRUE(text == expected) << name;
        EXPECT_GT(runs, 50) << name;
        if (name == spec) continue;
        const auto read_on = [&] {
            while (in_runs->next(next)) {
            }
        };
        EXPECT_THAT(read_on, testing::ThrowsMessage<input_error>(
                                 HasSubstr("`normal x y z` must have at least 3 operand words, got 1")));
    }
}

TEST_F(traces, the_examples_are_valid) {
    int examples = 0;
    for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/traces")) {
        if (file.path().extension() != ".cmds") continue;
        EXPECT_EQ(get_error(file.path()), "no error");
        ++examples;
    }
    EXPECT_GE(examples, 7);
}

}  // namespace
}  // namespace rastersim
