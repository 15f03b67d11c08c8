

#include <format>
#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

const std::string raster_alone = fast_front + fast_memories + "raster.span_clocks=0 raster.step_clocks=1 ";
const std::string memory_alone = fast_front + fast_raster;
constexpr double window_pixels = 640 * 480;

}  // namespace

TEST(peak_fill, is_the_clock_times_pixels_a_clock_times_engines) {
    for (const auto& [overrides, peak] : std::map<std::string, double>{
             {"raster.clock_mhz=17.3", 17.3e6},
             {"raster.clock_mhz=50 raster.pixels_per_clock=4", 200e6},
             {"raster.clock_mhz=50 raster.engines=3", 150e6},
             {"raster.clock_mhz=50 raster.engines=2 raster.split=tile raster.queue_entries=64", 100e6}}) {
        const measured run("fill,z,gouraud,overdraw=2", raster_alone + overrides);
        EXPECT_THAT(run.rate("raster.fragments"), within(2, peak)) << overrides;
        EXPECT_THAT(run.ratings.at("raster.peak_pixels_per_second"), within(0.01, peak)) << overrides;
    }
}

TEST(requests_in_flight, give_an_access_each_for_every_latency) {
    for (const int requests : {1, 2, 8}) {
        const measured run(
            "fill,z,aligned",
            memory_alone + fast_memories +
                std::format(
                    "raster.burst_pixels=16 depth_memory.extra_latency_ns=1000 raster.requests_in_flight={}",
                    requests));
        EXPECT_THAT(run.rate("depth_memory.depth.accesses"), within(2, requests / 1e-6)) << requests;
    }
}

TEST(early_z, fetches_texels_for_one_layer_of_four) {
    const char* layers =
        "fill,overdraw=4,order=front_to_back,texture=bilinear,texture_size=256,texel_scale=2,window=320x240";
    const std::string overrides = memory_alone + fast_color + fast_depth;
    const measured late(layers, overrides);
    const measured early(layers, overrides + "raster.early_z=true");
    EXPECT_THAT(late["texture_memory.bytes_read"] / early["texture_memory.bytes_read"], within(5, 4));
    EXPECT_THAT(early["raster.early_z_rejects"], within(1, 3 * 320 * 240));
}

TEST(hierarchical_z, rejects_sixteen_hidden_pixels_in_a_clock) {
    const char* layers = "fill,overdraw=4,order=front_to_back";
    const measured plain(layers, raster_alone);
    const measured hierarchical(layers, raster_alone + "raster.hierarchical_z=true");
    EXPECT_THAT(plain.seconds() / hierarchical.seconds(), within(5, 4 / (1 + 3.0 / 16)));
    // On each row, both triangles of the first layer read the segment that their shared edge crosses.
    EXPECT_THAT(hierarchical["depth_memory.bytes_read"], within(2, 3 * (window_pixels + 480 * 16)));
}

TEST(fast_clear, leaves_one_of_three_passes_over_the_depth_buffer) {
    const std::string overrides = memory_alone + fast_color + "depth_memory.kind=sram depth_memory.banks=1";
    const measured plain("fill,z,clear", overrides);
    const measured fast("fill,z,clear", overrides + " raster.fast_clear=true");
    EXPECT_THAT(plain["depth_memory.depth.useful_bytes"], within(1, 3 * 3 * window_pixels));
    EXPECT_THAT(plain.seconds() / fast.seconds(), within(10, 3));
}

TEST(depth_compression, saves_the_time_of_the_bytes_that_it_saves) {
    const std::string overrides =
        memory_alone + fast_color + "depth_memory.kind=sram depth_memory.banks=1 depth_memory.width_bits=8";
    const measured plain("fill,z,overdraw=4", overrides);
    const measured packed("fill,z,overdraw=4", overrides + " raster.depth_compression=true");
    EXPECT_GT(plain.seconds() / packed.seconds(), 1.5);
    EXPECT_THAT(plain.seconds() / packed.seconds(),
                within(3, plain.bytes("depth_memory") / packed.bytes("depth_memory")));
}

TEST(depth_width, of_16_bits_halves_the_time_of_32) {
    const std::string overrides =
        memory_alone + fast_color +
        "depth_memory.kind=sram depth_memory.banks=1 depth_memory.width_bits=16 planes.depth_bits=";
    EXPECT_THAT(
        measured("fill,z", overrides + "32").seconds() / measured("fill,z", overrides + "16").seconds(),
        within(2, 2));
}

TEST(a_cache, that_holds_the_window_leaves_one_pass_of_eight) {
    for (const std::string role : {"depth", "color"}) {
        const char* layers = "fill,z,blend,overdraw=8,window=128x128";
        const std::string memory = role + "_memory";
        const std::string overrides =
            memory_alone + (role == "depth" ? fast_color : fast_depth) +
            std::format(
                "raster.pixels_per_clock=64 raster.span_clocks=0 display.mode=640x480_60 "
                "{0}.kind=sram {0}.banks=1 {0}.width_bits=8 {0}.page_cycle_ns=0.5 ",
                memory);
        const measured plain(layers, overrides);
        const measured cached(layers, overrides + role + "_cache.size_bytes=1048576");
        EXPECT_THAT(plain.seconds() / cached.seconds(), within(10, 8)) << role;
    }
}

TEST(a_texture_cache, that_holds_the_texture_reads_it_once) {
    const measured cached("fill,overdraw=2,texture=bilinear,texture_size=256,texel_bits=16",
                          memory_alone + "texture_cache.size_bytes=262144 texture.buffer_tiles=0");
    EXPECT_LE(cached["texture_memory.bytes_read"], 256 * 256 * 2);
    EXPECT_GT(cached["texture_cache.hits"], 5 * cached["texture_cache.misses"]);
}

TEST(a_shared_memory, takes_the_sum_of_the_times_that_two_would_overlap) {
    const std::string common = memory_alone + "display.mode=640x480_60 ";
    const auto use_sram = [](const char* memory) {
        return std::format("{0}.kind=sram {0}.banks=1 {0}.width_bits=24 {0}.page_cycle_ns=2 ", memory);
    };
    const char* layers = "fill,z,blend,overdraw=4";
    EXPECT_THAT(
        measured(layers, common + use_sram("shared_memory") + "memory.organization=shared").seconds() /
            measured(layers, common + use_sram("color_memory") + use_sram("depth_memory")).seconds(),
        within(5, 2));
}

TEST(a_late_frame, waits_for_the_next_retrace_unless_there_is_a_third_buffer) {
    const auto frame_time = [](const std::string& overrides) {
        const measured run(
            "fill,double,no_clear,frames=8",
            raster_alone + "raster.clock_mhz=12.288 planes.double_buffer=separate " + overrides);
        return to_seconds(run.frames[4].time + run.frames[5].time) / 2;  // each draws for 25 ms
    };
    EXPECT_THAT(frame_time(""), within(1, 2 / 60.0));
    EXPECT_THAT(frame_time("display.swap_interval=3"), within(1, 3 / 60.0));
    EXPECT_THAT(frame_time("display.swap_interval=0"), within(1, 0.025));
    EXPECT_THAT(frame_time("planes.triple_buffer=true"), within(1, 0.025));
}

}  // namespace rastersim::choices
