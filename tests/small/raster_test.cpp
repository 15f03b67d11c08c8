#include <gmock/gmock.h>

#include <cmath>
#include <format>

#include "models/core/text.h"
#include "testbench/run/small/exact_image.h"
#include "tests/small/small_bench.h"

namespace rastersim::testing_support {
namespace {

constexpr ps clock_16_mhz = 62'500;

TEST(fillrect, every_circuit_equals_the_plain_loop_at_one_clock_a_pixel) {
    dice roll(1);
    std::string table = "left,top,right,bottom,color\n";
    std::string expected(65536, 0);
    std::uint64_t pixels = 0;
    for (int i = 0; i < 60; ++i) {
        const int left = roll(0, 255), top = roll(0, 255), color = roll(0, 255);
        const int right = roll(left, 255), bottom = roll(top, 255);
        table += std::format("{},{},{},{},{}\n", left, top, right, bottom, color);
        for (int y = top; y <= bottom; ++y) {
            for (int x = left; x <= right; ++x, ++pixels) expected[256 * y + x] = static_cast<char>(color);
        }
    }
    for (const auto& [circuit, registers] : {std::pair{"bounds", 6}, {"size", 6}, {"triangle", 17}}) {
        const small_result result = simulate({"fillrect", table, {{"fillrect.circuit", circuit}}});
        EXPECT_TRUE(result.greys() == expected) << circuit;
        EXPECT_EQ(result.number("color_memory.bytes_written"), pixels);
        EXPECT_EQ(result.number("fillrect.busy"), pixels * clock_16_mhz);
        EXPECT_EQ(result.number("simulated_ps"), (pixels + 60ULL * registers) * clock_16_mhz);
    }
}

TEST(fillrect, reversed_bounds_wrap_round) {
    const small_result result = simulate({"fillrect", "255,254,1,0,9\n"});
    EXPECT_EQ(result.number("fillrect.writes"), 9);
    for (int address : {0xFEFF, 0xFE00, 0xFF01, 0x00FF, 0x0001}) EXPECT_EQ(result.greys()[address], 9);
}

TEST(fillrect, writes_in_the_low_half_of_each_clock) {
    const small_result result =
        simulate({"fillrect",
                  "3,7,4,8,1\n",
                  {{"fillrect.clock_mhz", "1000"}, {"color_memory.page_cycle_ns", "1"}},
                  0,
                  false,
                  true});
    EXPECT_EQ(result.at("probe fillrect.start"), "5000 1\n6000 0\n");
    EXPECT_EQ(result.at("probe fillrect.x"), "6000 3\n7000 4\n8000 3\n9000 4\n");
    EXPECT_EQ(result.at("probe fillrect.y"), "6000 7\n8000 8\n");
    EXPECT_EQ(result.at("probe fillrect.write"), "6500 1\n7000 0\n7500 1\n8000 0\n8500 1\n9000 0\n9500 1\n");
}

TEST(fillrect, a_slow_memory_costs_time_but_no_pixels) {
    const small_result result =
        simulate({"fillrect", "0,0,99,9,1\n", {{"color_memory.page_cycle_ns", "125"}}});
    EXPECT_EQ(result.number("fillrect.busy"), 1000 * clock_16_mhz);
    EXPECT_EQ(result.number("fillrect.memory"), 1000 * clock_16_mhz);
}

TEST(fillrect, a_triangle_row_runs_between_its_rounded_edges) {
    dice roll(2);
    for (int i = 0; i < 40; ++i) {
        const int step = i % 2 == 0 ? 1 : 85;  // coarse corners give flat tops, flat bottoms and lines
        std::array<std::array<int, 2>, 3> at{};
        for (auto& corner : at) corner = {roll(0, 255 / step) * step, roll(0, 255 / step) * step};
        const std::string row =
            std::format("{},{},{},1\n", join(at[0], ","), join(at[1], ","), join(at[2], ","));
        const std::string greys =
            simulate({"fillrect", "x0,y0,x1,y1,x2,y2,color\n" + row, {{"fillrect.circuit", "triangle"}}})
                .greys();
        for (int y = 0; y < 256; ++y) {
            double left = 1e9, right = -1e9;
            for (int edge = 0; edge < 3; ++edge) {
                const auto [x0, y0] = at[edge];
                const auto [x1, y1] = at[(edge + 1) % 3];
                if ((y - y0) * (y - y1) > 0) continue;
                const double x = y0 == y1 ? x0 : x0 + 1.0 * (x1 - x0) * (y - y0) / (y1 - y0);
                left = std::min(left, x);
                right = std::max(right, x);
            }
            const std::string line = greys.substr(256UL * y, 256);
            ASSERT_EQ(line.find(1) != std::string::npos, left <= right) << row << y;
            if (left > right) continue;
            ASSERT_NEAR(line.find(1), left, 0.505) << row << y;
            ASSERT_NEAR(line.rfind(1), right, 0.505) << row << y;
        }
    }
}

std::vector<shaded_triangle> random_triangles(unsigned seed, bool level) {
    dice roll(seed);
    std::vector<shaded_triangle> triangles(12);
    for (shaded_triangle& triangle : triangles) {
        const int z = roll(0, 255);
        for (auto& corner : triangle.corners) corner = {roll(0, 128), roll(0, 128), level ? z : roll(0, 255)};
        triangle.grey = roll(1, 255);
    }
    return triangles;
}

std::string get_table(const std::vector<shaded_triangle>& triangles) {
    std::string table;
    for (const shaded_triangle& triangle : triangles) {
        for (const auto& corner : triangle.corners)
            table += std::format("{},{},{},", corner.x, corner.y, corner.z);
        table += std::format("{}\n", triangle.grey);
    }
    return table;
}

TEST(zchip, at_16_bits_level_triangles_equal_the_rational_picture) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        std::vector<shaded_triangle> triangles = random_triangles(seed, true);
        triangles.push_back({{{{0, 0, 255}, {128, 0, 255}, {0, 128, 255}}}, 7});
        triangles.push_back({{{{5, 5, 0}, {10, 10, 0}, {20, 20, 0}}}, 8});
        const small_result result = simulate({"zchip", get_table(triangles)});
        const std::vector<byte> exact = exact_image(triangles, 128);
        EXPECT_TRUE(result.greys() == std::string(exact.begin(), exact.end())) << seed;
        EXPECT_EQ(result.number("zchip.wrong_pixels"), 0);
        EXPECT_EQ(result.number("zchip.overflows"), 0);
        // Clearing, loading and scanning each triangle, and reading out
        EXPECT_EQ(result.number("simulated_ps"),
                  (1 + 16384 + 14 * (14 + 2 * 16384) + 2 + 2 * 16384) * clock_16_mhz);
    }
}

