#include "tests/run/program_test.h"

namespace rastersim {
namespace {

class plane_usage : public program_test {
protected:
    /// "code: message" for each diagnostic.
    static std::string diagnose(const std::string& arguments) {
        shell("rastersim run --no-images " + arguments);
        std::string text;
        for (const diagnostic& entry : record_in("rastersim-out").diagnostics) {
            EXPECT_TRUE(entry.invalidates) << entry.code;
            text += entry.code + ": " + entry.message;
        }
        return text;
    }
    static std::string diagnose_trace(const std::string& lines, const std::string& setting) {
        write("m.toml", "base = \"generic\"\n[planes]\nstencil_from_depth = true\n");
        write("t.cmds", "rastersim-trace 1\n" + lines + "\nrect 0 0 1 1\n");
        return diagnose("t.cmds --machine m.toml " + setting);
    }
};

TEST_F(plane_usage, a_draw_that_needs_missing_planes_invalidates_the_run) {
    const std::array<const char*, 3> cases[] = {
        {"window 8 8\nenable depth_test", "depth_bits=0",
         "missing_depth_planes: the workload enables the depth test, but planes.depth_bits is 0"},
        {"window 8 8\nread_pixels 0 0 1 1 depth_component float", "depth_bits=0", "missing_depth_planes"},
        {"window 8 8\ndraw_planes depth", "depth_bits=2", "missing_depth_planes"},
        {"window 8 8 stencil=8\nenable depth_test", "depth_bits=8", "beside 8 stencil planes"},
        {"enable stencil_test\nwindow 8 8 stencil=8", "stencil_bits=4",
         "stencil=8, but planes.stencil_bits is 4"},
        {"window 8 8 stencil=1\nenable stencil_test", "depth_bits=0", "taken from the depth planes"},
        {"window 8 8 stencil=1\ncopy_pixels 0 0 1 1 stencil", "stencil_bits=0", "missing_stencil_planes"},
        {"window 8 8 stencil=1\ndraw_pixels 1 1 stencil_index int 1", "stencil_bits=0",
         "missing_stencil_planes"},
        {"window 8 8\nenable blend\nblend_func src_alpha_saturate one", "alpha_bits=0",
         "missing_alpha_planes"},
        {"window 8 8\ndraw_planes overlay", "overlay_bits=0", "missing_overlay_planes"},
        {"window 8 8\nread_planes overlay\ncopy_area 0 0 1 1 2 2", "overlay_bits=0",
         "reads from the overlay"},
        {"window 8 8\ndraw_planes clip_id", "clip_id_bits=0", "missing_clip_id_planes"},
        {"window 8 8\nclip_id 4", "clip_id_bits=2", "clipping ID 4, but planes.clip_id_bits is 2"},
        {"window 8 8\nwindow 8 8 no_depth id=1 x=8\nenable depth_test\nrect 0 0 1 1\nselect_window 0",
         "depth_bits=0", "missing_depth_planes"}};
    for (const auto& [lines, setting, expected] : cases) {
        EXPECT_THAT(diagnose_trace(lines, std::string("--set planes.") + setting), HasSubstr(expected))
            << lines;
        EXPECT_EQ(diagnose_trace(lines, ""), "") << lines;
    }
}

TEST_F(plane_usage, planes_that_no_draw_uses_may_be_missing) {
    for (const char* lines :
         {"window 8 8 stencil=8\nclear color_buffer_bit depth_buffer_bit stencil_buffer_bit",
          "window 8 8 no_depth\nenable depth_test\nenable stencil_test",
          "window 8 8\npush_attrib enable_bit\nenable depth_test\npop_attrib",
          "window 8 8\nenable depth_test\ncontext 1", "window 8 8\nblend_func dst_alpha one",
          "window 8 8\nenable blend\nblend_func src_alpha one_minus_src_alpha"})
        EXPECT_EQ(diagnose_trace(lines, "--set=planes.{depth,stencil,alpha,overlay,clip_id}_bits=0"), "")
            << lines;
}

TEST_F(plane_usage, is_checked_for_every_kind_of_workload_and_never_recorded) {
    write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (const std::string workload :
         {"scene.cmds", "m.obj", "synthetic:tmesh,count=60,z", "synthetic:clear,z,no_color,count=2"}) {
        EXPECT_THAT(diagnose(workload + " --set planes.depth_bits=0 --record r.cmdz"),
                    HasSubstr("missing_depth_planes"));
        EXPECT_THAT(diagnose("r.cmdz --set planes.depth_bits=0"), HasSubstr("missing_depth_planes"));
        EXPECT_EQ(diagnose("r.cmdz"), "") << workload;
    }
}

}  // namespace
}  // namespace rastersim
