#include <format>
#include <random>

#include "tests/run/program_test.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

class frame_skipping : public program_test {
protected:
    static run_record run(const std::string& arguments) {
        shell("rastersim run --no-images --out out " + arguments);
        return record_in("out");
    }
    static std::vector<word> get_checksums(const run_record& record, std::size_t first_frame = 0) {
        std::vector<word> checksums;
        for (std::size_t i = first_frame; i < record.frames.size(); ++i)
            checksums.push_back(record.frames[i].crc32);
        return checksums;
    }
    static int count_lines(const std::string& pattern, const std::string& file) {
        return std::stoi(shell(std::format("grep -c '^ *{}' {}", pattern, file)));
    }
};

/// Frames that usually start with a clear, and pass state, textures or pixels to later ones.
std::string make_dependent_frames(unsigned seed, int frame_count) {
    const char* const steps[] = {
        "copy_tex_image_2d texture_2d 0 rgb 8 8 16 16 0",
        "enable texture_2d",
        "disable texture_2d",
        "enable lighting",
        "disable lighting",
        "accum accum 0.3",
        "accum return 1",
        "bitmap 8 2 0 0 3 1 hex ffff",
        "copy_pixels 0 0 20 20 color",
        "enable stencil_test\nstencil_op incr incr incr\nstencil_func gequal 2 15",
        "draw_buffer front\nrect 0 0 0.5 0.3\ndraw_buffer back",
        "read_buffer front\ncopy_tex_image_2d texture_2d 0 rgb 9 9 16 16 0\nread_buffer back",
        "draw_planes depth\nrect 0 0 0.5 0.3\ndraw_planes color",
        "begin points\ncolor 1 0 1\nmaterial front emission 0.3 0 0 1\ncolor_packed 0xff20ff20\nend",
        "begin points\nnormal 0 0.6 0.8\nvertex 0 0\ncolor 0.5 0.5 1\nend"};
    const char* const partial_clears[] = {
        "", "clear color_buffer_bit", "color_mask 1 0 1 1\nclear color_buffer_bit\ncolor_mask 1 1 1 1",
        "depth_mask 0\nclear color_buffer_bit depth_buffer_bit\ndepth_mask 1",
        "enable scissor_test\nclear color_buffer_bit depth_buffer_bit\ndisable scissor_test"};
    std::mt19937 random(seed);
    const auto get_fraction = [&] { return std::uniform_int_distribution(0, 100)(random) / 100.0; };
    std::string text = std::format(
        "rastersim-trace 1\nwindow 40 32 stencil=4 {}\nenable depth_test\nenable light0\nenable "
        "color_material\n"
        "scissor 4 4 20 20\nraster_pos -1 -1\ntex_parameter texture_2d texture_min_filter nearest\n",
        seed % 2 == 0 ? "double" : "");
    for (int frame = 0; frame < frame_count; ++frame) {
        text += random() % 8 == 0 ? partial_clears[random() % std::size(partial_clears)]
                                  : "clear color_buffer_bit depth_buffer_bit stencil_buffer_bit";
        text += "\nrotate 25 0 0 1\nbegin triangles\n";
        for (int vertex = 0; vertex < 6; ++vertex) {
            if (random() % 30 == 0) text += std::format("color {} {} 1\n", get_fraction(), get_fraction());
            if (random() % 30 == 0) text += std::format("tex_coord {} {}\n", get_fraction(), get_fraction());
            text += std::format("vertex {} {} {}\n", 2 * get_fraction() - 1, 2 * get_fraction() - 1,
                                get_fraction());
        }
        text += std::format("end\n{}\nswap_buffers\n",
                            random() % 2 == 0 ? steps[random() % std::size(steps)] : "");
    }
    return text;
}

TEST_F(frame_skipping, leaves_the_images_of_a_full_run_and_a_short_recording_gives_the_same_results) {
    int drawn_frame_count = 0;
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        write("long.cmds", make_dependent_frames(seed, 24));
        shell(
            "rastersim convert long.cmds long.cmdz && rastersim convert long.cmdz short.cmds --skip-frames "
            "20");
        const std::string machine =
            seed % 4 == 0 ? " --set planes.double_buffer=separate --set planes.triple_buffer=true" : "";
        const run_record skipped = run("long.cmdz --skip-frames 20" + machine);
        EXPECT_EQ(get_checksums(skipped), get_checksums(run("long.cmdz" + machine), 20));
        EXPECT_EQ(testing_support::describe(run("short.cmds" + machine)), testing_support::describe(skipped));
        drawn_frame_count += count_lines("begin triangles", "short.cmds");
    }
    EXPECT_LT(drawn_frame_count, 24 * 18);
}

TEST_F(frame_skipping, a_short_recording_keeps_three_frames_and_combines_with_the_options) {
    std::string text = scene(25);
    text.insert(text.find("clear"),
                "repeat 5\nrect 0 0 1 1\nswap_buffers\nend_repeat\n");  // a loading screen
    write("long.cmds", text);
    const std::vector<word> expected = get_checksums(run("long.cmds --frames 25"), 23);
    shell("rastersim convert long.cmds short.cmds --skip-frames 20 --frames 6");
    EXPECT_EQ(count_lines("begin", "short.cmds"), 2 * (3 + 6));
    EXPECT_EQ(get_checksums(run("short.cmds --skip-frames 3 --frames 2")), expected);
    shell("rastersim convert short.cmds shorter.cmdz --skip-frames 3 --frames 2");
    EXPECT_EQ(get_checksums(run("shorter.cmdz --record again.cmdz")), expected);
    EXPECT_EQ(get_checksums(run("again.cmdz")), expected);
}

TEST_F(frame_skipping, refuses_to_skip_every_frame_or_to_start_late) {
    EXPECT_THAT(shell("rastersim convert scene.cmds short.cmds --skip-frames 2", 2),
                HasSubstr("frame count of 2"));
    EXPECT_FALSE(std::filesystem::exists("short.cmds"));
    write("late.cmds", scene(2) + "skip_frames 1\n");
    EXPECT_THAT(shell("rastersim run late.cmds", 2), HasSubstr("must be the first command"));
}

}  // namespace
}  // namespace rastersim
