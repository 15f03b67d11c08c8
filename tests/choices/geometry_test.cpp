

#include <format>
#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

const std::string geometry_alone = fast_feed + fast_raster + fast_memories;

}  // namespace

TEST(geometry_engine, divide_the_arithmetic_but_not_the_loading) {
    const char* mesh = "triangles,area=10,lit,count=1200";
    const measured one(mesh, geometry_alone + "geometry.engines=1");
    const measured four(mesh, geometry_alone + "geometry.engines=4");
    EXPECT_THAT(static_cast<double>(four.simulated),
                within(2, one["geometry.transfer_ps"] + one["geometry.compute_ps"] / 4));
}

TEST(geometry_pipeline, runs_at_the_rate_of_its_slowest_stage) {
    const std::string design =
        geometry_alone +
        "geometry.words_per_clock=256 geometry.input_word_cycles=1 geometry.sequencing=pipeline ";
    const auto get_instruction_slots = [](const measured& run) { return run.seconds() * 16e6; };
    const measured unlit("tmesh,area=10,count=2400", design + "geometry.engines=5");
    EXPECT_THAT(get_instruction_slots(unlit), within(2, unlit["geometry.setup_instructions"]));
    EXPECT_EQ(unlit["geometry.light_instructions"], 0);
    const char* lit_mesh = "tmesh,area=10,lights=8,count=2400";
    const measured lit(lit_mesh, design + "geometry.engines=5");
    EXPECT_THAT(get_instruction_slots(lit), within(2, lit["geometry.light_instructions"]));
    EXPECT_THAT(measured(lit_mesh, design + "geometry.engines=10").seconds(), within(5, lit.seconds() / 2));
}

TEST(the_limit, moves_from_geometry_to_fill_where_their_times_a_triangle_are_equal) {
    const auto mesh = [](double area) { return std::format("tmesh,lit,strip=20,count=3000,area={}", area); };
    const double geometry_rate = measured(mesh(10), geometry_alone).rate("raster.triangles");
    constexpr double pixel_rate = 50e6;
    const double area = pixel_rate / geometry_rate - 12;
    const std::string overrides = fast_feed + fast_memories +
                                  "raster.clock_mhz=50 raster.setup_clocks=12 raster.step_clocks=1 "
                                  "raster.subpixel_clocks=0 raster.span_clocks=0";
    const measured smaller(mesh(0.98 * area), overrides);
    const measured larger(mesh(1.02 * area), overrides);
    EXPECT_EQ(smaller.limit(), "geometry");
    EXPECT_EQ(larger.limit(), "raster");
    EXPECT_THAT(measured(mesh(area / 2), overrides).rate("raster.triangles"), within(2, geometry_rate));
    EXPECT_THAT(measured(mesh(area * 2), overrides).rate("raster.triangles"),
                within(2, pixel_rate / (12 + 2 * area)));
}

}  // namespace rastersim::choices
