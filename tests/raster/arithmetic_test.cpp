#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "models/graphics/convert/rgb_decoder.h"
#include "models/graphics/fragment/kernels.h"
#include "models/graphics/traversal/scan.h"
#include "models/zbuffer/depth_codec.h"

namespace rastersim {
namespace {

using pixel_counts = std::map<std::pair<int, int>, int>;

window_vertex corner(double x, double y) {
    window_vertex vertex;
    vertex.x = static_cast<float>(x);
    vertex.y = static_cast<float>(y);
    return vertex;
}

void count_pixels(const scanner& scanned, pixel_counts& counts) {
    for (const span& run : scanned) {
        for (int i = 0; i < run.count; ++i) ++counts[{run.x + i, run.y}];
    }
}

pixel_counts thin_line_pixels(const primitive& line, int window_pixels) {
    scanner scanned;
    scanned.bounds = {0, 0, window_pixels, window_pixels};
    scanner::stipple solid;
    scanned.line(line, 1, solid);
    pixel_counts counts;
    count_pixels(scanned, counts);
    return counts;
}

TEST(triangles, of_any_size_take_the_pixels_that_exact_arithmetic_gives_them) {
    std::mt19937 random(4);
    int drawn = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        // Corners lie on pixel centres and corners, near the window or up to a million pixels from it.
        const auto get_position = [&] {
            const int reach = 16 << random() % 2 * (random() % 16);
            return static_cast<double>(random() % (4 * reach)) / 2 - reach + 8;
        };
        primitive shape;
        const window_vertex corners[] = {corner(get_position(), get_position()),
                                         corner(get_position(), get_position()),
                                         corner(get_position(), get_position())};
        if (!set_up_triangle(corners[0], corners[1], corners[2], {}, shape)) continue;
        scanner scanned;
        scanned.bounds = {0, 0, 16, 16};
        scanned.triangle(shape);
        pixel_counts counts;
        count_pixels(scanned, counts);

        pixel_counts expected;
        for (int i = 0; i < 16 * 16; ++i) {
            const std::int64_t x = (2 * (i % 16) + 1) << (subpixel_bits - 1);
            const std::int64_t y = (2 * (i / 16) + 1) << (subpixel_bits - 1);
            int edges_passed = 0;
            for (const auto& [low, high] : {std::pair{0, 1}, {1, 2}, {0, 2}}) {
                edges_passed += shape.y[low] <= y && y < shape.y[high] &&
                                (x - shape.x[low]) * (shape.y[high] - shape.y[low]) >=
                                    (y - shape.y[low]) * (shape.x[high] - shape.x[low]);
            }
            if (edges_passed == 1) expected[{i % 16, i / 16}] = 1;
        }
        ASSERT_EQ(counts, expected) << trial;
        drawn += !counts.empty();
    }
    EXPECT_GT(drawn, 1000);
}

TEST(triangles, of_a_mesh_cover_each_pixel_exactly_once) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 60; ++trial) {
        // Coarse grids put many edges through pixel centres.
        const int steps = trial % 3 == 0 ? 2 : trial % 3 == 1 ? 4 : 997;
        const auto jitter = [&] { return static_cast<double>(random() % (2 * steps + 1)) / steps - 1; };
        window_vertex grid[9][9];
        for (int i = 0; i < 81; ++i) {
            const int column = i % 9;
            const int row = i / 9;
            grid[row][column] = corner(5 * column - 4 + jitter(), 5 * row - 4 + jitter());
        }
        scanner scanned;
        scanned.bounds = {0, 0, 32, 32};
        pixel_counts counts;
        for (int i = 0; i < 64; ++i) {
            const int x = i % 8;
            const int y = i / 8;
            const window_vertex cell[] = {grid[y][x], grid[y][x + 1], grid[y + 1][x + 1], grid[y + 1][x]};
            const unsigned turn = random() % 4;
            for (const unsigned side : {1, 3}) {
                primitive shape{};
                ASSERT_TRUE(
                    set_up_triangle(cell[turn], cell[(turn + side) % 4], cell[(turn + 2) % 4], {}, shape));
                scanned.triangle(shape);
                count_pixels(scanned, counts);
            }
        }
        ASSERT_EQ(counts.size(), 32U * 32);
        for (const auto& [pixel, times] : counts) ASSERT_EQ(times, 1) << pixel.first << "," << pixel.second;
    }
}

