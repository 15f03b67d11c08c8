#include "tests/pipeline/random_design.h"

#include <algorithm>
#include <format>
#include <random>
#include <sstream>

namespace rastersim {
namespace {

/// Expands patterns: [a|b|c] is one of those, and # is a number from -1 to 1, % from 0 to 1, and @ a pixel.
class dice {
public:
    explicit dice(unsigned seed) : random_(seed) {}
    unsigned below(unsigned count) { return random_() % count; }

    std::string expand(const std::string& pattern) {
        std::string text;
        for (std::size_t i = 0; i < pattern.size(); ++i) {
            if (pattern[i] == '[') {
                const std::size_t end = pattern.find(']', i);
                std::vector<std::string> options(1);
                while (++i < end)
                    pattern[i] == '|' ? void(options.emplace_back()) : options.back().push_back(pattern[i]);
                text += expand(options[below(options.size())]);
            } else if (pattern[i] == '#' || pattern[i] == '%') {
                text += std::format("{:.3f}",
                                    pattern[i] == '%' ? below(1001) / 1000.0 : below(2001) / 1000.0 - 1);
            } else {
                text += pattern[i] == '@' ? std::to_string(below(70)) : std::string(1, pattern[i]);
            }
        }
        return text;
    }

private:
    std::mt19937 random_;
};

// Changes of state, with an empty line between them.
const std::string scene_steps = R"([enable|enable|disable] depth_test
depth_func [less|less|lequal|greater|always|notequal]
depth_mask [1|1|0]

[enable|disable] blend
blend_func [src_alpha|one|dst_color] [one_minus_src_alpha|one|zero]

[enable|disable] [lighting|light1|fog|dither|cull_face|normalize|color_material]

[enable|disable] [line_smooth|point_smooth|polygon_smooth|line_stipple|polygon_stipple]
line_width [1|3]
point_size [1|4]

[enable|disable|disable] alpha_test
alpha_func [greater|less] %

[enable|disable] stencil_test
stencil_func [always|equal|lequal] [0|1] 15
stencil_op [keep|incr] [keep|invert] [incr|replace]

[enable|disable|disable] color_logic_op
logic_op [xor|or|copy]
color_mask [1|1|0] 1 [1|0] 1

[enable|disable] scissor_test
scissor @ @ @ @
screen_mask [off|off|inside|outside] @ @ @ @

[enable|disable] texture_2d
tex_parameter texture_2d texture_min_filter [nearest|linear]

[enable|disable] clip_plane0
clip_plane clip_plane0 # # # %

rotate @ # # 1
shade_model [flat|smooth]
polygon_mode front_and_back [fill|fill|line|point]

clear_color % % % 1
clear_depth [1|1|%]
clear [color_buffer_bit|depth_buffer_bit|stencil_buffer_bit|color_buffer_bit depth_buffer_bit stencil_buffer_bit]

read_pixels @ @ @ @ [rgba unsigned_byte|depth_component float]

raster_pos # # #
pixel_zoom [1|2] [1|-1]
copy_pixels @ @ 20 9 [color|depth]

raster_pos # #
draw_pixels 2 2 rgb float % % % % % % % % % % % %

copy_tex_image_2d texture_2d 0 rgb @ @ 16 16 0

accum [accum|load|return] %

draw_planes clip_id
pen [0|1]
fill_rectangle @ @ @ @
draw_planes color
clip_id [-1|-1|0|1]

pen_line [0|1|5] [butt|round] [miter|round|bevel]
pen_dashes [solid|on_off_dash|double_dash]
draw_lines @ @ @ @ @ @
copy_plane @ @ 20 9 @ @ 1

draw_planes [depth|overlay]
fill_rectangle @ @ @ @
draw_planes color

host_transfer [stores|vertex_dma|burst_dma]
[flush|finish|cursor @ @])";

const std::string multisample_step = R"(
[enable|enable|enable|disable] multisample
[enable|disable|disable|disable] [sample_alpha_to_coverage|sample_alpha_to_one|sample_coverage]
sample_coverage % [0|1])";

}  // namespace

std::string random_scene(unsigned seed, int sample_count) {
    dice roll(seed);
    dice buffer_roll(seed);
    std::string text =
        roll.expand("window [96|100|131] [64|75] [|double] stencil=4 x=[0|@] y=[0|@] samples=" +
                    std::to_string(sample_count) +
                    "\nenable depth_test\nenable light0\n"
                    "line_stipple 2 0x33f1\ntex_parameter texture_2d texture_min_filter linear\n"
                    "tex_image_2d texture_2d 0 rgb 2 2 0 rgb float % % % % % % % % % % % %\npolygon_stipple");
    for (int row = 0; row < 32; ++row) text += std::format(" {}", roll.below(~0U));
    std::vector<std::string> steps(1);
    std::istringstream lines(scene_steps);
    for (std::string line; std::getline(lines, line);) {
        if (line.empty()) steps.emplace_back();
        steps.back() += line + "\n";
    }
    for (int step = 0; step < 24; ++step) {
        text += "\n" + roll.expand(steps[roll.below(steps.size())]);
        if (sample_count > 1) text += roll.expand(multisample_step);
        text += roll.expand(
            "\nbegin [points|lines|line_loop|triangles|triangles|triangle_strip|triangle_fan|quads|polygon]");
        text += buffer_roll.expand("[|\nvertex_buffer @|\nvertex_buffer 1 0 @]");
        for (unsigned vertex = roll.below(10); vertex > 0; --vertex) {
            text += roll.expand("\ncolor % % % %\nnormal # # #\ntex_coord # #\nvertex # # # [1|1|0.7]");
        }
        text += step % 10 == 9 ? "\nend\nswap_buffers" : "\nend";
    }
    return text + "\n";
}

