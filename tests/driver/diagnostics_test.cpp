// A run says when a program's work was dropped, and its recording says the same.
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "tests/driver/x_session.h"

namespace rastersim {
namespace {

class diagnostics : public x_session {
protected:
    /// "valid" or "invalid", then a line for each diagnostic.
    static std::string read_verdict() {
        const auto results = nlohmann::json::parse(get_text("out/results.json"));
        std::string verdict = results["valid"] ? "valid" : "invalid";
        for (const auto& entry : results["diagnostics"])
            verdict += "\n" + entry["code"].get<std::string>() + ": " + entry["message"].get<std::string>();
        return verdict;
    }
    static std::string run_action(const std::string& action, const argument_list& options = {}) {
        std::filesystem::remove("out/results.json");
        run_program(
            on_model({GL_PROBE, "between_frames", action}, argument_list{"--record", "run.cmdz"} + options));
        return read_verdict();
    }
    static std::string replay(const argument_list& options = {"--machine", "generic"},
                              const std::string& file = "run.cmdz") {
        get_output(argument_list{RASTERSIM, "run", file, "--out", "out"} + options);
        return read_verdict();
    }
};

TEST_F(diagnostics, dropped_work_invalidates_the_run_and_its_replay) {
    const std::pair<const char*, const char*> cases[] = {
        {"shader", "unsupported_function: glUseProgram: not in OpenGL 1.5"},
        {"extension_draw", "unsupported_function: glDrawArraysInstancedARB: "},
        {"huge_texture_in_list", "dropped_texture: glCallList: width and height must be at most 4096"},
        {"huge_texture",
         "dropped_texture: glTexImage2D: width and height must be at most 4096 at level 0, got 8192x8192"},
        {"float_texture", "dropped_texture: glTexImage2D: unsupported internal_format GL_RGB16F (0x881B)"},
        {"depth_clamp", "dropped_call: glEnable: unsupported cap GL_DEPTH_CLAMP (0x864F)"},
        {"half_floats", "dropped_call: glVertexPointer: unsupported type GL_HALF_FLOAT (0x140B)"},
        {"segfault", "program_crashed: " GL_PROBE " ended with signal 11 (Segmentation fault)"},
        {"fail", "program_failed: " GL_PROBE " ended with status 3"},
        {"truncate", "stream_truncated: the command stream of " GL_PROBE " ends inside a command"},
        {"second_process", "process_rejected: glxgears was terminated: another process is drawing"}};
    // AddressSanitizer would turn the signal into an exit status.
    setenv("ASAN_OPTIONS",
           "handle_segv=0:detect_leaks=0:detect_stack_use_after_return=0:verify_asan_link_order=0", 1);
    for (const auto& [action, expected] : cases) {
        const std::string verdict = run_action(action);
        EXPECT_THAT(verdict, testing::StartsWith(std::string("invalid\n") + expected));
        EXPECT_EQ(replay(), verdict);
    }
}

TEST_F(diagnostics, the_repeat_command_of_a_recorded_run_replays_the_recording) {
    run_action("nothing");
    EXPECT_THAT(get_text("out/results.json"), testing::HasSubstr("--machine generic run.cmdz"));
}

TEST_F(diagnostics, a_full_screen_window_that_does_not_fit_is_drawn_at_the_size_of_the_display) {
    get_output(on_model({"glxgears", "-geometry", "1280x1024"}, {"--machine", "voodoo1", "--frames", "1"}));
    EXPECT_THAT(read_verdict(),
                testing::StartsWith("valid\nwindow_scaled: the 1280x1024 window is drawn at 640x480"));
}

TEST_F(diagnostics, survive_conversion_to_text_and_back) {
    const std::string verdict = run_action("huge_texture");
    get_output({RASTERSIM, "convert", "run.cmdz", "run.cmds"});
    EXPECT_THAT(get_text("run.cmds"),
                testing::HasSubstr("\ndiagnostic true \"dropped_texture: glTexImage2D: width"));
    get_output({RASTERSIM, "convert", "run.cmds", "back.cmdz"});
    for (const char* file : {"run.cmds", "back.cmdz"})
        EXPECT_EQ(replay({"--machine", "generic"}, file), verdict);
    EXPECT_THAT(get_output({RASTERSIM, "run", "back.cmdz", "--out", "out"}),
                testing::HasSubstr("INVALID (dropped_texture)"));
}

TEST_F(diagnostics, calls_that_drop_no_work_leave_the_run_valid) {
    for (const char* action : {"nothing", "retried_texture"})
        EXPECT_EQ(run_action(action), "valid") << action;
    EXPECT_EQ(run_action("harmless_errors"),
              "valid\n"
              "gl_error: glPopMatrix: modelview matrix stack underflow: 0 entries are pushed\n"
              "gl_error: glLineWidth: width must be greater than 0, got 0\n"
              "gl_error: glEnable: invalid cap GL_FOG_MODE (0x0B65)\n"
              "gl_error: glEnable: invalid cap 0xBEEF1\n"
              "gl_error: glDrawArrays: count must be at least 0, got -3\n"
              "gl_error: glTexImage2D: border must be from 0 to 1, got 2\n"
              "gl_error: glEnd: called without a matching begin");
    for (const char* action : {"optional_calls", "optional_calls_in_list"})
        EXPECT_THAT(run_action(action),
                    testing::StartsWith("valid\nignored_call: glGetIntegerv: unsupported pname"));
}

TEST_F(diagnostics, a_program_that_is_stopped_has_not_crashed) {
    EXPECT_EQ(run_action("terminate"),
              "valid\nprogram_stopped: " GL_PROBE " ended with signal 15 (Terminated)");
    for (const char* action : {"segfault", "shader"})
        EXPECT_EQ(run_action(action, {"--frames", "1"}), "valid");
}

TEST_F(diagnostics, missing_planes_belong_to_the_machine_and_not_to_the_recording) {
    for (const std::string plane : {"depth", "stencil"}) {
        const argument_list lacking{"--machine", "generic", "--set", "planes." + plane + "_bits=0"};
        const std::string verdict = run_action(plane + "_test", lacking);
        EXPECT_THAT(verdict, testing::StartsWith("invalid\nmissing_" + plane + "_planes: "));
        EXPECT_EQ(replay(lacking), verdict);
        EXPECT_EQ(replay(), "valid");

        EXPECT_EQ(run_action(plane + "_test"), "valid");
        EXPECT_EQ(replay(lacking), verdict);
        EXPECT_EQ(run_action("nothing", lacking), "valid");
    }
}

TEST_F(diagnostics, destination_alpha_is_missing_only_if_the_program_asked_for_it) {
    EXPECT_EQ(run_action("destination_alpha", {"--machine", "xz"}), "valid");
    setenv("PROBE_ALPHA", "1", 1);
    EXPECT_THAT(run_action("destination_alpha", {"--machine", "xz"}),
                testing::StartsWith("invalid\nmissing_alpha_planes: "));
    EXPECT_EQ(replay(), "valid");
}

TEST_F(diagnostics, a_refused_visual_names_the_attribute) {
    EXPECT_EQ(get_output(on_model({GL_PROBE, "refused_visuals"})), "0 0 0\n");
    for (const char* expected :
         {"glXChooseVisual: no configuration has GLX_STEREO = 1 (available: 0)",
          "glXChooseVisual: no configuration has GLX_RGBA = 0 (available: 1)",
          "glXChooseFBConfig: no configuration has GLX_AUX_BUFFERS = 2 (available: 0)"})
        EXPECT_THAT(get_text("errors"), testing::HasSubstr(expected));
}

TEST_F(diagnostics, a_setgid_program_is_refused_or_runs_without_its_group) {
    std::filesystem::copy_file(GL_PROBE, "game");
    std::vector<gid_t> groups(getgroups(0, nullptr));
    groups.resize(getgroups(static_cast<int>(groups.size()), groups.data()));
    groups.push_back(getgid() + 1);  // for root
    const bool has_other_group = std::ranges::any_of(
        groups, [](gid_t group) { return group != getgid() && chown("game", -1, group) == 0; });
    if (!has_other_group) GTEST_SKIP() << "this user has only one group";
    ASSERT_EQ(chmod("game", 02755), 0);

    const program_result refused = run_program(on_model({"./game", "between_frames", "nothing"}));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.output, testing::HasSubstr("./game: the program is setgid (mode 2755)"));
    get_output(on_model({"env", "./game", "between_frames", "nothing"}));
    EXPECT_EQ(read_verdict(), "valid");
}

TEST_F(diagnostics, a_program_that_does_not_use_the_driver_gets_a_warning_while_it_runs) {
    get_output(on_model({"timeout", "60", "sh", "-c",
                         "until grep -q 'has not used the rastersim driver' errors; do sleep 0.1; done"}));
    EXPECT_THAT(get_text("errors"), testing::HasSubstr("it bypasses the model"));
}

}  // namespace
}  // namespace rastersim
