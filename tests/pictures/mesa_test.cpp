#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "platform/machine_file.h"
#include "testbench/bench/reference/library_run.h"
#include "testbench/bench/reference/reference_player.h"
#include "testbench/output/png.h"
#include "testbench/workload/workload.h"
#include "tests/pictures/random_scene.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

constexpr int tolerated_level = 8;
constexpr double tolerated_share = 0.01;
constexpr int line_end_pixels = 10;

/// A pixel counts as drawn if either image has something other than the commonest colour there.
struct difference {
    difference() = default;
    difference(const rgb_image& ours, const rgb_image& mesa) : wrong(0) {
        const auto color = [](const byte* pixel) { return pixel[0] << 16 | pixel[1] << 8 | pixel[2]; };
        std::map<int, int> runs;
        for (std::size_t i = 0; i < mesa.rgb.size(); i += 21) ++runs[color(&mesa.rgb[i])];
        const int background = std::max_element(runs.begin(), runs.end(), [](auto& a, auto& b) {
                                   return a.second < b.second;
                               })->first;
        for (std::size_t i = 0; i < mesa.rgb.size(); i += 3) {
            const byte* a = &ours.rgb[i];
            const byte* b = &mesa.rgb[i];
            const bool off = std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])}) >
                             tolerated_level;
            wrong += off ? 1 : 0;
            drawn += off || color(b) != background ? 1 : 0;
        }
    }

    /// OpenGL lets a line be a step longer or shorter, which is over 1% of a nearly empty image.
    bool is_small(std::uint64_t lines) const {
        return wrong <= tolerated_share * drawn || (lines > 0 && wrong <= line_end_pixels);
    }

    int drawn = 0;
    int wrong = INT32_MAX;
};

/// Draws each frame on the model and on Mesa. The images of a frame that differs are left in the current
/// directory.
class images : public testing::Test {
protected:
    void add(const std::unique_ptr<workload>& source) {
        for (command next; source->next(next);) commands_.write(next);
    }
    void add_text(const std::string& lines) {
        add(open_trace_text("rastersim-trace 1\n" + lines, config_.planes, SOURCE_DIR "/traces/test"));
    }

    void draw_on_model() {
        // The model asks its source for packed vertex runs, which Mesa does not take.
        command_list own = commands_;
        const run_record record =
            run_in_library(config_, own, [&](const rgb_image& frame) { frames_.push_back(frame); });
        lines_ = record.counters.at("raster.lines").frames.unpacked();
    }

    /// Each frame must match on one of the drivers. Returns the drawn pixels of each.
    std::vector<int> expect_match(std::initializer_list<const char*> drivers) {
        draw_on_model();
        std::vector<difference> found(frames_.size());
        for (const char* driver : drivers) {
            const std::string bytes = testing_support::forked([&] {
                compare_unmatched(driver, found);
                return std::string(reinterpret_cast<const char*>(found.data()),
                                   found.size() * sizeof(difference));
            });
            std::memcpy(found.data(), bytes.data(), bytes.size());
        }
        std::vector<int> drawn;
        for (const difference& each : found) {
            EXPECT_TRUE(each.is_small(lines_[drawn.size()]))
                << "frame " << drawn.size() << ": " << each.wrong << " of " << each.drawn
                << " drawn pixels differ";
            drawn.push_back(each.drawn);
        }
        return drawn;
    }
    void expect_match_in_every_frame(const char* driver) {
        const std::vector<int> drawn = expect_match({driver});
        EXPECT_GT(*std::min_element(drawn.begin(), drawn.end()), 1000);
    }

    void compare_unmatched(const char* driver, std::vector<difference>& found) {
        reference_player mesa(driver, config_.planes.alpha_bits > 0);
        commands_.rewind();
        std::size_t frame = 0;
        for (command next; frame < found.size() && commands_.next(next);) {
            if (next.code != op::vertex || !found[frame].is_small(lines_[frame])) mesa.write(next);
            if (next.code != op::swap_buffers) continue;
            if (!found[frame].is_small(lines_[frame]))
                found[frame] = difference(frames_[frame], mesa.frame());
            if (!found[frame].is_small(lines_[frame])) {
                const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name() +
                                         ("-" + std::to_string(frame));
                std::ofstream(name + ".png") << encode_png(frames_[frame]);
                std::ofstream(name + "-" + driver + ".png") << encode_png(mesa.frame());
            }
            ++frame;
        }
    }

    std::vector<rgb_image> frames_;
    std::vector<std::uint64_t> lines_;

    pipeline_config config_;
    command_list commands_;
};

/// Leaves the state as it found it, so that scenes can follow each other.
std::string on_its_own(const std::string& lines) {
    return "push_attrib all_attrib_bits\n" + lines +
           "\npop_attrib\nmatrix_mode projection\nload_identity\nmatrix_mode modelview\nload_identity\n";
}

TEST_F(images, example_traces) {
    for (const std::string name : {"triangle", "spheres", "nurbs", "csg", "cross_section"}) {
        add_text("window 640 480 stencil=1\n" + on_its_own("include " + name + ".cmds"));
    }
    expect_match_in_every_frame("llvmpipe");
}

