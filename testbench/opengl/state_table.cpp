// OpenGL's state tables. Matrices, current attributes, texture bindings and client state are kept
// elsewhere.
#include <format>
#include "models/graphics/image/image_operands.h"
#include "models/protocol/gl_limits.h"
#include "testbench/opengl/evaluator.h"
#include "testbench/opengl/state_variables.h"

namespace rastersim::opengl {
namespace {

constexpr auto integer = state_variable::value_type::integer;
constexpr auto bits = state_variable::value_type::bits;
constexpr auto boolean = state_variable::value_type::boolean;
constexpr auto real = state_variable::value_type::real;
constexpr auto color = state_variable::value_type::color;
constexpr auto clamped_color = state_variable::value_type::clamped_color;

/// Rows take the attribute group, the subject and `is_per_layer` that were set last.
class table_builder {
public:
    template <class Code>
    state_variable& add(GLenum name, state_variable::value_type type, std::initializer_list<double> initial,
                        Code setter, int operand = state_variable::by_name) {
        state_variable& row = rows.emplace_back();
        row.subject = subject;
        row.name = name;
        row.type = type;
        row.size = initial.size();
        std::copy(initial.begin(), initial.end(), row.initial.begin());
        row.groups = group;
        row.is_per_layer = is_per_layer;
        row.setter = to_op(setter);
        row.operand = operand;
        return row;
    }
    void add_capabilities(std::initializer_list<GLenum> names) {
        for (const GLenum name : names) {
            state_variable& row =
                add(name, boolean, {name == GL_DITHER || name == GL_MULTISAMPLE ? 1.0 : 0.0}, op::enable);
            row.groups |= GL_ENABLE_BIT;
            row.is_in_model = group != GL_EVAL_BIT;
        }
    }

    void add_choice(GLenum name, GLenum initial, op setter, std::string_view notation) {
        add(name, integer, {1.0 * initial}, setter).choices.emplace(notation);
    }
    /// For what no command sets.
    state_variable& add_read_only(GLenum name, std::initializer_list<double> initial,
                                  state_variable::value_type type = integer) {
        return add(name, type, initial, op::end_of_stream);
    }

