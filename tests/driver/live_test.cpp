// `rastersim run -- PROGRAM` as a user meets it.
#include <gmock/gmock.h>

#include <csignal>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "models/graphics/geometry/matrix_stacks.h"
#include "tests/driver/x_session.h"

namespace rastersim {
namespace {

using testing::HasSubstr;

class live : public x_session {
protected:
    static nlohmann::json results() { return nlohmann::json::parse(get_text("out/results.json")); }

    static void expect_same_replay(const std::string& machine, const std::string& recording) {
        const nlohmann::json first = results();
        get_output({RASTERSIM, "run", recording, "--machine", machine, "--out", "out"});
        for (const char* key : {"simulated_ps", "frames", "stages", "counters", "valid", "diagnostics"})
            EXPECT_EQ(results()[key], first[key]) << key;
    }

    static void expect_three_frames_and_no_child(const std::string& output) {
        EXPECT_GE(results()["frames"].size(), 3U);
        EXPECT_TRUE(std::filesystem::exists("out/frame-0002.png"));
        expect_same_replay("generic", "run.cmdz");
        const std::size_t at = output.find("child ");
        ASSERT_NE(at, std::string::npos) << output;
        EXPECT_NE(kill(std::stoi(output.substr(at + 6)), 0), 0) << "the program's child still runs";
    }
};

TEST_F(live, visuals_follow_the_planes_and_a_program_that_draws_nothing_gets_no_figures) {
    EXPECT_EQ(get_output(on_model({GL_PROBE, "describe"}, {"--machine", "xz"})),
              "rastersim timed pipeline, 1.5 rastersim 4 0 20 4\n");
    EXPECT_THAT(get_text("errors"), HasSubstr("drew nothing through the model and ended with status 0"));
    EXPECT_THAT(get_text("errors"), HasSubstr("It had an OpenGL 1.x context"));
    EXPECT_FALSE(std::filesystem::exists("out/results.json"));
}

TEST_F(live, a_visual_with_no_alpha_blends_and_reads_it_as_one) {
    EXPECT_EQ(get_output(on_model({GL_PROBE, "no_alpha"})), "0 ffff00ff ffff00ff\n");
}

TEST_F(live, a_program_can_be_shown_an_older_version) {
    EXPECT_THAT(get_output(on_model({GL_PROBE, "describe"}, {"--gl-version", "1.1"})),
                HasSubstr(", 1.1 rastersim "));
    EXPECT_EQ(run_program(on_model({GL_PROBE, "describe"}, {"--gl-version", "2.0"})).status, 2);
}

TEST_F(live, every_query_of_the_screen_gives_the_size_of_the_modelled_display) {
    const auto repeat_for_each_query = [](const std::string& size) {
        return std::vector(7, size) | std::views::join | std::ranges::to<std::string>();
    };
    EXPECT_EQ(get_output(on_model({GL_PROBE, "display_sizes"}, {"--machine", "voodoo1"})),
              repeat_for_each_query("640x480 "));
    EXPECT_THAT(results()["diagnostics"], testing::IsEmpty());
    EXPECT_EQ(get_output(on_model({"env", "-u", "RASTERSIM_DISPLAY_SIZE", GL_PROBE, "display_sizes"},
                                  {"--machine", "voodoo1"})),
              repeat_for_each_query("1280x1024 "));
}

TEST_F(live, display_lists_cross_the_bus_once_on_a_machine_with_vertex_memory) {
    get_output(on_model({"glxgears"}, {"--frames", "3", "--record", "run.cmdz"}));
    const nlohmann::json over_bus = results();
    get_output({RASTERSIM, "run", "run.cmdz", "--machine", "generic", "--set", "vertex_fetch.memory_kib=256",
                "--out", "out"});
    const nlohmann::json on_card = results();
    EXPECT_EQ(on_card["frames"][2].at("crc32"), over_bus["frames"][2].at("crc32"));
    EXPECT_THAT(on_card["per_frame"]["counters"]["vertex_fetch.uploaded_bytes"].get<std::vector<int>>(),
                testing::ElementsAre(testing::Gt(10'000), 0, 0));
    const auto get_last_bus_bytes = [](const nlohmann::json& run) {
        return run["per_frame"]["counters"]["bus.bytes"][2].get<int>();
    };
    EXPECT_LT(get_last_bus_bytes(on_card), get_last_bus_bytes(over_bus) / 10);
}

TEST_F(live, replay_gives_the_same_pictures_and_timing) {
    for (const char* recording : {"run.cmdz", "run.cmds"}) {
        get_output(on_model({GLUT_SCENE}, {"--machine", "xz", "--record", recording}));
        EXPECT_EQ(results()["frames"].size(), 5U);
        expect_same_replay("xz", recording);
    }
    get_output(on_model({GL_PROBE, "two_windows"}, {"--record", "run.cmdz"}));
    expect_same_replay("generic", "run.cmdz");
}

TEST_F(live, a_flush_ends_a_single_buffered_frame_and_processes_can_take_turns) {
    const std::string once = shell_line({GL_PROBE, "single_buffer_and_font"});
    const std::string twice = get_output(on_model({"sh", "-c", once + ";" + once}));
    EXPECT_EQ(results()["frames"].size(), 4U);
    EXPECT_EQ(twice.substr(0, twice.size() / 2), twice.substr(twice.size() / 2));
}

TEST_F(live, a_context_takes_the_groups_that_are_copied_to_it) {
    EXPECT_EQ(get_output(on_model({GL_PROBE, "copied_context"})),
              "shown at 0,0: 00ff00\nline width: 1.000 (error 0)\n");
}

TEST_F(live, names_once_each_thing_that_opengl_1_5_lacks) {
    EXPECT_EQ(get_output(on_model({GL_PROBE, "later_features"})),
              "samples 4, 0 0 0 0 shown at 8,8: ffffff\n");
    const std::string errors = get_text("errors");
    for (const char* warning : {"glCreateProgram: not in OpenGL 1.5", "glCreateProgramObjectARB: not",
                                "glEnable: unsupported cap GL_DEPTH_CLAMP (0x864F)", "got 8192x480"}) {
        EXPECT_THAT(errors, HasSubstr(warning));
        EXPECT_EQ(errors.find(warning), errors.rfind(warning));
    }
}

TEST_F(live, a_crash_keeps_the_finished_frames) {
    const program_result run = run_program(on_model({GL_PROBE, "crash"}, {"--record", "run.cmdz"}));
    EXPECT_EQ(run.status, 128 + SIGKILL);
    EXPECT_EQ(results()["diagnostics"][0]["code"], "program_crashed");
    expect_three_frames_and_no_child(run.output);
}

TEST_F(live, an_interrupt_keeps_the_finished_frames) {
    const std::string run = shell_line(on_model({GL_PROBE, "hang"}, {"--record", "run.cmdz"}));
    run_program(
        {"sh", "-c",
         "(until grep -qs child printed; do sleep 0.05; done; kill -INT $$) & exec " + run + " >printed"});
    EXPECT_EQ(results()["valid"], true);
    expect_three_frames_and_no_child(get_text("printed"));
}

TEST_F(live, a_window_that_outgrows_the_board_ends_the_run_and_names_the_parameter) {
    const program_result run = run_program(on_model({GL_PROBE, "outgrow"}, {"--record", "run.cmdz"}));
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.output, HasSubstr("planes.width_pixels"));
    EXPECT_EQ(results()["diagnostics"][0]["code"], "stream_rejected");
    expect_three_frames_and_no_child(run.output);
}

TEST_F(live, says_what_is_wrong_without_a_display_or_a_program) {
    const program_result blind = run_program(argument_list{"env", "-u", "DISPLAY"} + on_model({"glxgears"}));
    EXPECT_NE(blind.status, 0);
    EXPECT_THAT(blind.output, HasSubstr("xvfb-run"));
    const program_result crashed = run_program(on_model({"sh", "-c", "kill -KILL $$"}));
    EXPECT_THAT(crashed.output, HasSubstr("ended with signal 9 (Killed)"));
    EXPECT_THAT(crashed.output, HasSubstr("It made no OpenGL context"));
    const program_result missing = run_program(on_model({"no-such-program"}));
    EXPECT_EQ(missing.status, 2);
    EXPECT_THAT(missing.output, HasSubstr("no-such-program: cannot start"));
}

TEST_F(live, random_calls_to_every_entry_point_give_a_stream_that_the_model_accepts) {
    const std::string printed = get_output(on_model({GL_PROBE, "random_calls"}, {"--record", "run.cmdz"}));
    EXPECT_THAT(printed, HasSubstr(" of 336 functions"));
    EXPECT_GE(std::stoi(printed), 320);
    expect_same_replay("generic", "run.cmdz");
    // As text, the stream also passes the validation of state.
    get_output({RASTERSIM, "convert", "run.cmdz", "run.cmds"});
    expect_same_replay("generic", "run.cmds");
}

TEST_F(live, a_queried_matrix_equals_the_one_that_the_model_draws_with) {
    command_list commands;
    commands.put(op::frustum, -0.1, 0.7, -0.3, 0.9, 1.1, 7.0);
    commands.put(op::rotate, 1234.5, 1.0, 2.0, 3.0);
    matrix_stacks matrices;
    for (command cmd; commands.next(cmd);) matrices.apply(cmd, GL_MODELVIEW);
    std::string expected;
    for (int i = 0; i < 16; ++i) expected += std::format("{:.9g} ", matrices.modelview()[i / 4][i % 4]);
    EXPECT_EQ(get_output(on_model({GL_PROBE, "rotation"})), expected);
}

}  // namespace
}  // namespace rastersim