TEST(smooth_triangles, cover_each_pixel_by_the_area_that_samples_find) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 60; ++trial) {
        const int steps = trial % 2 == 0 ? 2 : 256;
        const auto position = [&] { return static_cast<double>(random() % (8 * steps)) / steps - 1; };
        const window_vertex corners[] = {corner(position(), position()), corner(position(), position()),
                                         corner(position(), position())};
        primitive shape{};
        if (!set_up_triangle(corners[0], corners[1], corners[2], {}, shape)) continue;
        scanner scanned;
        scanned.bounds = {0, 0, 6, 6};
        scanned.smooth_triangle(shape);
        float shares[6][6] = {};
        for (const span& run : scanned) {
            coverage(shape, 0, run, &shares[run.y][run.x]);
            for (int i = 0; i < run.count; ++i) ASSERT_GT(shares[run.y][run.x + i], 0);
        }
        constexpr int samples = 64;
        const auto magnified = [&](int i) { return corner(corners[i].x * samples, corners[i].y * samples); };
        ASSERT_TRUE(set_up_triangle(magnified(0), magnified(1), magnified(2), {}, shape));
        scanned.bounds = {0, 0, 6 * samples, 6 * samples};
        scanned.triangle(shape);
        for (const span& run : scanned) {
            for (int x = run.x; x < run.x + run.count; ++x)
                shares[run.y / samples][x / samples] -= 1.0F / (samples * samples);
        }
        for (int i = 0; i < 36; ++i) ASSERT_NEAR(shares[i / 6][i % 6], 0, 1.0 / samples);
    }
}

/// Whether a segment meets the open diamond of a pixel.
bool meets_diamond(const window_vertex& from, const window_vertex& to, int x, int y) {
    double enters = 0;
    double leaves = 1;
    for (const int sign : {1, -1}) {
        const double start = (from.x - x - 0.5) + sign * (from.y - y - 0.5);
        const double change = (to.x - from.x) + sign * double{to.y - from.y};
        enters = std::max(enters, std::min((-0.5 - start) / change, (0.5 - start) / change));
        leaves = std::min(leaves, std::max((-0.5 - start) / change, (0.5 - start) / change));
    }
    return enters < leaves;
}

TEST(lines, take_the_pixels_whose_diamonds_they_leave) {
    std::mt19937 random(6);
    // An odd and an even number of sub-pixels keep the ends off the diamonds' edges.
    const auto get_position = [&] {
        return corner((random() % 512 * 2 + 1) / 256.0, random() % 512 * 2 / 256.0);
    };
    for (int trial = 0; trial < 500; ++trial) {
        const window_vertex from = get_position();
        const window_vertex to = get_position();
        primitive shape{};
        if (!set_up_line(from, to, {}, shape)) continue;
        const pixel_counts counts = thin_line_pixels(shape, 4);
        for (int i = 0; i < 16; ++i) {
            const bool leaves = meets_diamond(from, to, i % 4, i / 4) && !meets_diamond(to, to, i % 4, i / 4);
            ASSERT_EQ(counts.count({i % 4, i / 4}), leaves ? 1U : 0U) << trial;
        }
    }
}