    std::vector<state_variable> rows;
    GLbitfield group = 0;
    GLenum subject = 0;
    bool is_per_layer = false;
};

void set_range(state_variable& row, double minimum, double maximum) {
    row.minimum = minimum;
    row.maximum = maximum;
}

void add_geometry(table_builder& table) {
    table.group = GL_TEXTURE_BIT;
    table.add(GL_ACTIVE_TEXTURE, integer, {GL_TEXTURE0}, op::active_texture, 0);

    table.group = GL_VIEWPORT_BIT;
    table.add(GL_VIEWPORT, integer, {0, 0, 0, 0}, op::viewport, 0);
    table.add(GL_DEPTH_RANGE, clamped_color, {0, 1}, op::depth_range, 0);

    table.group = GL_TRANSFORM_BIT;
    table.add_capabilities({GL_NORMALIZE, GL_RESCALE_NORMAL});
    for (GLenum plane = GL_CLIP_PLANE0; plane < GL_CLIP_PLANE0 + limits::clip_planes; ++plane) {
        table.add_capabilities({plane});
        table.add(0, real, {0, 0, 0, 0}, op::clip_plane).subject = plane;
    }

    table.group = GL_EVAL_BIT;
    table.add_capabilities({GL_AUTO_NORMAL});
    for (GLenum map = 0; map < evaluator_map::kinds; ++map) {
        table.add_capabilities({GL_MAP1_COLOR_4 + map, GL_MAP2_COLOR_4 + map});
    }
    table.add(GL_MAP1_GRID_SEGMENTS, integer, {1}, library_op::map_grid1, 0);
    table.add(GL_MAP1_GRID_DOMAIN, real, {0, 1}, library_op::map_grid1, 1);
    table.add(GL_MAP2_GRID_SEGMENTS, integer, {1, 1}, library_op::map_grid2, 0);
    table.add(GL_MAP2_GRID_DOMAIN, real, {0, 1, 0, 1}, library_op::map_grid2, 2);

    table.group = GL_LIST_BIT;
    table.add(GL_LIST_BASE, bits, {0}, library_op::list_base, 0);
}

void add_lighting(table_builder& table) {
    table.group = GL_LIGHTING_BIT;
    table.add(GL_SHADE_MODEL, integer, {GL_SMOOTH}, op::shade_model, 0);
    table.add(GL_COLOR_MATERIAL_FACE, integer, {GL_FRONT_AND_BACK}, op::color_material, 0);
    table.add(GL_COLOR_MATERIAL_PARAMETER, integer, {GL_AMBIENT_AND_DIFFUSE}, op::color_material, 1);
    table.add_capabilities({GL_LIGHTING, GL_COLOR_MATERIAL});
    table.add(GL_LIGHT_MODEL_AMBIENT, color, {0.2F, 0.2F, 0.2F, 1}, op::light_model);
    table.add(GL_LIGHT_MODEL_LOCAL_VIEWER, boolean, {0}, op::light_model);
    table.add(GL_LIGHT_MODEL_TWO_SIDE, boolean, {0}, op::light_model);
    table.add_choice(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SINGLE_COLOR, op::light_model,
                     "control:<single_color|separate_specular_color>");
    for (const GLenum face : {GL_FRONT, GL_BACK}) {
        table.subject = face;
        table.add(GL_AMBIENT, color, {0.2F, 0.2F, 0.2F, 1}, op::material);
        table.add(GL_DIFFUSE, color, {0.8F, 0.8F, 0.8F, 1}, op::material);
        table.add(GL_SPECULAR, color, {0, 0, 0, 1}, op::material);
        table.add(GL_EMISSION, color, {0, 0, 0, 1}, op::material);
        set_range(table.add(GL_SHININESS, real, {0}, op::material), 0, 128);
        table.add(GL_COLOR_INDEXES, real, {0, 1, 1}, op::material);
    }
    for (GLenum light = GL_LIGHT0; light < GL_LIGHT0 + limits::lights; ++light) {
        const double lit = light == GL_LIGHT0 ? 1 : 0;
        table.subject = light;
        table.add(GL_AMBIENT, color, {0, 0, 0, 1}, op::light);
        table.add(GL_DIFFUSE, color, {lit, lit, lit, 1}, op::light);
        table.add(GL_SPECULAR, color, {lit, lit, lit, 1}, op::light);
        table.add(GL_POSITION, real, {0, 0, 1, 0}, op::light);
        table.add(GL_SPOT_DIRECTION, real, {0, 0, -1}, op::light);
        set_range(table.add(GL_SPOT_EXPONENT, real, {0}, op::light), 0, 128);
        set_range(table.add(GL_SPOT_CUTOFF, real, {180}, op::light), 0, 90);
        table.add(GL_CONSTANT_ATTENUATION, real, {1}, op::light).minimum = 0;
        table.add(GL_LINEAR_ATTENUATION, real, {0}, op::light).minimum = 0;
        table.add(GL_QUADRATIC_ATTENUATION, real, {0}, op::light).minimum = 0;
        table.subject = 0;
        table.add_capabilities({light});
    }

    table.group = GL_FOG_BIT;
    table.add_capabilities({GL_FOG, GL_COLOR_SUM});
    table.add_choice(GL_FOG_COORD_SRC, GL_FRAGMENT_DEPTH, op::fog, "source:<fragment_depth|fog_coord>");
    table.add_choice(GL_FOG_MODE, GL_EXP, op::fog, "mode:<linear|exp|exp2>");
    table.add(GL_FOG_DENSITY, real, {1}, op::fog).minimum = 0;
    table.add(GL_FOG_START, real, {0}, op::fog);
    table.add(GL_FOG_END, real, {1}, op::fog);
    table.add(GL_FOG_INDEX, real, {0}, op::fog);
    table.add(GL_FOG_COLOR, clamped_color, {0, 0, 0, 0}, op::fog);
}

void add_rasterization(table_builder& table) {
    constexpr double min_positive = std::numeric_limits<float>::denorm_min();
    table.group = GL_POINT_BIT;
    table.add_capabilities({GL_POINT_SMOOTH, GL_POINT_SPRITE});
    table.add(GL_POINT_SIZE_MIN, real, {0}, op::point_parameter).minimum = 0;
    table.add(GL_POINT_SIZE_MAX, real, {limits::point_and_line_size}, op::point_parameter).minimum = 0;
    table.add(GL_POINT_FADE_THRESHOLD_SIZE, real, {1}, op::point_parameter).minimum = 0;
    table.add(GL_POINT_DISTANCE_ATTENUATION, real, {1, 0, 0}, op::point_parameter);
    state_variable& replacement = table.add(GL_COORD_REPLACE, boolean, {0}, op::tex_env);
    replacement.subject = GL_POINT_SPRITE;
    replacement.is_per_layer = true;
    table.add(GL_POINT_SIZE, real, {1}, op::point_size, 0).minimum = min_positive;

    table.group = GL_LINE_BIT;
    table.add_capabilities({GL_LINE_SMOOTH, GL_LINE_STIPPLE});
    table.add(GL_LINE_WIDTH, real, {1}, op::line_width, 0).minimum = min_positive;
    table.add(GL_LINE_STIPPLE_REPEAT, integer, {1}, op::line_stipple, 0);
    table.add(GL_LINE_STIPPLE_PATTERN, bits, {0xffff}, op::line_stipple, 1);

    table.group = GL_POLYGON_BIT;
    table.add_capabilities({GL_CULL_FACE, GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE, GL_POLYGON_OFFSET_POINT,
                            GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_FILL});
    table.add(GL_CULL_FACE_MODE, integer, {GL_BACK}, op::cull_face, 0);
    table.add(GL_FRONT_FACE, integer, {GL_CCW}, op::front_face, 0);
    table.add(GL_POLYGON_MODE, integer, {GL_FILL, GL_FILL}, op::polygon_mode);
    table.add(GL_POLYGON_OFFSET_FACTOR, real, {0}, op::polygon_offset, 0);
    table.add(GL_POLYGON_OFFSET_UNITS, real, {0}, op::polygon_offset, 1);

    table.group = GL_MULTISAMPLE_BIT;
    table.add_capabilities(
        {GL_MULTISAMPLE, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE});
    table.add(GL_SAMPLE_COVERAGE_VALUE, clamped_color, {1}, op::sample_coverage, 0);
    table.add(GL_SAMPLE_COVERAGE_INVERT, boolean, {0}, op::sample_coverage, 1);

    table.group = GL_HINT_BIT;
    for (const GLenum hint : {GL_TEXTURE_COMPRESSION_HINT, GL_GENERATE_MIPMAP_HINT})
        table.add(hint, integer, {GL_DONT_CARE}, library_op::hint);
    for (GLenum hint = GL_PERSPECTIVE_CORRECTION_HINT; hint <= GL_FOG_HINT; ++hint) {
        table.add(hint, integer, {GL_DONT_CARE}, library_op::hint);
    }
}

void add_combiner(table_builder& table) {
    const std::string functions = "function:<replace|modulate|add|add_signed|interpolate|subtract";
    table.add_choice(GL_COMBINE_RGB, GL_MODULATE, op::tex_env, functions + "|dot3_rgb|dot3_rgba>");
    table.add_choice(GL_COMBINE_ALPHA, GL_MODULATE, op::tex_env, functions + ">");
    for (const GLenum scale : {GL_RGB_SCALE, GL_ALPHA_SCALE}) table.add(scale, real, {1}, op::tex_env);
    for (GLenum i = 0; const GLenum source : {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}) {
        for (const GLenum first : {GL_SRC0_RGB, GL_SRC0_ALPHA}) {
            table.add_choice(first + i, source, op::tex_env,
                             "source:<texture|constant|primary_color|previous|texture0|texture1|texture2|"
                             "texture3|texture4|texture5|texture6|texture7>");
        }
        table.add_choice(GL_OPERAND0_RGB + i, i < 2 ? GL_SRC_COLOR : GL_SRC_ALPHA, op::tex_env,
                         "operand:<src_color|one_minus_src_color|src_alpha|one_minus_src_alpha>");
        table.add_choice(GL_OPERAND0_ALPHA + i++, GL_SRC_ALPHA, op::tex_env,
                         "operand:<src_alpha|one_minus_src_alpha>");
    }
}

void add_texturing(table_builder& table) {
    table.group = GL_TEXTURE_BIT;
    table.add_capabilities({GL_SHARED_TEXTURE_PALETTE_EXT});
    table.is_per_layer = true;
    table.add_capabilities({GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP,
                            GL_TEXTURE_RECTANGLE, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T, GL_TEXTURE_GEN_R,
                            GL_TEXTURE_GEN_Q});
    for (const GLenum axis : {GL_S, GL_T, GL_R, GL_Q}) {
        table.subject = axis;
        table.add_choice(GL_TEXTURE_GEN_MODE, GL_EYE_LINEAR, op::tex_gen,
                         std::format("mode:<object_linear|eye_linear{}{}>", axis <= GL_T ? "|sphere_map" : "",
                                     axis <= GL_R ? "|normal_map|reflection_map" : ""));
        for (const GLenum plane : {GL_OBJECT_PLANE, GL_EYE_PLANE}) {
            table.add(plane, real, {axis == GL_S ? 1.0 : 0.0, axis == GL_T ? 1.0 : 0.0, 0, 0}, op::tex_gen);
        }
    }
    table.subject = GL_TEXTURE_ENV;
    table.add_choice(GL_TEXTURE_ENV_MODE, GL_MODULATE, op::tex_env,
                     "mode:<modulate|decal|blend|replace|add|combine>");
    table.add(GL_TEXTURE_ENV_COLOR, clamped_color, {0, 0, 0, 0}, op::tex_env);
    add_combiner(table);
    table.subject = GL_TEXTURE_FILTER_CONTROL;
    table.add(GL_TEXTURE_LOD_BIAS, real, {0}, op::tex_env);

    // Each texture object has its own values of these.
    table.group = 0;
    table.subject = GL_TEXTURE;
    table.is_per_layer = false;
    table.add_choice(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR, op::tex_parameter,
                     "filter:<nearest|linear|nearest_mipmap_nearest|linear_mipmap_nearest|"
                     "nearest_mipmap_linear|linear_mipmap_linear>");
    table.add_choice(GL_TEXTURE_MAG_FILTER, GL_LINEAR, op::tex_parameter, "filter:<nearest|linear>");
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        table.add_choice(wrap, GL_REPEAT, op::tex_parameter,
                         "wrap:<repeat|clamp|clamp_to_edge|clamp_to_border|mirrored_repeat>");
    table.add(GL_TEXTURE_BORDER_COLOR, clamped_color, {0, 0, 0, 0}, op::tex_parameter);
    table.add(GL_TEXTURE_PRIORITY, clamped_color, {1}, op::tex_parameter);
    table.add(GL_TEXTURE_LOD_BIAS, real, {0}, op::tex_parameter);
    table.add(GL_TEXTURE_MIN_LOD, real, {-1000}, op::tex_parameter);
    table.add(GL_TEXTURE_MAX_LOD, real, {1000}, op::tex_parameter);
    table.add(GL_TEXTURE_BASE_LEVEL, integer, {0}, op::tex_parameter).minimum = 0;
    table.add(GL_TEXTURE_MAX_LEVEL, integer, {1000}, op::tex_parameter).minimum = 0;
    table.add(GL_TEXTURE_MAX_ANISOTROPY, real, {1}, op::tex_parameter).minimum = 1;
    table.add(GL_GENERATE_MIPMAP, boolean, {0}, op::tex_parameter);
    table.add_choice(GL_DEPTH_TEXTURE_MODE, GL_LUMINANCE, op::tex_parameter,
                     "mode:<luminance|intensity|alpha>");
    table.add_choice(GL_TEXTURE_COMPARE_MODE, GL_NONE, op::tex_parameter, "mode:<none|compare_r_to_texture>");
    table.add_choice(GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL, op::tex_parameter,
                     "function:<never|less|equal|lequal|greater|notequal|gequal|always>");
    table.add_read_only(GL_TEXTURE_RESIDENT, {GL_TRUE});
    table.subject = 0;
}

void add_fragment_operations(table_builder& table) {
    table.group = GL_SCISSOR_BIT;
    table.add_capabilities({GL_SCISSOR_TEST});
    table.add(GL_SCISSOR_BOX, integer, {0, 0, 0, 0}, op::scissor, 0);

    table.group = GL_STENCIL_BUFFER_BIT;
    table.add_capabilities({GL_STENCIL_TEST});
    table.add(GL_STENCIL_FUNC, integer, {GL_ALWAYS}, op::stencil_func, 0);
    table.add(GL_STENCIL_REF, integer, {0}, op::stencil_func, 1);
    table.add(GL_STENCIL_VALUE_MASK, bits, {-1}, op::stencil_func, 2);
    table.add(GL_STENCIL_FAIL, integer, {GL_KEEP}, op::stencil_op, 0);
    table.add(GL_STENCIL_PASS_DEPTH_FAIL, integer, {GL_KEEP}, op::stencil_op, 1);
    table.add(GL_STENCIL_PASS_DEPTH_PASS, integer, {GL_KEEP}, op::stencil_op, 2);
    table.add(GL_STENCIL_WRITEMASK, bits, {-1}, op::stencil_mask, 0);
    table.add(GL_STENCIL_CLEAR_VALUE, integer, {0}, op::clear_stencil, 0);

    table.group = GL_DEPTH_BUFFER_BIT;
    table.add_capabilities({GL_DEPTH_TEST});
    table.add(GL_DEPTH_FUNC, integer, {GL_LESS}, op::depth_func, 0);
    table.add(GL_DEPTH_WRITEMASK, boolean, {1}, op::depth_mask, 0);
    table.add(GL_DEPTH_CLEAR_VALUE, clamped_color, {1}, op::clear_depth, 0);

    table.group = GL_COLOR_BUFFER_BIT;
    table.add_capabilities({GL_ALPHA_TEST, GL_BLEND, GL_DITHER, GL_INDEX_LOGIC_OP, GL_COLOR_LOGIC_OP});
    table.add(GL_ALPHA_TEST_FUNC, integer, {GL_ALWAYS}, op::alpha_func, 0);
    table.add(GL_ALPHA_TEST_REF, clamped_color, {0}, op::alpha_func, 1);
    for (const GLenum name : {GL_BLEND_SRC, GL_BLEND_SRC_RGB})
        table.add(name, integer, {GL_ONE}, op::blend_func_separate, 0);
    for (const GLenum name : {GL_BLEND_DST, GL_BLEND_DST_RGB})
        table.add(name, integer, {GL_ZERO}, op::blend_func_separate, 1);
    table.add(GL_BLEND_SRC_ALPHA, integer, {GL_ONE}, op::blend_func_separate, 2);
    table.add(GL_BLEND_DST_ALPHA, integer, {GL_ZERO}, op::blend_func_separate, 3);
    table.add(GL_BLEND_COLOR, clamped_color, {0, 0, 0, 0}, op::blend_color, 0);
    table.add(GL_BLEND_EQUATION, integer, {GL_FUNC_ADD}, op::blend_equation_separate, 0);
    table.add(GL_BLEND_EQUATION_ALPHA, integer, {GL_FUNC_ADD}, op::blend_equation_separate, 1);
    table.add(GL_LOGIC_OP_MODE, integer, {GL_COPY}, op::logic_op, 0);
    table.add(GL_DRAW_BUFFER, integer, {GL_FRONT}, op::draw_buffer, 0);
    table.add(GL_INDEX_WRITEMASK, bits, {-1}, op::index_mask, 0);
    table.add(GL_COLOR_WRITEMASK, boolean, {1, 1, 1, 1}, op::color_mask, 0);
    table.add(GL_COLOR_CLEAR_VALUE, clamped_color, {0, 0, 0, 0}, op::clear_color, 0);
    table.add(GL_INDEX_CLEAR_VALUE, real, {0}, op::clear_index, 0);

    table.group = GL_ACCUM_BUFFER_BIT;
    table.add(GL_ACCUM_CLEAR_VALUE, color, {0, 0, 0, 0}, op::clear_accum, 0);
}

void add_pixels(table_builder& table) {
    table.group = GL_PIXEL_MODE_BIT;
    table.add(GL_READ_BUFFER, integer, {GL_FRONT}, op::read_buffer, 0);
    table.add(GL_ZOOM_X, real, {1}, op::pixel_zoom, 0);
    table.add(GL_ZOOM_Y, real, {1}, op::pixel_zoom, 1);
    for (const GLenum name : {GL_MAP_COLOR, GL_MAP_STENCIL})
        table.add(name, boolean, {0}, op::pixel_transfer);
    for (const GLenum name : {GL_INDEX_SHIFT, GL_INDEX_OFFSET})
        table.add(name, integer, {0}, op::pixel_transfer);
    for (const GLenum scale : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_DEPTH_SCALE}) {
        table.add(scale, real, {1}, op::pixel_transfer);
        table.add(scale + (GL_RED_BIAS - GL_RED_SCALE), real, {0}, op::pixel_transfer);
    }
}

/// The context sets those that depend on its planes, or that count something.
void add_limits(table_builder& table) {
    table.group = 0;
    table.add(GL_MATRIX_MODE, integer, {GL_MODELVIEW}, op::matrix_mode, 0).groups = GL_TRANSFORM_BIT;
    table.add_read_only(GL_RENDER_MODE, {GL_RENDER});
    table.add_read_only(GL_FEEDBACK_BUFFER_TYPE, {GL_2D});
    table.add_read_only(GL_RGBA_MODE, {GL_TRUE});
    for (const GLenum name : {GL_LIST_INDEX, GL_LIST_MODE, GL_NAME_STACK_DEPTH, GL_SELECTION_BUFFER_SIZE,
                              GL_FEEDBACK_BUFFER_SIZE, GL_INDEX_MODE, GL_INDEX_BITS, GL_STEREO,
                              GL_AUX_BUFFERS, GL_DOUBLEBUFFER, GL_RED_BITS, GL_GREEN_BITS, GL_BLUE_BITS,
                              GL_ALPHA_BITS, GL_DEPTH_BITS, GL_STENCIL_BITS, GL_SAMPLE_BUFFERS, GL_SAMPLES}) {
        table.add_read_only(name, {0});
    }
    for (GLenum name = GL_ACCUM_RED_BITS; name <= GL_ACCUM_ALPHA_BITS; ++name)
        table.add_read_only(name, {limits::accum_bits});
    for (const GLenum name :
         {GL_MAX_MODELVIEW_STACK_DEPTH, GL_MAX_PROJECTION_STACK_DEPTH, GL_MAX_TEXTURE_STACK_DEPTH}) {
        table.add_read_only(name, {limits::matrix_stack});
    }
    table.add_read_only(GL_MAX_ATTRIB_STACK_DEPTH, {limits::attribute_stack});
    table.add_read_only(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH, {limits::attribute_stack});
    table.add_read_only(GL_MAX_NAME_STACK_DEPTH, {limits::name_stack});
    table.add_read_only(GL_MAX_LIST_NESTING, {limits::list_nesting});
    table.add_read_only(GL_MAX_EVAL_ORDER, {evaluator_map::max_order});
    table.add_read_only(GL_MAX_LIGHTS, {limits::lights});
    table.add_read_only(GL_MAX_CLIP_PLANES, {limits::clip_planes});
    for (const GLenum name :
         {GL_MAX_TEXTURE_SIZE, GL_MAX_CUBE_MAP_TEXTURE_SIZE, GL_MAX_RECTANGLE_TEXTURE_SIZE})
        table.add_read_only(name, {max_texture_texels});
    table.add_read_only(GL_MAX_RENDERBUFFER_SIZE, {max_texture_texels});
    table.add_read_only(GL_MAX_COLOR_ATTACHMENTS, {1});
    table.add_read_only(GL_MAX_3D_TEXTURE_SIZE, {max_3d_texture_texels});
    // Tools such as apitrace ask for the second name whatever the version.
    for (const GLenum name : {GL_MAX_TEXTURE_UNITS, GL_MAX_TEXTURE_COORDS})
        table.add_read_only(name, {limits::texture_layers});
    table.add_read_only(GL_MAX_TEXTURE_MAX_ANISOTROPY, {limits::anisotropy}, real);
    for (const GLenum name : {GL_MAX_ELEMENTS_VERTICES, GL_MAX_ELEMENTS_INDICES})
        table.add_read_only(name, {1 << 16});
    table.add_read_only(GL_NUM_COMPRESSED_TEXTURE_FORMATS, {3});
    // The list leaves out DXT1 with alpha, as its extension asks.
    table.add_read_only(GL_COMPRESSED_TEXTURE_FORMATS,
                        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
                         GL_COMPRESSED_RGBA_S3TC_DXT5_EXT});
    for (const GLenum range : {GL_ALIASED_POINT_SIZE_RANGE, GL_ALIASED_LINE_WIDTH_RANGE})
        table.add_read_only(range, {1, limits::point_and_line_size}, real);
    table.add_read_only(GL_MAX_TEXTURE_LOD_BIAS, {max_texture_levels}, real);
    table.add_read_only(GL_MAX_PIXEL_MAP_TABLE, {max_pixel_map_entries});
    table.add_read_only(GL_MAX_VIEWPORT_DIMS, {limits::viewport, limits::viewport});
    table.add_read_only(GL_SUBPIXEL_BITS, {8});
    for (const GLenum range : {GL_POINT_SIZE_RANGE, GL_LINE_WIDTH_RANGE}) {
        table.add_read_only(range, {1, limits::point_and_line_size}, real);
        table.add_read_only(range + (GL_POINT_SIZE_GRANULARITY - GL_POINT_SIZE_RANGE), {0.125}, real);
    }
}

}  // namespace

std::vector<state_variable> make_state_table() {
    table_builder table;
    for (const auto add : {add_geometry, add_lighting, add_rasterization, add_texturing,
                           add_fragment_operations, add_pixels, add_limits}) {
        add(table);
    }
    return std::move(table.rows);
}

}  // namespace rastersim::opengl
