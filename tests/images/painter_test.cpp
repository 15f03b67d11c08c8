#include "models/raster/pixels/painter.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace rastersim {
namespace {

/// A window of characters: colours are their codes, and `!` marks a pixel drawn twice.
class text_window : public pixel_path {
public:
    text_window(int width, int height) : rows(height, std::string(width, '.')) {
        spec_.width = width;
        spec_.height = height;
        pen.foreground = '#';
        pen.background = 'o';
    }

    template <class... Operands>
    text_window& operator()(op code, Operands... operands) {
        const word words[] = {to_word(operands)...};
        const command next{code, sizeof...(operands), words};
        if (code == op::pen || code == op::pen_pattern || code == op::pen_line || code == op::pen_dashes)
            pen.apply(next);
        else
            painter(*this, pen).draw(next);
        return *this;
    }

    void draw(const window_vertex&, const pixel_row& row) override {
        for (int i = 0; i < row.count; ++i) {
            char& pixel = rows.at(spec_.get_row(row.y)).at(row.x + i);
            if (row.covered == nullptr || row.covered[i] != 0)
                pixel = pixel == '.' ? static_cast<char>(row.colors[i]) : '!';
        }
    }
    const window_spec& window() const override { return spec_; }
    void select_window(word) override {}
    rectangle drawable() const override { return spec_.bounds(); }
    bool draws_indices() const override { return true; }
    bool reads_indices() const override { return true; }
    void read(pixel_kind, const rectangle&, word*) override {}
    void spend_clocks(std::uint64_t) override {}
    void reply(const word*, std::size_t, bool) override {}

