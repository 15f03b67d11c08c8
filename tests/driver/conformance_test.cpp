// The driver and the model against independent judges: piglit, and Mesa running the same programs.
#include <gmock/gmock.h>
#include <stb_image.h>

#include <array>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>
#include <sstream>
#include <thread>

#include "platform/machine_file.h"
#include "platform/pipeline_config.h"
#include "testbench/bench/reference/reference_player.h"
#include "testbench/output/png.h"
#include "testbench/workload/workload.h"
#include "tests/driver/x_session.h"

namespace rastersim {
namespace {

constexpr int piglit_shards = 4;
constexpr std::array architectures{"immediate", "tiled", "deferred"};

class piglit : public x_session, public testing::WithParamInterface<int> {};

TEST_P(piglit, passes) {
    setenv("PIGLIT_PLATFORM", "glx", 1);
    setenv("PIGLIT_FORCE_WINDOW", "1", 1);
    setenv("PIGLIT_SOURCE_DIR", PIGLIT_DIR, 1);
    const std::string design =
        std::string("raster.architecture=") + architectures.at(GetParam() / piglit_shards);
    // Each test also runs with vertex memory, on one of the architectures.
    const char* const vertex_memory =
        GetParam() % architectures.size() == 0 ? "vertex_fetch.memory_kib=1024" : "vertex_fetch.memory_kib=0";
    std::ifstream commands(PIGLIT_COMMANDS);
    int count = 0;
    for (std::string line; std::getline(commands, line); ++count) {
        if (count % piglit_shards != GetParam() % piglit_shards) continue;
        std::istringstream fields(line + " -auto");
        argument_list program(std::istream_iterator<std::string>(fields), {});
        program.front() = PIGLIT_DIR "/bin/" + program.front();
        // A skipped test exits with 0 too.
        EXPECT_THAT(get_output(on_model(program, {"--no-images", "--set", design, "--set", vertex_memory})),
                    testing::EndsWith("PIGLIT: {\"result\": \"pass\" }\n"))
            << line << " with " << design;
    }
    EXPECT_EQ(count, 319);
}
INSTANTIATE_TEST_SUITE_P(shard, piglit, testing::Range<int>(0, piglit_shards* architectures.size()));

class same_answers : public x_session {};

TEST_F(same_answers, as_mesa_gives) {
    for (const char* scenario :
         {"state", "errors", "selection_and_feedback", "pixel_layouts", "two_windows", "resize", "threads",
          "pbuffers", "single_buffer_and_font", "framebuffer_copies"}) {
        const std::string expected = get_output({GL_PROBE, scenario});
        ASSERT_NE(expected, "");
        EXPECT_EQ(get_output(on_model({GL_PROBE, scenario})), expected) << scenario;
    }
}

class multisampling : public x_session {};

TEST_F(multisampling, gives_the_nearest_visual_and_counts_its_samples) {
    // Requested samples: sample buffers, samples, samples that passed in 16x16 pixels, samples of a
    // framebuffer object.
    EXPECT_EQ(get_output(on_model({GL_PROBE, "sample_counts"})),
              "0: 0 0 256 0\n1: 1 2 512 0\n2: 1 2 512 0\n3: 1 4 1024 0\n4: 1 4 1024 0\n16: 1 4 1024 0\n");
    EXPECT_THAT(get_output(on_model({GL_PROBE, "sample_counts"}, {"--set", "planes.sample_size_kib=0"})),
                testing::EndsWith("16: 0 0 256 0\n"));
}

TEST_F(multisampling, covers_the_samples_that_llvmpipe_does) {
    const auto parse_numbers = [](const std::string& text) {
        std::istringstream stream(text);
        return std::vector<int>(std::istream_iterator<int>(stream), {});
    };
    const std::vector<int> expected =
        parse_numbers(get_output({"env", "GALLIUM_DRIVER=llvmpipe", GL_PROBE, "multisampled_scene"}));
    const std::vector<int> actual = parse_numbers(get_output(on_model({GL_PROBE, "multisampled_scene"})));
    ASSERT_EQ(actual.size(), 1U + 3 * 128 * 128);
    ASSERT_EQ(expected.size(), actual.size());
    EXPECT_EQ(expected[0], 4);
    EXPECT_EQ(actual[0], 4);
    int mismatch_count = 0;
    for (std::size_t i = 1; i < actual.size(); i += 3)
        mismatch_count += std::ranges::any_of(std::views::iota(i, i + 3), [&](std::size_t channel) {
            return std::abs(expected[channel] - actual[channel]) > 2;
        });
    RecordProperty("mismatched_pixels", mismatch_count);
    EXPECT_LE(mismatch_count, 16);
}

class egl : public x_session {};

TEST_F(egl, follows_its_specification) {
    EXPECT_THAT(get_output(on_model({EGL_PROBE})), testing::MatchesRegex("[0-9]+ checks\n"));
    EXPECT_THAT(get_text("errors"),
                testing::HasSubstr("a 70000x1 pbuffer does not fit the frame buffer: planes.width_pixels"));
}

TEST_F(egl, passes_piglit) {
    setenv("PIGLIT_PLATFORM", "x11_egl", 1);
    const argument_list commands[] = {{"egl-create-surface"},
                                      {"egl-query-surface", "--attr=EGL_WIDTH"},
                                      {"egl-query-surface", "--attr=EGL_HEIGHT"},
                                      {"egl-query-surface", "--bad-attr"},
                                      {"egl-query-surface", "--bad-surface"},
                                      {"egl_khr_get_all_proc_addresses"}};
    for (argument_list program : commands) {
        program.front().insert(0, PIGLIT_DIR "/bin/");
        EXPECT_THAT(get_output(on_model(program + argument_list{"-auto"})), testing::EndsWith("\"pass\" }\n"))
            << shell_line(program);
    }
}

class same_image : public x_session {
protected:
    static constexpr int side = 300;
    static constexpr int frame = 3;

