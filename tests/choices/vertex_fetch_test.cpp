#include "tests/choices/design.h"

namespace rastersim::choices {
namespace {

const std::string vertex_memory = " vertex_fetch.memory_kib=1024 ";
/// 3,600 vertices of 6 words a frame, in one draw.
const std::string buffered_triangles = "triangles,area=1,gouraud,count=1200,buffers,no_clear,frames=3";
const std::string fetch_alone = vertex_memory + fast_front + fast_raster + " display.enabled=false ";

double get_last_frame_seconds(const measured& run) {
    return to_seconds(run.frames.times()[run.frames.size() - 1]);
}

}  // namespace

TEST(vertex_fetch, takes_the_host_out_of_a_scene_that_it_limits) {
    const std::string fast_board = " geometry.clock_mhz=10000 " + fast_raster + fast_memories;
    const measured over_bus(buffered_triangles, fast_board);
    const measured on_card(buffered_triangles, fast_board + vertex_memory);
    EXPECT_EQ(over_bus.limit(), "host");
    EXPECT_THAT(on_card["bus.bytes"], within(1, over_bus["bus.bytes"] / 3));
    EXPECT_LT(get_last_frame_seconds(on_card), get_last_frame_seconds(over_bus) / 10);
    EXPECT_EQ(on_card["geometry.instructions"], over_bus["geometry.instructions"]);
    EXPECT_EQ(on_card.frames[2].crc32, over_bus.frames[2].crc32);
}

TEST(vertex_fetch, is_limited_by_its_clock_or_by_the_latency_of_its_memory) {
    const measured narrow(buffered_triangles, fetch_alone + fast_memories + "vertex_fetch.words_per_clock=1");
    EXPECT_EQ(narrow.limit(), "vertex_fetch");
    EXPECT_THAT(get_last_frame_seconds(narrow), within(3, 3600 * 6 / 100e6));

    // Flat points need no colour read, so only the fetch unit waits.
    const std::string points = "points,count=4000,buffers,no_clear,frames=2";
    const std::string distant =
        fetch_alone + fast_memories +
        "color_memory.extra_latency_ns=1000 raster.requests_in_flight=64 "
        "vertex_fetch.clock_mhz=10000 vertex_fetch.queue_vertices=64 vertex_fetch.requests_in_flight=";
    constexpr double line_count = 4000 * 12 / 64.0;
    EXPECT_THAT(get_last_frame_seconds(measured(points, distant + "1")), within(5, line_count * 1e-6));
    EXPECT_THAT(get_last_frame_seconds(measured(points, distant + "4")), within(5, line_count * 1e-6 / 4));
}

TEST(vertex_fetch, competes_for_a_shared_memory) {
    const std::string design = fetch_alone + "memory.organization=shared vertex_fetch.clock_mhz=10000 ";
    // Triangles this small draw next to no pixels.
    const std::string triangles = "triangles,area=0.01,gouraud,count=1200,buffers,no_clear,frames=3";
    const measured alone(triangles, design);
    EXPECT_THAT(alone["shared_memory.vertex.bytes_read"], within(1, 3 * 3600 * 24));
    const measured with_cpu(triangles, design + "cpu.bytes_per_second=2e8");
    EXPECT_GT(with_cpu["shared_memory.vertex.latency_ps"], 1.1 * alone["shared_memory.vertex.latency_ps"]);
    EXPECT_GT(with_cpu.seconds(), 1.25 * alone.seconds());
}

TEST(vertex_fetch, reads_each_vertex_of_a_grid_once_if_the_vertex_cache_holds_two_rows) {
    const std::string grid = "grid,area=2,strip=20,count=200,buffers";
    EXPECT_EQ(measured(grid, vertex_memory)["vertex_fetch.vertices"], 600);
    const measured cached(grid, vertex_memory + "geometry.vertex_cache_entries=24");
    EXPECT_EQ(cached["vertex_fetch.vertices"], 11 * 11);
    EXPECT_EQ(cached["vertex_fetch.reused_vertices"], cached["geometry.vertex_cache_hits"]);
}

}  // namespace rastersim::choices
