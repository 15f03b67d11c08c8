#include "testbench/results/fill_waterfall.h"
#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

struct limited_case {
    const char* name;
    const char* resource;
    const char* generator;
    std::string overrides;
};

void PrintTo(const limited_case& limited, std::ostream* out) {
    *out << limited.name;
}

class limited_by : public testing::TestWithParam<limited_case> {};

TEST_P(limited_by, is_named_and_doubling_it_helps_most) {
    const auto& [name, resource, generator, overrides] = GetParam();
    const measured run(generator, overrides);
    EXPECT_EQ(run.limit(), resource);
    EXPECT_EQ(get_bottleneck(frame_ranking(run, 0)), resource);
    EXPECT_EQ(get_bottleneck(draw_ranking(run.costliest_draws.at(0))), resource);

    const analysis_sample::scratch_directory directory;
    const program_result explained =
        run_program(command_words("explain", generator, overrides, directory / "out"));
    EXPECT_THAT(explained.output,
                testing::HasSubstr("Doubling the speed of " + resource_text(resource) + " helps most"));
}

TEST_P(limited_by, has_a_waterfall_that_adds_up) {
    const fill_waterfall waterfall =
        get_fill_waterfall(measured(GetParam().generator, GetParam().overrides)).value();
    double left = waterfall.peak;
    for (const auto& [cause, rate] : waterfall.losses) {
        EXPECT_GE(rate, -1e-4 * waterfall.peak) << cause;
        left -= rate;
    }
    EXPECT_THAT(left, within(1e-6, waterfall.written));
}

INSTANTIATE_TEST_SUITE_P(
    a_run, limited_by,
    testing::Values(
        limited_case{"host", "host", "points,count=3000", "host.clock_mhz=30"},
        limited_case{"bus", "bus", "tmesh,area=10,count=1200", "bus.clock_mhz=2"},
        limited_case{"command", "command", "tmesh,area=10,count=1200", "command.clock_mhz=1"},
        limited_case{"geometry", "geometry", "tmesh,area=10,lights=4,count=1200", ""},
        limited_case{"raster", "raster", "quads,area=5000,count=60", "raster.clock_mhz=25"},
        limited_case{"color_memory", "color_memory", "quads,area=5000,blend,count=60",
                     "color_memory.banks=1"},
        limited_case{"depth_memory", "depth_memory", "quads,area=5000,z,count=60", "depth_memory.banks=1"},
        limited_case{"depth_latency", "depth_memory", "quads,area=5000,z,count=60",
                     "depth_memory.extra_latency_ns=3000 raster.requests_in_flight=1"},
        limited_case{"texture_memory", "texture_memory",
                     "quads,area=5000,texture=bilinear,texture_size=256,texel_scale=4,count=60", ""},
        limited_case{"shared_memory", "shared_memory", "quads,area=5000,z,blend,count=60",
                     "memory.organization=shared shared_memory.width_bits=32 display.mode=640x480_60"}));

TEST(a_run, with_one_request_in_flight_is_limited_by_latency_that_iterating_hides) {
    const char* quads = "quads,area=5000,z,count=60";
    const std::string overrides = "raster.requests_in_flight=1 depth_memory.extra_latency_ns=300 ";
    const measured run(quads, overrides);
    EXPECT_GT(run.loads.at("raster").total, run.loads.at("depth_memory.stall").total);
    EXPECT_THAT(run_verdict(run), testing::HasSubstr("Limited by the depth memory's latency"));
    EXPECT_LT(measured(quads, overrides + fast_depth).seconds(),
              measured(quads, overrides + fast_raster).seconds());
}

TEST(a_run, that_holds_the_refresh_rate_is_limited_by_the_display) {
    const measured light("tmesh,lit,count=600,double,frames=3", "");
    EXPECT_EQ(light.limit(), "display");
    const measured heavy("tmesh,lit,count=3600,double,frames=3", "");
    EXPECT_GT(heavy["display.missed_retraces"], 0);
    EXPECT_EQ(heavy.limit(), "geometry");
}

}  // namespace
}  // namespace rastersim::choices