    static argument_list repeatable(const argument_list& program) {
        return argument_list{"env", "LD_PRELOAD=" REPEATABLE} + program;
    }

    static void expect_match(const argument_list& on_mesa, const argument_list& ours) {
        get_output(argument_list{"env", "GALLIUM_DRIVER=llvmpipe", "MESA_GL_VERSION_OVERRIDE=1.3",
                                 "SNAPSHOT=mesa.ppm", "SNAPSHOT_FRAME=" + std::to_string(frame),
                                 "SNAPSHOT_WIDTH=" + std::to_string(side),
                                 "SNAPSHOT_HEIGHT=" + std::to_string(side)} +
                   on_mesa);
        get_output(on_model(ours, {"--frames", std::to_string(frame + 1)}));
        expect_same_pixels("mesa.ppm", frame, ours);
    }

    static void expect_same_pixels(const std::string& reference, std::size_t frame_index,
                                   const argument_list& ours) {
        const std::vector<stbi_uc> expected = get_pixels(reference);
        const std::vector<stbi_uc> got = get_pixels(std::format("out/frame-{:04}.png", frame_index));
        ASSERT_EQ(expected.size(), got.size()) << shell_line(ours);
        int drawn = 0;
        int off = 0;
        for (std::size_t at = 0; at < got.size(); at += 3) {
            bool background = true;
            bool close = true;
            for (std::size_t channel = 0; channel < 3; ++channel) {
                background &=
                    got[at + channel] == expected[channel] && expected[at + channel] == expected[channel];
                close &= std::abs(got[at + channel] - expected[at + channel]) <= 8;
            }
            drawn += !background;
            off += !close;
        }
        EXPECT_GT(drawn, 500) << shell_line(ours);
        EXPECT_LE(off * 20, drawn) << shell_line(ours);
        RecordProperty("percent_off", std::to_string(100.0 * off / drawn));
    }

private:
    static std::vector<stbi_uc> get_pixels(const std::string& file) {
        int width = 0;
        int height = 0;
        stbi_uc* data = stbi_load(file.c_str(), &width, &height, nullptr, 3);
        std::vector<stbi_uc> pixels(data, data + std::size_t{3} * width * height);
        stbi_image_free(data);
        std::filesystem::remove(file);
        return pixels;
    }
};

TEST_F(same_image, in_glxgears_freeglut_and_apitrace) {
    for (const char* program : {"glxgears", GLUT_SCENE})
        expect_match(repeatable({program}), repeatable({program}));
    get_output({"env", "MESA_GL_VERSION_OVERRIDE=1.1", "apitrace", "trace", "-o", "scene.trace", GLUT_SCENE});
    expect_match(repeatable({GLUT_SCENE}), {"glretrace", "--no-context-check", "scene.trace"});
}

class games : public same_image {
protected:
    /// An xdotool command, so many frames after the previous one.
    struct input_step {
        std::size_t delay_frames;
        std::string command;
    };

