#include <gmock/gmock.h>

#include <format>

#include "models/core/rgb_image.h"
#include "models/core/text.h"
#include "models/small/tiny3d/vertex_unit.h"
#include "tests/small/small_bench.h"

namespace rastersim::testing_support {
namespace {

word extend_over_angles(word crc, byte angle_x) {
    const vertex_math math;
    std::vector<std::uint16_t> positions;
    for (int angles = 0; angles < 65536; ++angles) {
        for (int vertex = 0; vertex < 8; ++vertex) {
            const dot_position dot = math.project_vertex(
                vertex, {angle_x, static_cast<byte>(angles >> 8), static_cast<byte>(angles)});
            positions.push_back(dot.x);
            positions.push_back(dot.y);
        }
    }
    return extend_crc32(crc, positions.data(), 2 * positions.size());
}

// The CRCs were measured on a simulation of kevinqian11/tiny3d at fa984af.
TEST(tiny3d, vertices_match_the_original) {
    EXPECT_EQ(extend_over_angles(0, 0), 0xf03cdc74);
    EXPECT_EQ(extend_over_angles(0, 77), 0xc4a21bf0);
    EXPECT_EQ(extend_over_angles(0, 200), 0x35ef4008);
}

TEST(tiny3d, DISABLED_all_angle_triples_match_the_original) {
    word crc = 0;
    for (int angle_x = 0; angle_x < 256; ++angle_x) crc = extend_over_angles(crc, angle_x);
    EXPECT_EQ(crc, 0x4704effe);
}

TEST(tiny3d, pins_match_the_original_in_every_cycle) {
    for (const std::string name : {"reset_midrun", "sampling"}) {
        const std::string frames = source_file("tests/small/reference/tiny3d_" + name + "_frames.csv");
        const std::string buttons = source_file("tests/small/reference/tiny3d_" + name + "_stim.csv");
        EXPECT_EQ(simulate({"tiny3d", buttons, {}, get_lines(frames).size() - 1}).at("frames.csv"), frames);
    }
}

TEST(tiny3d, whole_lines_at_once_equal_a_cycle_at_a_time) {
    // Samples fall inside the vertex pass, and resets inside lines and inside the pass.
    const std::map<int, std::array<int, 2>> inputs{{0, {22, 1}},     {700, {22, 0}},   {1700, {41, 1}},
                                                   {385730, {6, 0}}, {385731, {6, 1}}, {900000, {26, 1}}};
    std::string table;
    for (const auto& [cycle, pins] : inputs) table += std::format("{},{}\n", cycle, join(pins, ","));
    vertex_unit unit{tiny3d_config()};
    std::string expected = "frame,lit_pixels,crc32_uo_out,angle_x,angle_y,angle_z\n";
    cube_angles angles{}, in_blanking{};
    std::array<int, 2> pins{};
    for (int frame = 0, count = 0; frame < 4; ++frame) {
        std::vector<byte> out(420000);
        int lit = 0;
        for (int cycle = 0; cycle < 420000; ++cycle) {
            if (const auto change = inputs.find(420000 * frame + cycle); change != inputs.end())
                pins = change->second;
            const int column = count % 800, row = count / 800 % 525;
            int color = 0;
            const dot_position* dot = unit.now().dots.data();
            for (int i = 0; i < 8 && column < 640 && row < 480; ++i) {
                if ((((dot[i].x ^ column) | (dot[i].y ^ row)) & 0x1FE) == 0) color = i < 4 ? 0x62 : 0x77;
            }
            lit += color != 0;
            out[cycle] =
                color | (column >= 655 && column <= 750 ? 0 : 0x80) | (row == 489 || row == 490 ? 0 : 8);
            if (cycle == 384000) in_blanking = angles;
            unit.clock(row >= 480, angles);
            if (count++ % 1024 == 0) {
                const auto net = [&](int plus, int minus) {
                    return (pins[0] >> plus & 1) - (pins[0] >> minus & 1);
                };
                angles[0] += net(2, 3), angles[1] += net(1, 0), angles[2] += net(4, 5);
            }
            if (pins[1] == 0) unit.reset(), angles = {}, count = 0;
        }
        expected += std::format("{},{},{:08x},{}\n", frame, lit, extend_crc32(0, out.data(), out.size()),
                                join(in_blanking, ","));
    }
    EXPECT_EQ(simulate({"tiny3d", table, {{"tiny3d.sample_cycles", "1024"}}, 4}).at("frames.csv"), expected);
}

TEST(tiny3d, each_angle_is_read_in_its_own_cycle_of_the_pass) {
    vertex_unit unit{tiny3d_config()};
    for (int cycle = 0; cycle <= 64; ++cycle)
        unit.clock(true, {static_cast<byte>(cycle), static_cast<byte>(cycle), static_cast<byte>(cycle)});
    EXPECT_TRUE(unit.rests());
    for (int i = 0; i < 8; ++i) {
        const auto read_at = [&](int step) { return static_cast<byte>(8 * i + step); };
        const dot_position expected = vertex_math().project_vertex(i, {read_at(4), read_at(2), read_at(6)});
        EXPECT_EQ(unit.now().dots[i].x, expected.x);
        EXPECT_EQ(unit.now().dots[i].y, expected.y);
    }
}

TEST(tiny3d, perspective_shrinks_the_back_face) {
    const small_result result = simulate({"tiny3d", "0,0,1\n", {{"tiny3d.perspective", "true"}}, 2});
    const auto pixel = [&](int x, int y) { return result.at("screen").substr(3UL * (640 * y + x), 3); };
    EXPECT_EQ(pixel(320 + 64 * 320 / 256, 240 - 64 * 320 / 256), "\xFF\xFF\xFF");
    EXPECT_EQ(pixel(320 + 64 * 320 / 384, 240 + 64 * 320 / 384), std::string("\0\xFF\x55", 3));
    EXPECT_EQ(result.number("tiny3d.vertex_ps"), 2 * 8 * (8 + 16) * 40'000);
}

TEST(tiny3d, wider_arithmetic_leaves_only_the_rounding_to_a_pixel) {
    dice roll(3);
    const vertex_math wide(14, 8), chip;
    double worst_wide = 0, worst_chip = 0;
    for (int i = 0; i < 2000; ++i) {
        cube_angles angles{};
        for (byte& angle : angles) angle = roll(0, 255);
        worst_wide = std::max(worst_wide, wide.error(wide.project_vertex(i % 8, angles), i % 8, angles));
        worst_chip = std::max(worst_chip, chip.error(chip.project_vertex(i % 8, angles), i % 8, angles));
    }
    EXPECT_LT(worst_wide, 0.73);
    EXPECT_GT(worst_chip, 5);
}

}  // namespace
}  // namespace rastersim::testing_support
