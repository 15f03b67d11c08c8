#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "models/geometry/geometry_program.h"
#include "models/graphics/geometry/assembler.h"

namespace rastersim {
namespace {

/// The assembler and the geometry program without time, in a 100x100 window whose units are pixels.
class geometry : public testing::Test, public command_sink, message_sink, geometry_processor {
protected:
    geometry() {
        put(op::window, 100, 100);
        put(op::matrix_mode, GL_PROJECTION);
        put(op::ortho, 0.0, 100.0, 0.0, 100.0, -1.0, 1.0);
        put(op::matrix_mode, GL_MODELVIEW);
    }

    void write(const command& next) override { assembler_.take(next); }
    void draw(word mode, const std::vector<glm::vec3>& points) {
        put(op::begin, mode);
        for (const glm::vec3& point : points) put(op::vertex, point.x, point.y, point.z);
        put(op::end);
        put(op::flush);
    }
    /// The colour that a vertex at `where` is given.
    glm::vec4 color_at(const glm::vec3& where) {
        draw(GL_POINTS, {where});
        const auto& color = drawn.back().color;
        return {color[0].at_origin, color[1].at_origin, color[2].at_origin, color[3].at_origin};
    }
    double area() const {
        double sum = 0;
        for (const primitive& p : drawn) {
            sum += std::abs(double(p.x[1] - p.x[0]) * (p.y[2] - p.y[0]) -
                            double(p.x[2] - p.x[0]) * (p.y[1] - p.y[0]));
        }
        return sum / 2 / (1 << 2 * subpixel_bits);
    }
    std::vector<float> reply_floats(std::size_t from = 0) const {
        std::vector<float> values;
        for (auto i = static_cast<word>(from); i < reply.size(); ++i) {
            values.push_back(command{op::reply, static_cast<word>(reply.size()), reply.data()}.f(i));
        }
        return values;
    }
    const geometry_counts& counts() const { return program_.counts(); }

    const std::vector<glm::vec3> square{{10, 10, 0}, {30, 10, 0}, {30, 30, 0}, {10, 30, 0}};
    const std::vector<glm::vec3> hexagon{{20, 10, 0}, {40, 10, 0}, {50, 30, 0},
                                         {40, 50, 0}, {20, 50, 0}, {10, 30, 0}};
    std::vector<primitive> drawn;
    std::vector<op> forwarded;
    std::vector<word> reply;

private:
    void deliver(const command& next) override {
        if (next.code != op::batch) return program_.apply(next);
        batch_result result;
        program_.run_batch(next, result);
        for (const auto& output : result.outputs) {
            if (output.words > 0) drawn.push_back(output.shape);
        }
    }
    void spend(microcode::cost) override {}
    void mark_draw() override {}
    void forward(const command& next) override { forwarded.push_back(next.code); }
    void send_reply(const std::vector<word>& words) override { reply = words; }