    /// Records the calls that the program makes on the model, and has Mesa draw the same. Returns the
    /// primitives of the frame that was compared, which tell play from a menu.
    static int expect_valid_and_same(const argument_list& program, int frame_count,
                                     const std::vector<input_step>& input = {}) {
        const auto results =
            play(argument_list{"env", "FLUSH_EVERY_MS=20", "apitrace", "trace", "-o", "game.trace"} + program,
                 frame_count, input);
        std::filesystem::create_directory("mesa");
        // The trace ends wherever the program was stopped.
        run_program(
            {"glretrace", "--no-context-check", "--benchmark", "--snapshot-prefix=mesa/", "game.trace"});
        const std::set<std::filesystem::path> snapshots(std::filesystem::directory_iterator("mesa"), {});
        const std::size_t count = std::min<std::size_t>(snapshots.size(), frame_count);
        EXPECT_GT(count, frame_count / 2);
        if (count == 0) return 0;
        expect_same_pixels(*std::next(snapshots.begin(), count - 1), count - 1, program);
        return results["per_frame"]["counters"]["geometry.primitives_in"][count - 1];
    }

    /// The same for a program that apitrace cannot trace: Mesa draws the model's own recording.
    static int expect_valid_and_same_as_recorded(const argument_list& program, int frame_count,
                                                 const std::vector<input_step>& input) {
        const auto results = play(program, frame_count, input);
        reference_player mesa("llvmpipe");
        pipeline_config config;
        load_machine(config, "generic");
        mesa.play(*open_workload("game.cmdz", config.planes));
        std::ofstream("mesa.png") << encode_png(mesa.frame());
        expect_same_pixels("mesa.png", frame_count - 1, program);
        return results["per_frame"]["counters"]["geometry.primitives_in"][frame_count - 1];
    }

private:
    static nlohmann::json play(const argument_list& program, int frame_count,
                               const std::vector<input_step>& input) {
        const std::jthread player([&](const std::stop_token& stop) { send_input(input, stop); });
        get_output(on_model(argument_list{"env", "SDL_AUDIODRIVER=dummy", "ALSOFT_DRIVERS=null"} + program,
                            {"--frames", std::to_string(frame_count), "--record", "game.cmdz", "--set",
                             "vertex_fetch.memory_kib=16384"}));
        auto results = nlohmann::json::parse(get_text("out/results.json"));
        EXPECT_TRUE(results["valid"]) << results["diagnostics"];
        return results;
    }

    /// A run stages its images in a directory of its own until it ends.
    static std::size_t count_frames() {
        return std::stoul(run_program({"sh", "-c", "find . -name 'frame-*.png' 2>/dev/null | wc -l"}).output);
    }