TEST(lines, between_pixel_centres_take_one_pixel_a_step_and_leave_out_the_last) {
    std::mt19937 random(2);
    const auto position = [&] { return static_cast<int>(random() % 40); };
    for (int trial = 0; trial < 300; ++trial) {
        const std::pair<int, int> from{position(), position()};
        const std::pair<int, int> to{position(), position()};
        const int dx = to.first - from.first;
        const int dy = to.second - from.second;
        primitive shape{};
        if (!set_up_line(corner(from.first + 0.5, from.second + 0.5), corner(to.first + 0.5, to.second + 0.5),
                         {}, shape))
            continue;
        const pixel_counts counts = thin_line_pixels(shape, 40);
        const int steps = std::max(std::abs(dx), std::abs(dy));
        ASSERT_EQ(static_cast<int>(counts.size()), steps);
        ASSERT_EQ(counts.count(from), 1U);
        ASSERT_EQ(counts.count(to), 0U);
        for (const auto& [pixel, times] : counts) {
            ASSERT_LE(2 * std::abs((pixel.first - from.first) * dy - (pixel.second - from.second) * dx),
                      steps);
        }
    }
}

TEST(lines, have_the_same_depths_in_both_directions) {
    std::mt19937 random(4);
    const auto get_position = [&] {
        window_vertex end = corner(random() % 4 * 77.3, random() % 4 * 51.7);
        end.z = static_cast<float>(random() % 1000) / 999;
        return end;
    };
    for (int trial = 0; trial < 300; ++trial) {
        const window_vertex a = get_position();
        const window_vertex b = get_position();
        primitive forth{};
        primitive back{};
        if (!set_up_line(a, b, {}, forth) || !set_up_line(b, a, {}, back)) continue;
        for (const auto& [pixel, times] : thin_line_pixels(forth, 300)) {
            const auto [x, y] = pixel;
            ASSERT_EQ(value_at(forth.z, forth, x, y), value_at(back.z, back, x, y)) << trial;
        }
        ASSERT_NEAR(value_at(forth.z, forth, static_cast<int>(b.x), static_cast<int>(b.y)), b.z, 0.02)
            << trial;
    }
}

TEST(depth_compression, loses_nothing_and_takes_every_plane) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 2000; ++trial) {
        const word size = 2 + trial % 3;
        const int shift = trial % 2 * 4;
        const bool on_plane = trial % 5 != 0;
        const double start = 1000 + random() % 2000;
        const double slope = static_cast<double>(random() % 10000) / 100 - 50;
        std::array<byte, 64> pixels{};
        for (int i = 0; i < 16; ++i) {
            const word depth = static_cast<word>(start + slope * i) + (on_plane ? 0 : random() % 9);
            store_pixel(&pixels[i * size], size, depth << shift | (shift > 0 ? 5 : 0));
        }
        std::array<byte, 64> coded = pixels;
        if (compress_segment(coded.data(), size, shift)) {
            std::fill(coded.begin() + compressed_bytes(size), coded.end(), 0);
            expand_segment(coded.data(), size, shift);
        } else {
            ASSERT_FALSE(on_plane);
        }
        ASSERT_EQ(coded, pixels);
    }
}

TEST(depth_values, survive_a_read_and_a_write) {
    std::mt19937 random(4);
    for (const int bits : {1, 12, 16, 20, 24, 32}) {
        const inverted_depth_field field(bit_field{0, bits});
        EXPECT_EQ(field.from_depth(0), field.maximum());
        const auto to_fraction = [&](word inverted_depth) {
            word pixel = inverted_depth << field.shift;
            extract_depths(field, &pixel, 1);
            return pixel;
        };
        EXPECT_EQ(to_fraction(field.from_depth(1)), ~word{0});
        for (int trial = 0; trial < 1000; ++trial) {
            const word inverted_depth = random() & field.maximum();
            ASSERT_EQ(field.from_fraction(to_fraction(inverted_depth)), inverted_depth);
        }
    }
}

TEST(stored_colours, decode_to_the_nearest_byte) {
    for (int bits = 1; bits <= 8; ++bits) {
        const color_planes planes{{0, 1}, false, false, {bit_field{0, bits}}};
        for (word level = 0; level <= planes.channels[0].maximum(); ++level) {
            const auto stored = static_cast<byte>(level);
            std::array<byte, 3> decoded{};
            rgb_decoder(planes)(&stored, 1, decoded.data());
            ASSERT_EQ(decoded[0], std::lround(255.0 * level / planes.channels[0].maximum()));
        }
    }
}

}  // namespace
}  // namespace rastersim