    geometry_config config_;
    planes_config planes_;
    assembler assembler_{config_.get_lane_count(), 0, *this};
    geometry_program program_{config_, planes_, *this};
};

TEST_F(geometry, assembles_all_ten_modes_and_drops_left_over_vertices) {
    std::vector<glm::vec3> points = hexagon;
    points.emplace_back(12, 20, 0);
    const std::size_t expected[] = {7, 3, 7, 6, 2, 5, 5, 2, 4, 5};
    for (word mode = GL_POINTS; mode <= GL_POLYGON; ++mode) {
        drawn.clear();
        draw(mode, points);
        EXPECT_EQ(drawn.size(), expected[mode]) << mode;
    }
}

TEST_F(geometry, flat_primitives_take_the_provoking_colour) {
    put(op::shade_model, GL_FLAT);
    const std::pair<word, std::vector<float>> cases[] = {
        {GL_LINE_LOOP, {1, 2, 3, 4, 5, 0}}, {GL_TRIANGLE_STRIP, {2, 3, 4, 5}},
        {GL_TRIANGLE_FAN, {2, 3, 4, 5}},    {GL_QUADS, {3, 3}},
        {GL_QUAD_STRIP, {3, 3, 5, 5}},      {GL_POLYGON, {0, 0, 0, 0}}};
    for (const auto& [mode, expected] : cases) {
        drawn.clear();
        put(op::begin, mode);
        for (int i = 0; i < 6; ++i) {
            put(op::color, i / 8.0, 0.0, 0.0);
            put(op::vertex, hexagon[i].x, hexagon[i].y);
        }
        put(op::end);
        put(op::flush);
        std::vector<float> provoking;
        for (const primitive& each : drawn) provoking.push_back(each.color[0].at_origin * 8);
        EXPECT_EQ(provoking, expected) << mode;
    }
}

TEST_F(geometry, every_vertex_format_gives_the_same_point) {
    const double wide[] = {12, 34};
    word words[4];
    std::memcpy(words, wide, sizeof words);
    put(op::begin, GL_POINTS);
    put(op::color_packed, 0x80ff0033U);
    put(op::vertex, 24.0, 68.0, 0.0, 2.0);
    put(op::vertex_short, 12, 34);
    put(op::vertex_int, 12, 34, 0);
    write({op::vertex_double, 4, words});
    put(op::end);
    ASSERT_EQ(drawn.size(), 4U);
    for (const primitive& point : drawn) {
        EXPECT_EQ(point.x[0], 12 << subpixel_bits);
        EXPECT_EQ(point.y[0], 34 << subpixel_bits);
        EXPECT_FLOAT_EQ(point.color[0].at_origin, 0.2F);
        EXPECT_FLOAT_EQ(point.color[2].at_origin, 1);
    }
}

TEST_F(geometry, clips_to_the_view_and_to_user_planes) {
    const std::vector<glm::vec3> huge{{-1000, -1000, 0}, {3000, -1000, 0}, {-1000, 3000, 0}};
    draw(GL_TRIANGLES, huge);
    EXPECT_NEAR(area(), 10000, 1);
    drawn.clear();
    put(op::translate, 10.0, 0.0, 0.0);
    put(op::clip_plane, GL_CLIP_PLANE5, -1.0, 0.0, 0.0, 20.0);
    put(op::enable, GL_CLIP_PLANE5);
    put(op::load_identity);
    draw(GL_TRIANGLES, huge);
    EXPECT_NEAR(area(), 3000, 1);
    draw(GL_LINES, {{50, 5, 0}, {60, 5, 0}});
    EXPECT_EQ(counts().primitives_clipped, 2U);
    EXPECT_EQ(counts().outside_view, 1U);
}

TEST_F(geometry, keeps_the_visible_part_of_a_triangle_that_reaches_behind_the_eye) {
    put(op::matrix_mode, GL_PROJECTION);
    put(op::load_identity);
    put(op::frustum, -1.0, 1.0, -1.0, 1.0, 1.0, 1000.0);
    draw(GL_TRIANGLES, {{-1e4, -1, -10}, {1e4, -1, -10}, {0, -1, 10}});
    EXPECT_NEAR(area(), 100 * 45, 2);
}

TEST_F(geometry, clipping_leaves_the_fog_of_the_visible_part_as_it_was) {
    put(op::enable, GL_FOG);
    draw(GL_LINES, {{50, 10, 0.5}, {150, 10, -0.5}});
    ASSERT_EQ(drawn.size(), 1U);
    EXPECT_FLOAT_EQ(drawn[0].eye_distance.at_origin, 0.5);
    EXPECT_NEAR(drawn[0].eye_distance.per_x, 0, 1e-6);
}

TEST_F(geometry, a_triangle_far_larger_than_the_view_fills_it) {
    for (const float far : {1e4F, 1e10F, 1e20F, 1e30F}) {
        drawn.clear();
        draw(GL_TRIANGLES, {{-far, -far, 0}, {far, -far, 0}, {0, far, 0}});
        EXPECT_NEAR(area(), 100 * 100, 1) << far;
    }
}

TEST_F(geometry, a_line_between_far_ends_crosses_the_view_where_it_should) {
    put(op::matrix_mode, GL_PROJECTION);
    put(op::load_identity);
    const auto ends = [&](glm::vec3 from, glm::vec3 to) {
        drawn.clear();
        draw(GL_LINES, {from, to});
        const primitive& line = drawn.at(0);
        return std::vector<double>{line.x[0] / 256.0, line.y[0] / 256.0, line.x[1] / 256.0,
                                   line.y[1] / 256.0};
    };
    for (const float far : {1e4F, 1e10F, 1e20F, 1e30F}) {
        put(op::disable, GL_CLIP_PLANE0);
        EXPECT_EQ(ends({-far, -far / 2, 0}, {far, far / 2, 0}), (std::vector<double>{0, 25, 100, 75})) << far;
        EXPECT_EQ(ends({far, -2 * far, 0}, {-3 * far, 6 * far, 0}), (std::vector<double>{75, 0, 25, 100}))
            << far;
        EXPECT_EQ(ends({0.5, far, 0}, {0.5, -far, 0}), (std::vector<double>{75, 100, 75, 0})) << far;
        put(op::clip_plane, GL_CLIP_PLANE0, -1.0, 0.0, 0.0, 0.5);
        put(op::enable, GL_CLIP_PLANE0);
        EXPECT_EQ(ends({-far, -far, 0}, {far, far, 0}), (std::vector<double>{0, 0, 75, 75})) << far;
    }
}

TEST_F(geometry, culls_by_winding_and_counts_it) {
    put(op::enable, GL_CULL_FACE);
    draw(GL_QUADS, square);
    put(op::front_face, GL_CW);
    draw(GL_QUADS, square);
    EXPECT_EQ(counts().triangles_out, 2U);
    EXPECT_EQ(counts().facing_away, 2U);
    EXPECT_EQ(counts().primitives_culled, 1U);
    EXPECT_EQ(counts().primitives_out, 1U);
}

TEST_F(geometry, outlines_hide_diagonals_and_flagged_edges) {
    put(op::polygon_mode, GL_FRONT_AND_BACK, GL_LINE);
    draw(GL_POLYGON, hexagon);
    ASSERT_EQ(drawn.size(), 6U);
    for (int i = 0; i < 6; ++i) {
        EXPECT_EQ(drawn[i].x[0], hexagon[i].x * (1 << subpixel_bits));
        EXPECT_EQ(drawn[i].restart_stipple, i == 0);
    }
    put(op::edge_flag, false);
    draw(GL_QUADS, square);
    EXPECT_EQ(drawn.size(), 6U);
    draw(GL_QUAD_STRIP, square);
    EXPECT_EQ(drawn.size(), 10U);
}

TEST_F(geometry, offsets_depth_by_slope_and_units) {
    const std::vector<glm::vec3> ramp{{0, 0, 0}, {50, 0, 0.5F}, {0, 50, 0}};
    draw(GL_TRIANGLES, ramp);
    put(op::enable, GL_POLYGON_OFFSET_FILL);
    put(op::polygon_offset, 2.0, 8192.0);
    draw(GL_TRIANGLES, ramp);
    EXPECT_NEAR(drawn[1].depth_offset, 2 * 0.005 + 1.0 / 1024, 1e-6);
}

TEST_F(geometry, lights_by_the_specification) {
    put(op::enable, GL_LIGHTING);
    put(op::enable, GL_LIGHT0);
    put(op::normal, 0.0, 0.6, 0.8);
    EXPECT_NEAR(color_at({50, 50, 0}).r, 0.04 + 0.8 * 0.8, 1e-6);
    put(op::material, GL_FRONT, GL_SPECULAR, 0.5, 0.0, 0.0, 1.0);
    put(op::material, GL_FRONT, GL_SHININESS, 4.0);
    EXPECT_NEAR(color_at({50, 50, 0}).r, 0.68 + 0.5 * std::pow(0.8, 4), 1e-6);

    put(op::normal, 0.0, 0.0, 1.0);
    put(op::light, GL_LIGHT0, GL_POSITION, 50.0, 50.0, 4.0, 1.0);
    put(op::light, GL_LIGHT0, GL_LINEAR_ATTENUATION, 0.2);
    EXPECT_NEAR(color_at({53, 50, 0}).g, 0.04 + 0.8 * 0.8 / 2, 1e-6);
    put(op::light, GL_LIGHT0, GL_SPOT_CUTOFF, 40.0);
    put(op::light, GL_LIGHT0, GL_SPOT_EXPONENT, 2.0);
    EXPECT_NEAR(color_at({53, 50, 0}).g, 0.04 + 0.32 * 0.64, 1e-6);
    EXPECT_NEAR(color_at({54, 50, 0}).g, 0.04, 1e-6);
}

TEST_F(geometry, lights_back_faces_with_their_own_material) {
    put(op::enable, GL_LIGHTING);
    put(op::light_model, GL_LIGHT_MODEL_TWO_SIDE, 1.0);
    put(op::material, GL_BACK, GL_EMISSION, 0.5, 0.0, 0.0, 1.0);
    draw(GL_TRIANGLES, {square[0], square[1], square[2], square[2], square[1], square[0]});
    EXPECT_NEAR(drawn[0].color[0].at_origin, 0.04, 1e-6);
    EXPECT_NEAR(drawn[1].color[0].at_origin, 0.54, 1e-6);
}

TEST_F(geometry, lights_colour_indices) {
    put(op::window, 100, 100, 0, 1);
    put(op::enable, GL_LIGHTING);
    put(op::enable, GL_LIGHT0);
    put(op::material, GL_FRONT, GL_COLOR_INDEXES, 10.0, 50.0, 90.0);
    put(op::material, GL_FRONT, GL_SHININESS, 1.0);
    put(op::normal, 0.0, 0.8, 0.6);
    EXPECT_NEAR(color_at({50, 50, 0}).r, 10 + 0.6 * 0.4 * 40 + 0.6 * 80, 1e-4);
}

TEST_F(geometry, a_material_reaches_only_later_vertices) {
    put(op::enable, GL_LIGHTING);
    put(op::begin, GL_LINES);
    put(op::vertex, 0.5, 10.5);
    put(op::material, GL_FRONT, GL_EMISSION, 0.5, 0.0, 0.0, 1.0);
    put(op::vertex, 50.5, 10.5);
    put(op::end);
    put(op::flush);
    EXPECT_NEAR(drawn.at(0).color[0].at_origin, 0.04, 1e-5);
    EXPECT_NEAR(drawn.at(0).color[0].per_x, 0.01, 1e-6);
}

TEST_F(geometry, a_material_keeps_the_last_colour_that_it_followed) {
    put(op::enable, GL_LIGHTING);
    put(op::color_material, GL_FRONT, GL_EMISSION);
    put(op::enable, GL_COLOR_MATERIAL);
    put(op::color, 0.25, 0.0, 0.0);
    put(op::disable, GL_COLOR_MATERIAL);
    put(op::color, 0.75, 0.0, 0.0);
    EXPECT_NEAR(color_at({50, 50, 0}).r, 0.29, 1e-6);
}

TEST_F(geometry, a_state_change_prepares_all_that_it_affects) {
    std::mt19937 random(2);
    const auto one_of = [&](std::vector<word> values) { return values[random() % values.size()]; };
    const auto unit = [&] { return static_cast<double>(random() % 100) / 100; };
    const auto faces = [&] { return one_of({GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}); };
    const auto color = [&] { return one_of({GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR}); };
    const std::function<void()> changes[] = {
        [&] {
            put(random() % 3 == 0 ? op::disable : op::enable,
                one_of({GL_LIGHTING, GL_LIGHT0, GL_LIGHT1, GL_COLOR_MATERIAL, GL_NORMALIZE, GL_RESCALE_NORMAL,
                        GL_CULL_FACE, GL_FOG, GL_TEXTURE_2D, GL_TEXTURE_GEN_S}));
        },
        [&] { put(op::material, faces(), color(), unit(), unit(), unit(), 1.0); },
        [&] { put(op::color_material, faces(), color()); },
        [&] { put(op::color, unit(), unit(), unit()); },
        [&] { put(op::normal, unit(), unit(), unit()); },
        [&] {
            put(op::light, one_of({GL_LIGHT0, GL_LIGHT1}), one_of({GL_POSITION, GL_DIFFUSE}), unit(), unit(),
                1.0, double(random() % 2));
        },
        [&] { put(op::light_model, GL_LIGHT_MODEL_TWO_SIDE, double(random() % 2)); },
        [&] { put(op::front_face, one_of({GL_CW, GL_CCW})); },
        [&] { put(op::shade_model, one_of({GL_FLAT, GL_SMOOTH})); },
        [&] { put(op::viewport, 0, 0, 50 + random() % 50, 100); },
        [&] { put(op::raster_pos, 5.0, 5.0); },
        [&] { put(op::scale, 1 + unit() / 9, 1.0, 0.5 + unit()); },
        [&] {
            put(static_cast<op>(
                one_of({tag_of(op::push_matrix), tag_of(op::pop_matrix), tag_of(op::load_identity)})));
        }};
    const auto drawn_bytes = [&] {
        drawn.clear();
        draw(GL_QUADS, square);
        return std::string(reinterpret_cast<const char*>(drawn.data()), drawn.size() * sizeof(primitive));
    };
    for (int i = 0; i < 2000; ++i) {
        changes[random() % std::size(changes)]();
        const std::string after_change = drawn_bytes();
        put(op::context, 0);  // prepares everything anew
        ASSERT_EQ(after_change, drawn_bytes()) << i;
    }
    EXPECT_GT(counts().triangles_out, 2000U);
}

TEST_F(geometry, restores_only_the_pushed_attribute_groups) {
    put(op::push_attrib, GL_CURRENT_BIT | GL_ENABLE_BIT);
    put(op::color, 0.5, 0.5, 0.5);
    put(op::enable, GL_LIGHTING);
    put(op::viewport, 0, 0, 50, 50);
    put(op::pop_attrib);
    EXPECT_EQ(color_at({40, 40, 0}), glm::vec4(1));
    EXPECT_EQ(drawn[0].x[0], 20 << subpixel_bits);
}

TEST_F(geometry, the_raster_position_is_transformed_clipped_and_moved) {
    put(op::tex_gen, GL_S, GL_TEXTURE_GEN_MODE, float{GL_OBJECT_LINEAR});
    put(op::enable, GL_TEXTURE_GEN_S);
    put(op::matrix_mode, GL_TEXTURE);
    put(op::scale, 2.0, 1.0, 1.0);
    put(op::color, 0.5, 0.25, 2.0);
    put(op::raster_pos, 75.0, 100.0);
    put(op::bitmap, 0, 0, 0.0, 0.0, 3.0, -4.0, 0);
    put(op::get_raster_pos);
    EXPECT_EQ(reply_floats(), (std::vector<float>{1, 78, 96, 0.5, 1, 125, 0.5, 0.25, 1, 1, 1, 150, 0, 0, 1}));
    EXPECT_EQ(forwarded.end()[-2], op::raster_position);
    put(op::raster_pos, -1.0, 0.0);
    put(op::get_raster_pos);
    EXPECT_EQ(reply_floats()[0], 0);
}

TEST_F(geometry, feedback_reports_in_place_of_drawing) {
    put(op::feedback_buffer, 100, GL_2D);
    put(op::render_mode, GL_FEEDBACK);
    put(op::pass_through, 7.0);
    draw(GL_LINE_STRIP, {{0, 0, 0}, {50, 0, 0}, {50, 150, 0}});
    put(op::clear, GL_COLOR_BUFFER_BIT);
    put(op::render_mode, GL_RENDER);
    EXPECT_EQ(reply[0], 12U);
    EXPECT_EQ(reply_floats(1), (std::vector<float>{GL_PASS_THROUGH_TOKEN, 7, GL_LINE_RESET_TOKEN, 0, 0, 50, 0,
                                                   GL_LINE_TOKEN, 50, 0, 50, 100}));
    EXPECT_TRUE(drawn.empty());
    EXPECT_NE(forwarded.back(), op::clear);

    put(op::feedback_buffer, 3, GL_2D);
    put(op::render_mode, GL_FEEDBACK);
    draw(GL_QUADS, square);
    put(op::render_mode, GL_RENDER);
    EXPECT_EQ(reply, (std::vector<word>{~0U, to_word(float{GL_POLYGON_TOKEN}), to_word(3.0), to_word(10.0)}));
}

TEST_F(geometry, selection_records_names_and_depth_ranges) {
    put(op::select_buffer, 100);
    put(op::render_mode, GL_SELECT);
    put(op::push_name, 1);
    draw(GL_POINTS, {{-5, 5, 0}});
    put(op::load_name, 2);
    put(op::push_name, 3);
    draw(GL_LINES, {{5, 5, 1}, {9, 5, -1}});
    put(op::render_mode, GL_RENDER);
    EXPECT_EQ(reply, (std::vector<word>{1, 2, 0, ~0U, 2, 3}));
}

TEST_F(geometry, any_operands_are_harmless_and_primitives_are_conserved) {
    std::mt19937 random(1);
    const word values[] = {0,
                           1,
                           2,
                           4,
                           5,
                           7,
                           9,
                           ~0U,
                           GL_LIGHT0,
                           GL_LIGHTING,
                           GL_CLIP_PLANE0,
                           GL_FRONT,
                           GL_LINE,
                           GL_S,
                           GL_TEXTURE_GEN_S,
                           GL_TEXTURE_2D,
                           to_word(NAN),
                           to_word(INFINITY),
                           to_word(1e30),
                           to_word(-1.0),
                           to_word(0.5),
                           to_word(20.0),
                           to_word(70.0),
                           to_word(300.0)};
    for (int i = 0; i < 100000; ++i) {
        if (i % 200 == 0) put(op::context, i);
        std::vector<word> operands(random() % 8);
        for (word& operand : operands) operand = values[random() % std::size(values)];
        const op code = i % 20 == 0         ? op::begin
                        : random() % 4 != 0 ? op::vertex
                                            : static_cast<op>(random() % 90);
        write({code, static_cast<word>(operands.size()), operands.data()});
    }
    EXPECT_GT(counts().primitives_out, 1000U);
    EXPECT_GT(counts().primitives_clipped, 1000U);
    EXPECT_EQ(counts().primitives_in, counts().primitives_out + counts().primitives_culled);
}

}  // namespace
}  // namespace rastersim