std::vector<std::string> random_timing(unsigned seed, bool separate_memories) {
    dice roll(seed);
    std::vector<std::string> overrides;
    for (const char* pattern : {"command.fifo_words=[1|4|64|500]",
                                "geometry.engines=[1|2|4|7]",
                                "raster.engines=[1|1|2|3]",
                                "raster.split=[scan_line|tile|block]",
                                "raster.tile_pixels=[16|32]",
                                "raster.clock_mhz=[17.3|50|200]",
                                "raster.queue_entries=[1|3|16]",
                                "raster.pixels_per_clock=[1|4]",
                                "raster.burst_pixels=[4|64]",
                                "raster.requests_in_flight=[1|2|4|9]",
                                "raster.early_z=[true|false]",
                                "raster.hierarchical_z=[true|false]",
                                "raster.fast_clear=[true|false]",
                                "raster.depth_compression=[true|false|false]",
                                "raster.subpixel_correction=[true|false]",
                                "planes.addresses=[linear|tiled]",
                                "memory.arbitration=[fixed_priority|round_robin|display_first]",
                                "depth_memory.kind=[dram|edo|sdram|ddr|sram|ddr3|rdram]",
                                "depth_memory.scheduler=[in_order|fr_fcfs]",
                                "shared_memory.kind=[edo|edo|sdram|ddr2|ddr3|ddr4|rdram]",
                                "shared_memory.split_datapath=[true|false]",
                                "shared_memory.scheduler=[in_order|fr_fcfs]",
                                "shared_memory.burst_overhead_ns=[0|0|12]",
                                "cpu.bytes_per_second=[0|2e6|2e7]",
                                "cpu.priority=[low|normal|high|highest]",
                                "cpu.requests_in_flight=[1|4]",
                                "cpu.dma_from_shared_memory=[true|false]",
                                "planes.placement=[packed|bank_per_buffer]",
                                "color_memory.kind=[vram|vram|ddr]",
                                "depth_memory.extra_latency_ns=[0|133]",
                                "depth_cache.size_bytes=[0|0|1024]",
                                "color_cache.size_bytes=[0|0|2048]",
                                "texture_cache.size_bytes=[0|512]",
                                "texture.buffer_policy=[fifo|direct_mapped|whole_texture]",
                                "texture.miss_stall_clocks=[0|0|5]",
                                "texture.units=[1|2]",
                                "display.mode=[640x480_60|ntsc]",
                                "raster.setup_queue_entries=[0|0|1|4]",
                                "raster.gouraud_setup_clocks=[0|9]",
                                "raster.start_clocks=[0|3]",
                                "raster.read_stall_clocks=[0|0|2.5]",
                                "raster.max_blended_pixels_per_clock=[1|64]",
                                "raster.traversal=[scan_line|scan_line|zigzag|block]",
                                "raster.block_width_pixels=[1|2|8]",
                                "raster.block_height_pixels=[1|2|4]",
                                "raster.coarse_block_pixels=[8|32]",
                                "raster.architecture=[immediate|immediate|tiled|deferred]",
                                "tiling.width_pixels=[7|16|32|4000]",
                                "tiling.height_pixels=[5|16|48]",
                                "tiling.location=[card|card|host]",
                                "tiling.test=[bounding_box|edges]",
                                "tiling.list_buffer_kib=[4|256]",
                                "tiling.overlap_binning=[true|false]",
                                "tiling.overlap_store=[true|false]",
                                "tiling.broadcast_state=[true|false|false]",
                                "geometry.sequencing=[simd|independent|pipeline]",
                                "tiling.reloads_depth=[true|true|false]",
                                "display.start_line=[-1|-1|3|200]",
                                "display.enabled=[true|true|false]",
                                "texture.line_switch_clocks=[0|2]",
                                "raster.samples_per_clock=[1|2|4]"}) {
        overrides.push_back(roll.expand(pattern));
    }
    // The host can bin only what it has set up.
    if (std::ranges::contains(overrides, "tiling.location=host") &&
        !std::ranges::contains(overrides, "raster.architecture=immediate"))
        overrides.emplace_back("geometry.location=host");
    if (!separate_memories)
        overrides.push_back(roll.expand("memory.organization=[separate|shared|shared_frame_buffer]"));
    for (const char* pattern :
         {"vertex_fetch.memory_kib=[0|1|64]", "vertex_fetch.burst_bytes=[16|128]",
          "vertex_fetch.queue_vertices=[1|16]", "vertex_fetch.requests_in_flight=[1|4]"})
        overrides.push_back(roll.expand(pattern));
    return overrides;
}

}  // namespace rastersim