    std::vector<std::string> rows;
    pen_state pen;

private:
    window_spec spec_;
};

using text_rows = std::vector<std::string>;

TEST(painter, fills_with_patterns_from_their_origin) {
    const auto filled = [](int style) {
        return text_window(5, 2)(op::pen, '#', 'o', style)(op::pen_pattern, 3, 2, 1, 0, 'a', 'b', 0, 'c', 'd',
                                                           'e')(op::fill_rectangle, -7, -7, 10, 99)
            .rows;
    };
    EXPECT_EQ(filled(0), (text_rows{"###..", "###.."}));
    EXPECT_EQ(filled(1), (text_rows{"ecd..", std::string("\0ab..", 5)}));
    EXPECT_EQ(filled(2), (text_rows{"###..", ".##.."}));
    EXPECT_EQ(filled(3), (text_rows{"###..", "o##.."}));
}

TEST(painter, draws_each_pixel_of_an_outline_once) {
    EXPECT_EQ(text_window(4, 3)(op::draw_rectangle, 0, 0, 4, 3).rows, (text_rows{"####", "#..#", "####"}));
    EXPECT_EQ(text_window(4, 3)(op::draw_lines, 0., 0., 3., 0., 3., 2., 0., 2., 0., 0.).rows,
              (text_rows{"####", "#..#", "####"}));
    EXPECT_EQ(text_window(7, 3)(op::draw_segments, 0., 0., 6., 2.).rows,
              (text_rows{".....##", "..###..", "##....."}));
    EXPECT_EQ(text_window(3, 1)(op::draw_points, 0., 0., 2., 0., 3., 0.).rows, (text_rows{"#.#"}));
    EXPECT_EQ(text_window(7, 5)(op::draw_arc, 0, 0, 7, 5).rows,
              (text_rows{".#####.", "#.....#", "#.....#", "#.....#", ".#####."}));
}

TEST(painter, fills_arcs_and_polygons_by_pixel_centres) {
    EXPECT_EQ(text_window(4, 4)(op::fill_arc, 0, 0, 4, 4, 0., 270.).rows,
              (text_rows{".##.", "####", "##..", ".#.."}));
    EXPECT_EQ(text_window(4, 4)(op::fill_arc, 0, 0, 4, 4, 0., -90.)(op::fill_arc, 0, 0, 4, 4, 0., 270.).rows,
              (text_rows{".##.", "####", "####", ".##."}));
    EXPECT_EQ(text_window(4, 4)(op::fill_arc, 0, 0, 4, 4, 30., 120., 1).rows,
              (text_rows{".##.", "....", "....", "...."}));
    const auto twice_around = [](int rule) {
        return text_window(4, 1)(op::fill_polygon, rule, 0., 0., 3., 0., 3., 1., 1., 1., 1., 0., 4., 0., 4.,
                                 1., 0., 1.)
            .rows;
    };
    EXPECT_EQ(twice_around(0), (text_rows{"#..#"}));
    EXPECT_EQ(twice_around(1), (text_rows{"####"}));
}

enum { butt, round_cap, projecting, not_last };
enum { miter, round_join, bevel };
enum { on_off_dash = 1, double_dash };

TEST(painter, ends_wide_lines_with_their_caps) {
    const auto capped = [](int cap, double end) {
        return text_window(9, 5)(op::pen_line, 5, cap)(op::draw_segments, 3., 2., end, 2.).rows;
    };
    EXPECT_EQ(capped(butt, 5), text_rows(5, "...##...."));
    EXPECT_EQ(capped(projecting, 5), text_rows(5, ".#######."));
    EXPECT_EQ(capped(round_cap, 5),
              (text_rows{"..#####..", ".#######.", ".#######.", ".#######.", "..#####.."}));
    EXPECT_EQ(capped(butt, 3), text_rows(5, "........."));
    EXPECT_EQ(capped(projecting, 3), text_rows(5, ".#####..."));
    EXPECT_EQ(text_window(3, 4)(op::pen_line, 2)(op::draw_segments, 0., 2., 2., 2.).rows,
              (text_rows{"...", "##.", "##.", "..."}));
    EXPECT_EQ(text_window(4, 1)(op::pen_line, 0, not_last)(op::draw_lines, 0., 0., 3., 0.).rows,
              text_rows{"###."});
}

TEST(painter, joins_wide_lines_and_draws_no_pixel_twice) {
    const auto corner = [](int join) {
        const text_rows rows =
            text_window(7, 7)(op::pen_line, 7, butt, join)(op::draw_lines, -9., 3., 3., 3., 3., -9.).rows;
        return text_rows(rows.begin(), rows.begin() + 4);
    };
    EXPECT_EQ(corner(miter), text_rows(4, "#######"));
    EXPECT_EQ(corner(round_join), (text_rows{"#####..", "######.", "#######", "#######"}));
    EXPECT_EQ(corner(bevel), (text_rows{"####...", "#####..", "######.", "#######"}));
    const auto tip = [](double rise) {
        return text_window(12, 1)(op::pen_line, 2)(op::draw_lines, -100., rise, 0., 0., -100., -rise).rows[0];
    };
    EXPECT_EQ(tip(10), "###########.") << "11.4 degrees";
    EXPECT_EQ(tip(9), "#...........") << "10.3 degrees, so bevelled";
    EXPECT_EQ(text_window(8, 7)(op::pen_line, 3)(op::draw_rectangle, 1, 1, 6, 5).rows[3], "###..###");
}

TEST(painter, with_a_round_pen_covers_what_lies_within_half_its_width) {
    std::mt19937 random(5);
    const auto anywhere = [&] { return static_cast<double>(random() % 50) - 5; };
    for (int round = 0; round < 100; ++round) {
        const std::array<double, 8> at{anywhere(), anywhere(), anywhere(), anywhere(),
                                       anywhere(), anywhere(), anywhere(), anywhere()};
        const int width = 1 + static_cast<int>(random() % 12);
        text_window window(40, 40);
        window(op::pen_line, width, round_cap, round_join)(op::draw_lines, at[0], at[1], at[2], at[3], at[4],
                                                           at[5], at[6], at[7]);
        text_window ring(40, 40);
        ring(op::pen_line, width)(op::draw_arc, 7, 7, 25, 25);
        for (int i = 0; i < 1600; ++i) {
            const int x = i % 40;
            const int y = i / 40;
            double distance = INFINITY;
            for (int k = 0; k < 6; k += 2) {
                const double dx = at[k + 2] - at[k];
                const double dy = at[k + 3] - at[k + 1];
                const double t = std::clamp(
                    ((x - at[k]) * dx + (y - at[k + 1]) * dy) / (dx * dx + dy * dy + 1e-12), 0.0, 1.0);
                distance = std::min(distance, std::hypot(at[k] + t * dx - x, at[k + 1] + t * dy - y));
            }
            const auto fits = [&](const text_window& drawn, double away, double slack) {
                return std::abs(away - width / 2.0) < slack ||
                       drawn.rows[39 - y][x] == (away < width / 2.0 ? '#' : '.');
            };
            ASSERT_TRUE(fits(window, distance, 1e-6)) << round << " at " << x << ", " << y;
            ASSERT_TRUE(fits(ring, std::abs(std::hypot(x - 19, y - 19) - 12), 0.02))
                << round << " at " << x << ", " << y;
        }
    }
}

TEST(painter, runs_dashes_on_through_corners) {
    const auto dashed = [](int width, int cap, int style, int offset) {
        return text_window(14, 1)(op::pen_line, width, cap)(op::pen_dashes, style, offset, 2, 3)(
                   op::draw_lines, 1., 0., 4., 0., 13., 0.)
            .rows[0];
    };
    EXPECT_EQ(dashed(0, butt, on_off_dash, 0), ".##...##...##.");
    EXPECT_EQ(dashed(0, butt, double_dash, 1), ".#ooo##ooo##oo");
    EXPECT_EQ(dashed(2, butt, on_off_dash, 0), ".##...##...##.");
    EXPECT_EQ(dashed(2, projecting, on_off_dash, 0), "####.####.####");
    EXPECT_EQ(dashed(2, projecting, double_dash, 1), "##ooo##ooo##oo");
    EXPECT_EQ(
        text_window(9, 1)(op::pen_dashes, on_off_dash, 0, 1, 2, 3)(op::draw_segments, 0., 0., 9., 0.).rows[0],
        "#..###.##")
        << "an odd list swaps dashes and gaps each time round";
    EXPECT_EQ(text_window(4, 3)(op::pen_dashes, double_dash, 0, 2)(op::draw_rectangle, 0, 0, 4, 3).rows,
              (text_rows{"#oo#", "#..#", "##oo"}));
    EXPECT_EQ(text_window(5, 5)(op::pen_dashes, double_dash, 0, 3)(op::draw_arc, 0, 0, 5, 5).rows,
              (text_rows{".oo#.", "o...#", "#...#", "#...o", ".#oo."}));
}

TEST(painter, clips_huge_shapes_without_walking_them) {
    EXPECT_EQ(text_window(3, 2)(op::draw_segments, 1e30, 1., -1e30, 1.).rows, (text_rows{"###", "..."}));
    EXPECT_EQ(text_window(4, 1)(op::pen_line, 256)(op::pen_dashes, on_off_dash, 0, 1)(op::draw_segments,
                                                                                      -1e30, 1., 1e30, 1.)
                  .rows,
              (text_rows{"#.#."}));
    EXPECT_EQ(text_window(2, 1)(op::fill_polygon, 0, -1e9, -1e9, 1e9, -1e9, 0., INFINITY).rows,
              (text_rows{"##"}));
    EXPECT_EQ(text_window(2, 1)(op::fill_arc, -(1 << 27), -(1 << 27), 1 << 28, 1 << 28).rows,
              (text_rows{"##"}));
    EXPECT_EQ(text_window(2, 1)(op::draw_points, NAN, NAN)(op::fill_arc, 0, 0, 2, 1, NAN, NAN).rows,
              (text_rows{".."}));
}

}  // namespace
}  // namespace rastersim