TEST_F(images, a_turning_model) {
    add(open_workload("/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
                      config_.planes, 2));
    expect_match_in_every_frame("llvmpipe");
}

TEST_F(images, a_lit_scene_through_every_clip_plane) {
    add_text(R"(window 320 240
        include parts/studio.cmds
        light_model light_model_two_side true
        clip_plane clip_plane2 1 1 0.3 2
        enable clip_plane2
        repeat 8
            clear color_buffer_bit depth_buffer_bit
            rotate 37 1 2 0.5
            color 0.9 0.6 0.2
            torus 2 6 12 20
            color 0.2 0.6 0.9
            sphere 1.5 12 9
            rect -30 -30 30 30
            swap_buffers
        end_repeat)");
    expect_match_in_every_frame("llvmpipe");
}

TEST_F(images, smooth_lines_thinner_than_a_pixel) {
    add_text(R"(window 320 240
        enable line_smooth
        enable blend
        blend_func src_alpha one_minus_src_alpha
        line_width 0.1
        repeat 9
            rotate 40 0 0 1
            begin lines
            vertex 0.1 0
            vertex 0.9 0
            end
        end_repeat
        swap_buffers)");
    expect_match_in_every_frame("llvmpipe");
}

TEST_F(images, a_render_target_a_query_and_a_compressed_sub_image) {
    load_machine(config_, "generic");
    add_text(R"(window 128 128
        window 64 64 id=1 x=128
        bind_texture texture_2d 1
        tex_parameter texture_2d texture_min_filter nearest
        tex_parameter texture_2d texture_mag_filter nearest
        compressed_tex_image_2d texture_2d 0 compressed_rgb_s3tc_dxt1 8 4  0 248 0 0 0 0 0 0  0 248 0 0 0 0 0 0
        compressed_tex_sub_image_2d texture_2d 0 4 0 4 4 compressed_rgb_s3tc_dxt1  31 0 0 0 0 0 0 0
        enable texture_2d
        begin_query 1
        begin triangles
        tex_coord 0 0
        vertex -1 -1
        tex_coord 1 0
        vertex 1 -1
        vertex 0.3 1
        end
        end_query
        get_query_result 1
        bind_texture texture_2d 2
        copy_tex_image_2d texture_2d 0 rgba8 0 0 64 64 0
        select_window 0
        draw_texture texture_2d 0 0 color nearest 0 128 128 0
        swap_buffers)");
    expect_match_in_every_frame("llvmpipe");
}

TEST_F(images, generators) {
    for (const std::string kind :
         {"tmesh,lit,count=600", "triangles,area=3000,gouraud,fog,blend,order=random,clipped,count=30",
          "quad_strip,lights=3,spot,two_side,count=300",
          "polygons,area=900,texture=bilinear,texel_bits=24,perspective,count=40",
          "grid,area=3,lit,cull,count=9000", "points,width=3,gouraud,count=900",
          "line_strip,gouraud,z,fog,count=900"}) {
        commands_.put(op::push_attrib, ~word{0});
        add(open_workload("synthetic:" + kind + ",window=320x240,clear", config_.planes));
        add_text("window 320 240\nmatrix_mode projection\nload_identity");
        commands_.put(op::pop_attrib);
    }
    expect_match_in_every_frame("llvmpipe");
}

// Mesa 22.3 is no judge of these: it draws the first frame of each pair rightly, and the second differently.
TEST_F(images, back_materials_that_change_at_each_vertex_light_as_front_ones_do) {
    const std::string lit =
        "window 64 64\nenable lighting\nenable light0\nlight_model light_model_two_side 1\n";
    for (const bool follows_color : {false, true}) {
        for (const std::string face : {"front", "back"}) {
            std::string lines = face == "back" ? "front_face cw\nnormal 0 0 -1\n" : "";
            if (follows_color) lines += "color_material " + face + " diffuse\nenable color_material\n";
            lines += "clear color_buffer_bit\nbegin triangles\n";
            for (const char* vertex :
                 {"1 0 0 1\nvertex -1 -1\n", "0 1 0 1\nvertex 1 -1\n", "0 0 1 1\nvertex 0 1\n"})
                lines += (follows_color ? "color " : "material " + face + " diffuse ") + vertex;
            add_text(lit + on_its_own(lines + "end\nswap_buffers"));
        }
    }
    draw_on_model();
    EXPECT_GT(frames_.at(0).at(32, 4)[2], 220);
    for (const std::size_t other : {1, 2, 3}) EXPECT_EQ(frames_.at(other).rgb, frames_[0].rgb) << other;
}

// Where OpenGL leaves a choice the drivers differ: softpipe in the pixels of lines, llvmpipe in a quad's
// diagonal.
TEST_F(images, random_combinations_of_state) {
    constexpr unsigned scenes = 100;
    load_machine(config_, "generic");
    std::string lines = "window 240 180 stencil=8\n";
    for (unsigned seed = 0; seed < scenes; ++seed) lines += random_scene(seed);
    add_text(lines);
    const std::vector<int> drawn = expect_match({"softpipe", "llvmpipe"});
    EXPECT_GT(std::count_if(drawn.begin(), drawn.end(), [](int pixels) { return pixels > 1000; }),
              scenes * 3 / 4);
}

}  // namespace
}  // namespace rastersim