TEST(zchip, at_16_bits_sloping_triangles_equal_unbounded_arithmetic_on_their_constants) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        const std::vector<shaded_triangle> triangles = random_triangles(seed, false);
        std::string expected(16384, 0);
        std::vector<double> depths(16384, 65535);
        for (const shaded_triangle& triangle : triangles) {
            const triangle_constants constants = linear_evaluator(16, 128).constants_for(triangle);
            for (int at = 0; at < 16384; ++at) {
                const int column = at % 128 - 64, row = at / 128 - 64;
                const auto f = [&](int i) {
                    const linear_function& is = constants.functions[i];
                    return is.a * 512.0 * column + is.b * 512.0 * row + is.c * 65536.0;
                };
                if (f(0) < 0 || f(1) < 0 || f(2) < 0) continue;
                const double depth = std::max(0.0, std::floor(std::ldexp(f(3), constants.depth_shift)));
                if (depth < depths[at]) expected[at] = static_cast<char>(triangle.grey);
                depths[at] = std::min(depths[at], depth);
            }
        }
        const small_result result = simulate({"zchip", get_table(triangles)});
        EXPECT_TRUE(result.greys() == expected) << seed;
        EXPECT_EQ(result.number("zchip.overflows"), 0);
    }
}

TEST(zchip, narrow_operands_trade_the_picture_for_area) {
    const auto at = [](const char* bits) {
        return simulate({"zchip", source_file("traces/small/crossing.csv"), {{"zchip.operand_bits", bits}}});
    };
    const small_result built = at("5"), between = at("10"), planned = at("16");
    EXPECT_EQ(planned.number("zchip.area_clbs"), 4 * 590);
    EXPECT_EQ(built.number("zchip.area_clbs"), 230);
    EXPECT_EQ(planned.number("zchip.wrong_pixels"), 0);
    EXPECT_GT(between.number("zchip.wrong_pixels"), 0);
    EXPECT_GT(built.number("zchip.wrong_pixels"), between.number("zchip.wrong_pixels"));
}