    static void send_input(const std::vector<input_step>& input, const std::stop_token& stop) {
        for (const auto& [delay_frames, command] : input) {
            for (const std::size_t due = count_frames() + delay_frames; count_frames() < due;) {
                if (stop.stop_requested()) return;
                std::this_thread::sleep_for(std::chrono::milliseconds(30));
            }
            EXPECT_EQ(run_program({"sh", "-c", "xdotool " + command}).status, 0) << command;
        }
    }
};

TEST_F(games, neverball) {
    expect_valid_and_same({"/usr/games/neverball", "--replay", "/usr/share/games/neverball/gui/demo1.nbr"},
                          6);
}

// `./dev games` runs the rest.
TEST_F(games, DISABLED_openarena) {
    const argument_list offline{"/usr/games/openarena", "+set", "net_enabled", "0", "+set", "cl_motd", "0"};
    // A loading screen has under 900 primitives. In play their number depends on a random spawn point.
    EXPECT_GT(expect_valid_and_same(offline + argument_list{"+map", "oa_dm1"}, 90), 1200);
}

TEST_F(games, DISABLED_extremetuxracer) {
    // The player, a practice run, the course, and past the introduction.
    const std::vector<input_step> input{
        {5, "key Return"}, {4, "key Down"}, {3, "key Return"}, {4, "key Return"}, {12, "key Return"}};
    // apitrace reads past the game's locked arrays, and crashes it.
    EXPECT_GT(expect_valid_and_same_as_recorded({"/usr/games/etr"}, 60, input), 4000);
}

TEST_F(games, DISABLED_lugaru) {
    std::vector<input_step> input{{8, "sleep 0"}};
    // It samples the buttons once a frame, and its cursor starts in the top left corner.
    const auto add_click = [&](int right, int down) {
        input.append_range(
            std::vector<input_step>{{2, std::format("mousemove_relative -- {} {}", right, down)},
                                    {2, "mousedown 1"},
                                    {2, "mouseup 1"}});
    };
    add_click(100, 271);   // Enter
    add_click(-40, -159);  // New User
    input.append_range(std::vector<input_step>{{2, "type a"}, {2, "keydown Return"}, {2, "keyup Return"}});
    add_click(0, 0);    // Easier
    add_click(0, 160);  // Tutorial
    EXPECT_GT(expect_valid_and_same({"/usr/games/lugaru", "--windowed", "--nosound"}, 140, input), 1000);
}

TEST_F(games, DISABLED_chromium_bsu) {
    // Its menu has 2,000 primitives, and the start of a game about 100.
    const int primitive_count =
        expect_valid_and_same({"/usr/games/chromium-bsu", "--window", "--noaudio"}, 50, {{8, "key Return"}});
    EXPECT_THAT(primitive_count, testing::AllOf(testing::Gt(50), testing::Lt(1000)));
}

TEST_F(games, DISABLED_opencsg) {
    expect_valid_and_same({"opencsgexample"}, 4);
}

constexpr const char* demo_groups[] = {"atlantis boing cage circuit cube21 cubenetic endgame",
                                       "engine gears geodesic tangram headroom hexstrut hilbert",
                                       "hypertorus juggler3d lament lockward maze3d menger moebius",
                                       "polytopes pulsar rubik sierpinski3d stairs superquadrics voronoi",
                                       "gibson gravitywell unknownpleasures klein romanboy"};

class xscreensaver : public same_image, public testing::WithParamInterface<std::size_t> {};

TEST_P(xscreensaver, matches_mesa) {
    std::istringstream names(demo_groups[GetParam()]);
    for (std::string name; names >> name;) {
        const argument_list demo =
            repeatable({"/usr/libexec/xscreensaver/" + name, "-window", "-geometry", "300x300"});
        expect_match(demo, demo);
    }
}
INSTANTIATE_TEST_SUITE_P(demos, xscreensaver, testing::Range(std::size_t{0}, std::size(demo_groups)));

}  // namespace
}  // namespace rastersim
