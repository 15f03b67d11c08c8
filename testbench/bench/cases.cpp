#include "testbench/bench/cases.h"

namespace rastersim {
namespace {

const std::string strips = "synthetic:tmesh,area=50,lit,count=30000";
const std::string large = "synthetic:triangles,area=5000,gouraud,z,count=600";
const std::string medium = "synthetic:triangles,area=500,gouraud,z,count=2000";
const std::string engine_model =
    "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";

std::vector<bench_case> headline_cases() {
    return {
        {"lit 50-pixel strips", strips, {3}},
        {"10-pixel lines", "synthetic:line_strip,length=10,count=60000", {3}},
        {"10-pixel lines, Gouraud, Z, fog", "synthetic:line_strip,length=10,gouraud,z,fog,count=40000", {3}},
        {"fog and blend", medium + ",fog,blend", {8}},
        {"trilinear texture", medium + ",texture=trilinear,texture_size=256,perspective"},
        {"large Gouraud Z triangles", large, {8}},
        {"full-screen fill", "synthetic:fill,overdraw=2,gouraud,z,window=1280x1024"}};
}

std::vector<bench_case> game_cases() {
    const bench_case games[] = {
        {.name = "game: OpenArena",
         .workload = "-- /usr/games/openarena +set net_enabled 0 +set cl_motd 0 "
                     "+set s_initsound 0 +set r_fullscreen 0 +set r_mode -1 +set r_customwidth 1280 "
                     "+set r_customheight 720 +set timedemo 1 +demo demo088-test1",
         .skipped_frames = 45},
        {.name = "game: neverball",
         .workload = "-- /usr/games/neverball --replay /usr/share/games/neverball/gui/demo1.nbr",
         .skipped_frames = 10}};
    std::vector<bench_case> cases;
    for (bench_case game : games) {
        game.machine = "generic";
        game.frames = 7;
        for (const bool timing_only : {false, true}) {
            game.timing_only = timing_only;
            game.goal = {timing_only ? 2.0 : 1.0, speed_goal::reference::llvmpipe};
            cases.push_back(game);
        }
    }
    return cases;
}

std::vector<bench_case> route_cases() {
    return {{"lit 50-pixel strips", strips, {}, "", "xz", route::text},
            {"lit 50-pixel strips", strips, {}, "", "xz", route::own},
            {"lit 50-pixel strips", strips, {}, "", "xz", route::library},
            {"lit 50-pixel strips", strips, {}, "", "xz", route::fifo_port},
            {"lit 50-pixel strips", strips, {}, "", "xz", route::ring},
            {"large Gouraud Z triangles", large, {}, "", "xz", route::fifo_port},
            {"large Gouraud Z triangles", large, {}, "", "xz", route::ring},
            {"2CylinderEngine.glb", engine_model, {}, "", "xz", route::own},
            {"2CylinderEngine.glb", engine_model},
            {"glxgears", "-- glxgears", {}, "", "xz", route::own, 30}};
}

std::vector<bench_case> program_cases() {
    std::vector<bench_case> cases{{"glxgears", "-- glxgears", {}, "", "xz", route::binary, 30}};
    for (const std::string hack :
         {"atlantis", "glplanet", "hypertorus", "lament", "morph3d", "superquadrics"}) {
        cases.push_back({hack,
                         "-- /usr/libexec/xscreensaver/" + hack + " -window -delay 0 -geometry 640x480",
                         {},
                         "",
                         "xz",
                         route::binary,
                         6});
    }
    return cases;
}

std::vector<bench_case> feature_cases() {
    const std::string block =
        "256 256 rgba unsigned_byte hex " + std::string(std::size_t{256} * 256 * 8, 'a');
    return {
        {"points", "synthetic:points,gouraud,z,count=60000"},
        {"anti-aliased points", "synthetic:points,width=4,antialias,count=20000"},
        {"anti-aliased lines", "synthetic:lines,length=20,antialias,count=10000"},
        {"wide stippled lines", "synthetic:lines,length=40,width=4,stipple,count=5000"},
        {"1-pixel triangles", "synthetic:grid,area=1,lit,count=50000"},
        {"flat quads", "synthetic:quads,z,count=10000"},
        {"8 two-sided spot lights", "synthetic:tmesh,lights=8,spot,two_side,count=15000"},
        {"culled and clipped",
         strips + ",cull,clipped",
         {},
         "clip_plane clip_plane0 1 1 0 100\nenable clip_plane0"},
        {"polygon outlines", medium, {}, "polygon_mode front_and_back line"},
        {"stencil and alpha test", medium + ",stencil,alpha_test"},
        {"raster op and stipple", medium + ",stipple", {}, "enable color_logic_op\nlogic_op xor"},
        {"12-bit dithered double buffer", medium + ",double"},
        {"hidden layers", "synthetic:quads,area=2000,gouraud,overdraw=8,order=front_to_back"},
        {"nearest texture", medium + ",texture=nearest"},
        {"sphere-mapped texture",
         strips + ",texture=bilinear",
         {},
         "tex_gen s texture_gen_mode sphere_map\ntex_gen t texture_gen_mode sphere_map\nenable "
         "texture_gen_s\nenable texture_gen_t"},
        {"a clear and one quad a frame", "synthetic:quads,count=1,z,clear", {}, "", "xz", route::binary, 30},
        {"draw pixels", "window_pos 9 9\nrepeat 20\ndraw_pixels " + block + "\nend_repeat"},
        {"zoomed pixels",
         "window_pos 9 9\npixel_zoom 2 1.5\nrepeat 8\ndraw_pixels " + block + "\nend_repeat"},
        {"copy pixels", "window_pos 9 9\nrepeat 20\ncopy_pixels 100 100 300 300 color\nend_repeat"},
        {"read pixels",
         "repeat 20\nread_pixels 0 0 400 400 rgba unsigned_byte\nend_repeat",
         {10, speed_goal::reference::real_time},
         "",
         "xz",
         route::binary,
         20},
        {"bitmaps",
         "repeat 20\nwindow_pos 0 9\nrepeat 60\nbitmap 8 8 0 0 9 0 hex "
         "183c66667e666600\nend_repeat\nend_repeat"},
        {"texture uploads",
         "enable texture_2d\ntex_parameter texture_2d texture_min_filter linear\nrepeat 20\n"
         "tex_image_2d texture_2d 0 rgba 256 256 0" +
             block.substr(7) + "\nrect 0 0 0.1 0.1\nend_repeat",
         {},
         "",
         "xz",
         route::binary,
         20},
        {"accumulation", "repeat 4\nrect -1 -1 0 0\naccum accum 0.25\nend_repeat\naccum return 1"}};
}

std::vector<bench_case> machine_cases() {
    const std::string caches =
        " depth_cache.size_bytes=16384 color_cache.size_bytes=16384 texture_cache.size_bytes=16384";
    std::vector<bench_case> cases;
    for (const std::string& machine : std::vector<std::string>{
             "xs24", "extreme", "voodoo1", "thingy", "generic", "generic raster.architecture=tiled",
             "generic raster.architecture=deferred", "fpga shared_memory.scheduler=in_order",
             "fpga shared_memory.scheduler=fr_fcfs", "xz memory.organization=shared", "xz raster.engines=4",
             "xz raster.engines=4 memory.organization=shared", "generic planes.addresses=tiled" + caches,
             ("generic raster.early_z=true raster.hierarchical_z=true raster.fast_clear=true "
              "raster.depth_compression=true")}) {
        const bool is_contended = machine.contains("fr_fcfs") || machine.contains("engines=4 memory");
        const speed_goal goal{is_contended ? 0.7 : 1};
        cases.push_back({"lit 50-pixel strips", strips, goal, "", machine});
        cases.push_back({"bilinear texture", medium + ",texture=bilinear", goal, "", machine});
    }
    return cases;
}

}  // namespace

std::vector<bench_case> bench_cases() {
    std::vector<bench_case> all;
    for (const auto& group :
         {headline_cases(), game_cases(), route_cases(), program_cases(), feature_cases(), machine_cases()}) {
        all.insert(all.end(), group.begin(), group.end());
    }
    return all;
}

}  // namespace rastersim