TEST(zchip, results_that_wrap_draw_a_ghost_unless_the_host_avoids_them) {
    small_run run{"zchip", "0,0,1,60,0,1,0,60,1,9\n", {{"zchip.operand_bits", "12"}}};
    const small_result wrapped = simulate(run);
    EXPECT_GT(wrapped.number("zchip.overflows"), 0);
    EXPECT_GT(wrapped.number("zchip.wrong_pixels"), 500);
    run.settings["zchip.avoid_overflow"] = "true";
    const small_result guarded = simulate(run);
    EXPECT_EQ(guarded.number("zchip.overflows"), 0);
    EXPECT_EQ(guarded.number("zchip.wrong_pixels"), 0);
}

TEST(zchip, the_pins_show_each_pixel_with_a_pace_pulse_and_then_done) {
    const small_result result =
        simulate({"zchip", "0,0,9,4,0,9,0,4,9,200\n", {{"zchip.plane_pixels", "4"}}, 0, false, true});
    EXPECT_EQ(get_lines(result.at("probe zchip.pace")).size(), 2 * 16);
    const ps start = (1 + 16 + 14 + 32 + 1) * clock_16_mhz;
    EXPECT_THAT(result.at("probe zchip.test_out"),
                testing::StartsWith(std::format("{} 200\n{} 0\n", start, start + 2 * clock_16_mhz * 11)));
    EXPECT_EQ(result.at("probe zchip.done"), std::format("{} 1\n", start + 32 * clock_16_mhz));
}

TEST(small_machines, lockstep_and_probes_change_nothing) {
    const std::string writes =
        "cntr\nscal 1\nstat 9, red\nvctr 90, 20, 7\nhalt\n.at 40\n.org 3\nvctr 5, 5, 7\n.at 300\n.go\n";
    const std::vector<small_run> runs{
        {"fillrect",
         "9,9,90,30,5\n250,0,3,9,6\n",
         {{"fillrect.clock_mhz", "17.3"}, {"color_memory.kind", "dram"}}},
        {"zchip",
         "0,0,9,16,3,90,2,16,9,200\n",
         {{"zchip.plane_pixels", "16"}, {"depth_memory.kind", "dram"}}},
        {"tiny3d", "0,6,1\n1001,1,0\n1003,1,1\n", {{"tiny3d.sample_cycles", "1024"}}, 1},
        {"avg", writes, {{"avg.refresh_hz", "1000"}}, 3},
        {"dvg",
         "labs 9, 9\nvctr 90, 20, 7, 6\nhalt\n.at 2\n.org 2\nvctr 5, 5, 7, 4\n",
         {{"dvg.refresh_hz", "1000"}}}};
    for (small_run run : runs) {
        const small_result plain = simulate(run);
        run.probes = true;
        const small_result watched = simulate(run);
        run.lockstep = true;
        const small_result locked = simulate(run);
        EXPECT_EQ(plain.at("record"), watched.at("record")) << run.kind;
        for (const auto& [name, text] : watched) {
            EXPECT_TRUE(name == "log" || text == locked.at(name)) << run.kind << ": " << name;
        }
    }
}

}  // namespace
}  // namespace rastersim::testing_support
