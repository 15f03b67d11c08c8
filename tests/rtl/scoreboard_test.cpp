#include "platform/scoreboard/scoreboard.h"

#include <gmock/gmock.h>

#include <ranges>

#include "examples/verilog_traversal/verilog_traversal.h"
#include "models/geometry/geometry_engine.h"
#include "models/raster/raster_engine.h"
#include "platform/scoreboard/transaction_tap.h"
#include "tests/pipeline/random_design.h"
#include "tests/rtl/scene_runner.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using namespace testing_support;
using testing::HasSubstr;

using fault = transaction_tap::observer;
const fault no_fault = [](auto&) {};

/// Changes the words of the message with this code and index.
fault make_fault(op code, int index, std::function<void(word*)> change) {
    return [=, count = 0](tlm::tlm_generic_payload& payload) mutable {
        if (payload.get_address() == tag_of(code) && count++ == index)
            change(reinterpret_cast<word*>(payload.get_data_ptr()));
    };
}

fault make_primitive_fault(int index, void (*change)(primitive&)) {
    return make_fault(op::primitive, index,
                      [=](word* words) { change(*reinterpret_cast<primitive*>(words)); });
}

void dim_red(primitive& triangle) {
    triangle.color[0].at_origin /= 2;
}

/// A correct stage, with taps that inject faults.
struct faulty_stage : sc_core::sc_module {
    faulty_stage(const sc_core::sc_module_name& name, const traversal_ports& ports, const fault& output)
        : sc_module(name) {
        inner = std::make_unique<verilog_traversal>(
            "inner", 100,
            traversal_ports{ports.config, ports.engine, ports.input, add_tap(output).insert(ports.spans)});
    }
    faulty_stage(const sc_core::sc_module_name& name, const geometry_ports& ports, const fault& output)
        : sc_module(name) {
        auto engine = std::make_unique<geometry_engine>("inner", ports.config.geometry, ports.config.planes,
                                                        ports.config.get_stream_count());
        ports.input.bind(engine->batches.socket);
        engine->replies.socket.bind(add_tap(output).insert(ports.replies));
        for (const auto [socket, port] : std::views::zip(engine->outputs.get_sockets(), ports.raster))
            socket->bind(add_tap(output).insert(*port));
        inner = std::move(engine);
    }
    faulty_stage(const sc_core::sc_module_name& name, const raster_ports& ports, const fault& input,
                 const fault& color)
        : sc_module(name), layout(ports.config.planes) {
        auto engine = std::make_unique<raster_engine>(
            "inner", ports.config.raster, ports.config.texture, ports.config.tiling, *layout,
            raster_instance_config{ports.engine,
                                   {ports.texture_base, 1 << 20, ports.config.bus.get_dma_timing(), 1}});
        add_tap(input).insert(ports.input).bind(engine->packets.socket);
        ports.releases.bind(engine->releases.socket);
        engine->to_sequencer.socket.bind(ports.sequencer);
        engine->color_port().socket.bind(add_tap(color).insert(ports.color_memory));
        engine->depth_port().socket.bind(ports.depth_memory);
        engine->texture_port().socket.bind(ports.texture_memory);
        inner = std::move(engine);
    }

    transaction_tap& add_tap(const fault& inject) {
        return taps.emplace_back(sc_core::sc_gen_unique_name("tap"), inject);
    }

    std::optional<frame_layout> layout;
    std::deque<transaction_tap> taps;
    std::unique_ptr<sc_core::sc_module> inner;
};

stage_factories replace_traversal(const fault& output) {
    stage_factories stages;
    stages.traversal = [=](const auto& ports) {
        return std::make_unique<faulty_stage>("own", ports, output);
    };
    return stages;
}

stage_factories replace_geometry(const fault& output) {
    stage_factories stages;
    stages.geometry = [=](const auto& ports) { return std::make_unique<faulty_stage>("own", ports, output); };
    return stages;
}

stage_factories replace_raster(const fault& input, const fault& color = no_fault, int faulty_engine = 0) {
    stage_factories stages;
    stages.raster = [=](const raster_ports& ports) {
        return std::make_unique<faulty_stage>("own", ports, ports.engine == faulty_engine ? input : no_fault,
                                              color);
    };
    return stages;
}

/// Two frames of five triangles. Triangle i covers 7 rows, from 7 pixels at (10 i, 20) to 1 at (10 i, 26).
std::string make_triangle_row() {
    std::string lines = "window 100 40 x=16 y=9\ndisable dither\northo 0 100 0 40 -1 1\n";
    for (int i = 0; i < 10; ++i) {
        lines += std::format("begin triangles\nvertex {0} 20\nvertex {1} 20\nvertex {0} 27.75\nend\n", 10 * i,
                             10 * i + 7.75);
        if (i % 5 == 4) lines += "get_raster_pos\nswap_buffers\n";
    }
    return lines;
}

std::string find_mismatch(const stage_factories& stages, const std::vector<std::string>& overrides = {},
                          const std::string& lines = make_triangle_row()) {
    return forked([&]() -> std::string {
        try {
            run_scene(lines, add_scoreboards(stages), overrides);
        } catch (const scoreboard_mismatch& mismatch) {
            return mismatch.what();
        }
        return "none";
    });
}

