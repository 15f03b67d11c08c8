// The OpenGL rules that text traces share with the driver. tests/driver compares the error codes with Mesa's.
#include "testbench/opengl/command_validation.h"
#include "testbench/opengl/gl_error.h"
#include "tests/workloads/support.h"

namespace rastersim {
namespace {

using validation = in_scratch_directory;

TEST_F(validation, an_error_names_the_command_the_parameter_and_the_value) {
    const std::pair<const char*, const char*> cases[] = {
        {"point_size -1", "point_size: size must be greater than 0, got -1"},
        {"line_width 0", "line_width: width must be greater than 0, got 0"},
        {"vertex 0 0", "vertex: called outside begin/end"},
        {"begin lines\nflush", "flush: called inside begin/end"},
        {"end", "end: called without a matching begin"},
        {"light light1 spot_cutoff 91",
         "light: GL_SPOT_CUTOFF (0x1206) must be from 0 to 90, or 180, got 91"},
        {"material back shininess 129", "material: GL_SHININESS (0x1601) must be from 0 to 128, got 129"},
        {"fog fog_density -0.5", "fog: GL_FOG_DENSITY (0x0B62) must be at least 0, got -0.5"},
        {"light light0 position 1 2 3", "light: GL_POSITION (0x1203) must have 4 values, got 3"},
        {"load_matrix 1 0 0 1", "load_matrix: columns must have 16 values, got 4"},
        {"frustum -1 1 -1 1 0 9", "frustum: near must be greater than 0, got 0"},
        {"ortho 0 1 2 2 0 1", "ortho: bottom and top must differ, got 2 for both"},
        {"push_matrix\nmatrix_mode texture\npop_matrix",
         "pop_matrix: texture matrix stack underflow: 0 entries are pushed"},
        {"push_matrix\ncontext 1\npop_matrix",
         "pop_matrix: modelview matrix stack underflow: 0 entries are pushed"},
        {"repeat 32\npush_matrix\nend_repeat",
         "push_matrix: modelview matrix stack overflow: the limit is 31 pushes"},
        {"clear 0x4001", "clear: buffers must be a subset of 0x4700, got 0x4001"},
        {"render_mode select", "render_mode: mode GL_SELECT (0x1C02) needs a buffer, and none is set"},
        {"select_buffer 8\nrender_mode select\nload_name 3",
         "load_name: cannot load name 3: the name stack is empty"},
        {"pixel_map pixel_map_i_to_r 3 0 0 0",
         "pixel_map: the size of map GL_PIXEL_MAP_I_TO_R (0x0C72) must be a power of two, got 3"},
        {"bind_texture texture_1d 4\nbind_texture texture_2d 4",
         "bind_texture: target must be GL_TEXTURE_1D (0x0DE0) for texture 4, got GL_TEXTURE_2D (0x0DE1)"},
        {"tex_sub_image_1d texture_1d 2 0 1 alpha byte 0",
         "tex_sub_image_1d: level 2 of texture 0 is undefined"},
        {"tex_image_1d texture_1d 0 rgb 3 0 rgb byte\ntex_sub_image_1d texture_1d 0 3 1 alpha byte 0",
         "tex_sub_image_1d: the x range must lie within 0 to 3 at level 0, got 3 to 4"},
        {"tex_image_2d texture_2d 13 rgb 1 1 0 rgb byte", "tex_image_2d: level must be from 0 to 12, got 13"},
        {"tex_image_2d texture_2d 1 rgb 4096 1 0 rgb byte",
         "tex_image_2d: width and height must be at most 2048 at level 1, got 4096x1"},
        {"draw_pixels 1 1 rgb bitmap 0",
         "draw_pixels: type GL_BITMAP (0x1A00) is incompatible with format GL_RGB (0x1907)"},
        {"read_pixels 0 0 1048576 1 rgb float",
         "read_pixels: width and height must be at most 16384 pixels, got 1048576x1"},
        {"pen_pattern 2 2 0 0 1 1 1", "pen_pattern: pixels must have width x height = 2x2 entries, got 3"},
        {"fill_polygon winding 1 2 3", "fill_polygon: xy must have 2 values for each point, got 3 values"},
        {"window 0 8", "window: width and height must be at least 1, got 0x8"},
        {"window 8 8 id=4096", "window: id must be from 0 to 4095, got 4096"},
        {"vertex_pointer 1 float 0 1", "vertex_pointer: size must be from 2 to 4, got 1"},
        {"vertex_pointer 2 float 8 1 2", "vertex_pointer: stride must be 0 in a trace, got 8"},
        {"enable_client_state vertex_array\nvertex_pointer 2 float 0 1 1\ndraw_arrays points 0 2",
         "draw_arrays: index must be less than the 1 elements of GL_VERTEX_ARRAY (0x8074), got 1"},
        {"map2 map2_index 0 1 1 1 0 1 1 31 0", "map2: v_order must be from 1 to 30, got 31"},
        {"map1 map1_index 0 1 1 2 0", "map1: points must have 2 values for these orders and strides, got 1"},
        {"diagnostic true \"a\\n\"", "diagnostic text: an escape must have the form `\\xHH`, got `\\n`"}};
    for (const auto& [lines, expected] : cases) {
        save("t.cmds", std::string("rastersim-trace 1\nwindow 64 48\n") + lines);
        EXPECT_THAT(get_error("t.cmds"), testing::EndsWith(std::string(": ") + expected));
    }
}

TEST_F(validation, a_trace_can_use_textures_of_any_size_up_to_the_limit) {
    save("t.cmds",
         "rastersim-trace 1\nwindow 64 48\ntex_image_2d texture_2d 0 rgb 100 100 0 rgb byte\n"
         "tex_image_2d texture_2d 0 rgb 4098 4098 1 rgb byte");
    EXPECT_EQ(get_error("t.cmds"), "no error");
}

TEST_F(validation, a_binary_command_must_hold_all_its_pixels) {
    const word operands[] = {2, 1, GL_RGB, GL_UNSIGNED_BYTE, 0, 0};
    EXPECT_NO_THROW(opengl::validate_structure({op::draw_pixels, 6, operands}));
    EXPECT_THAT([&] { opengl::validate_structure({op::draw_pixels, 5, operands}); },
                testing::ThrowsMessage<opengl::gl_error>(testing::HasSubstr("must have 6 bytes")));
}

}  // namespace
}  // namespace rastersim