TEST(scoreboard, names_the_triangle_and_pixel_of_a_traversal_fault) {
    const auto change_span = [](int index, void (*change)(span&)) {
        return find_mismatch(replace_traversal(
            make_fault(op::spans, index, [=](word* words) { change(*reinterpret_cast<span*>(words)); })));
    };
    EXPECT_EQ(change_span(0, [](span&) {}), "none");
    EXPECT_THAT(
        change_span(7 * 6 + 2, [](span& run) { --run.count; }),
        HasSubstr(
            "gpu.traversal differs from the built-in stage in frame 1, primitive 6, pixel (64, 22): the "
            "pixel is missing. The triangle's corners are"));
    EXPECT_THAT(change_span(7 * 3, [](span& run) { --run.x; }),
                HasSubstr("frame 0, primitive 3, pixel (29, 20): the pixel is outside the triangle"));
    EXPECT_THAT(change_span(7 * 9 + 6, [](span& run) { --run.y; }),
                HasSubstr("primitive 9, pixel (90, 25): the pixel is listed more than once"));
}

TEST(scoreboard, names_the_primitive_and_pixel_of_a_geometry_fault) {
    EXPECT_THAT(
        find_mismatch(replace_geometry(make_primitive_fault(7, dim_red)), {"raster.engines=2"}),
        HasSubstr("gpu.geometry differs from the built-in stage in frame 1, primitive 7, pixel (70, 20)"));
    const auto move_left = [](primitive& triangle) {
        for (int& x : triangle.x) x -= 256;
    };
    EXPECT_THAT(find_mismatch(replace_geometry(make_primitive_fault(2, move_left))),
                HasSubstr("frame 0, primitive 2, pixel (19, 20)"));
    EXPECT_THAT(find_mismatch(replace_geometry(make_fault(op::reply, 1, [](word* words) { words[3] ^= 1; }))),
                HasSubstr("frame 1: the replies before swap_request differ from word 3 on"));
    const auto change_unused_field = [](primitive& triangle) { triangle.texture[0].per_x = 5; };
    EXPECT_EQ(find_mismatch(replace_geometry(make_primitive_fault(2, change_unused_field))), "none");
}

TEST(scoreboard, names_the_primitive_and_pixel_of_a_raster_fault) {
    EXPECT_THAT(
        find_mismatch(replace_raster(make_primitive_fault(8, dim_red)), {"planes.addresses=tiled"}),
        testing::ContainsRegex("gpu.raster differs .* frame 1, primitive 8, pixel \\(80, 20\\).* must be "
                               "0xffffff, got 0xffff[78]"));
    // Window row 20 is frame-buffer row 28, which engine 0 owns.
    EXPECT_THAT(
        find_mismatch(replace_raster(make_primitive_fault(1, dim_red), no_fault, 1), {"raster.engines=2"}),
        HasSubstr("gpu.raster_1 differs from the built-in stage in frame 0, primitive 1, pixel (10, 21)"));

    const fault flip_bit = [count = 0](tlm::tlm_generic_payload& payload) mutable {
        if (payload.is_write() && count++ == 7 * 4 + 3) payload.get_data_ptr()[4] ^= 1;
    };
    EXPECT_THAT(find_mismatch(replace_raster(no_fault, flip_bit)), HasSubstr("primitive 4, pixel (41, 23)"));
    EXPECT_THAT(
        find_mismatch(replace_raster(make_fault(op::fill_rectangle, 0, [](word* words) { --words[2]; })), {},
                      "window 9 9\npen 255\nfill_rectangle 2 3 4 5\nswap_buffers\n"),
        HasSubstr("frame 0, pixel (5, 3): `fill_rectangle` in draw 0"));
}

TEST(scoreboard, blames_the_first_primitive_even_if_later_ones_blend_over_it) {
    const std::string lines =
        "window 8 8\nenable blend\nblend_func one one\ncolor 0.1 0.1 0.1\nrepeat 6\n"
        "begin triangles\nvertex -1 -1\nvertex 1 -1\nvertex -1 1\nend\nend_repeat\nswap_buffers\n";
    EXPECT_THAT(find_mismatch(replace_raster(make_primitive_fault(2, dim_red)), {}, lines),
                HasSubstr("primitive 2, pixel (0, 0)"));
}

TEST(scoreboard, passes_correct_stages_and_changes_none_of_their_results) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::vector<std::string> overrides = random_timing(seed);
        overrides.insert(overrides.end(), {"geometry.location=card", "tiling.location=card"});
        // Only an immediate raster engine can be replaced.
        stage_factories stages;
        if (std::ranges::contains(overrides, "raster.architecture=immediate"))
            stages = replace_raster(no_fault);
        stages.geometry = replace_geometry(no_fault).geometry;
        for (const char* key : {"hierarchical_z", "fast_clear", "depth_compression"})
            overrides.push_back(std::format("raster.{}=false", key));
        const auto run = [&](const stage_factories& used) {
            return forked([&] { return describe(run_scene(random_scene(seed), used, overrides)); });
        };
        EXPECT_EQ(run(add_scoreboards(stages)), run(stages)) << "seed " << seed;
    }
}

}  // namespace
}  // namespace rastersim
