// Queries. Only those about the raster position go to the model.
#include "models/core/text.h"
#include "models/graphics/image/texel_format.h"
#include "testbench/opengl/driver/api.h"

namespace rastersim::driver::api {
namespace {

void write_values(const state_variable& variable, const four_values& values, query_output out) {
    for (word i = 0; i < variable.size; ++i) out.set(i, values[i], variable.is_color());
}

void query_variable(context& gl, op setter, GLenum subject, GLenum name, query_output out) {
    gl.require_outside_primitive();
    const state_variable& variable = get_variable(setter, subject, name);
    write_values(variable, gl.state.values[variable], out);
}

/// The names under which an array's state is queried; 0 where it has none.
struct array_properties {
    GLenum array;
    GLenum size;
    GLenum type;
    GLenum stride;
    GLenum buffer;
    GLenum pointer;
};
#define RASTERSIM_ARRAY(name, size, type) \
    {name, size, type, name##_STRIDE, name##_BUFFER_BINDING, name##_POINTER}
constexpr array_properties all_array_properties[] = {
    RASTERSIM_ARRAY(GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_SIZE, GL_VERTEX_ARRAY_TYPE),
    RASTERSIM_ARRAY(GL_NORMAL_ARRAY, 0, GL_NORMAL_ARRAY_TYPE),
    RASTERSIM_ARRAY(GL_COLOR_ARRAY, GL_COLOR_ARRAY_SIZE, GL_COLOR_ARRAY_TYPE),
    RASTERSIM_ARRAY(GL_INDEX_ARRAY, 0, GL_INDEX_ARRAY_TYPE),
    RASTERSIM_ARRAY(GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE),
    RASTERSIM_ARRAY(GL_EDGE_FLAG_ARRAY, 0, 0),
    RASTERSIM_ARRAY(GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_SIZE, GL_SECONDARY_COLOR_ARRAY_TYPE),
    RASTERSIM_ARRAY(GL_FOG_COORD_ARRAY, 0, GL_FOG_COORD_ARRAY_TYPE)};
#undef RASTERSIM_ARRAY

GLuint get_buffer_name(const std::shared_ptr<buffer_object>& buffer) {
    return buffer ? buffer->name : 0;
}

std::string list_extensions(int minor_version) {
    std::vector<std::string_view> names;
#define EXTENSION(name, minor) \
    if (minor_version >= (minor)) names.emplace_back(#name);
#include "testbench/opengl/driver/extensions.def"
#undef EXTENSION
    return join(names, " ");
}

std::optional<double> find_framebuffer_state(const context& gl, GLenum name) {
    const framebuffer* const draw = gl.draw_framebuffer.get();
    const framebuffer* const read = gl.read_framebuffer.get();
    if (name == GL_DRAW_FRAMEBUFFER_BINDING) return draw != nullptr ? draw->name : 0;
    if (name == GL_READ_FRAMEBUFFER_BINDING) return read != nullptr ? read->name : 0;
    if (name == GL_RENDERBUFFER_BINDING) return gl.bound_renderbuffer ? gl.bound_renderbuffer->name : 0;
    if (name == GL_READ_BUFFER && read != nullptr) return read->read_buffer;
    if (draw == nullptr) return std::nullopt;
    if (name == GL_DRAW_BUFFER) return draw->draw_buffer;
    if (name == GL_SAMPLE_BUFFERS || name == GL_SAMPLES) return 0;
    if (name == GL_DEPTH_BITS) return draw->get_planes().depth_bits;
    if (name == GL_STENCIL_BITS) return draw->get_planes().stencil_bits;
    if (name >= GL_RED_BITS && name <= GL_ALPHA_BITS)
        return draw->get_planes().color_bits[name - GL_RED_BITS];
    return std::nullopt;
}

std::optional<double> find_scalar(context& gl, GLenum name) {
    if (name == 0) return std::nullopt;
    for (const array_properties& properties : all_array_properties) {
        const vertex_array& array = gl.client.arrays.get_array(properties.array);
        if (name == properties.array) return array.is_enabled;
        if (name == properties.size) return array.size;
        if (name == properties.type) return array.type;
        if (name == properties.stride) return array.stride;
        if (name == properties.buffer) return get_buffer_name(array.source.buffer);
    }
    if (const int* mode = gl.client.find_pixel_storage_mode(name)) return *mode;
    if (const GLenum map = name - GL_PIXEL_MAP_I_TO_I_SIZE; map < gl.state.pixel_maps.size())
        return gl.state.pixel_maps[map].size();
    switch (name) {
        case GL_MODELVIEW_STACK_DEPTH:
        case GL_PROJECTION_STACK_DEPTH:
        case GL_TEXTURE_STACK_DEPTH:
            return gl.state.matrices.get_depth(
                gl.state.get_matrix_stack(GL_MODELVIEW + name - GL_MODELVIEW_STACK_DEPTH));
        case GL_ATTRIB_STACK_DEPTH: return gl.state.get_attribute_depth();
        case GL_CLIENT_ATTRIB_STACK_DEPTH: return gl.client.get_attribute_depth();
        case GL_TEXTURE_BINDING_1D: return gl.state.textures.get_bound(GL_TEXTURE_1D).name;
        case GL_TEXTURE_BINDING_2D: return gl.state.textures.get_bound(GL_TEXTURE_2D).name;
        case GL_TEXTURE_BINDING_3D: return gl.state.textures.get_bound(GL_TEXTURE_3D).name;
        case GL_TEXTURE_BINDING_CUBE_MAP: return gl.state.textures.get_bound(GL_TEXTURE_CUBE_MAP).name;
        case GL_TEXTURE_BINDING_RECTANGLE: return gl.state.textures.get_bound(GL_TEXTURE_RECTANGLE).name;
        case GL_CLIENT_ACTIVE_TEXTURE: return GL_TEXTURE0 + gl.client.arrays.active_layer;
        case GL_ARRAY_BUFFER_BINDING: return get_buffer_name(gl.client.arrays.array_buffer);
        case GL_ELEMENT_ARRAY_BUFFER_BINDING: return get_buffer_name(gl.client.arrays.element_buffer);
        default: return std::nullopt;
    }
}

}  // namespace

void get(context& gl, GLenum name, query_output out) {
    gl.require_outside_primitive();
    if (const auto value = find_framebuffer_state(gl, name)) return out.set(0, *value);
    if (const state_variable* found = find_variable(0, name))
        return write_values(*found, gl.state.values[*found], out);
    if (const std::optional<double> value = find_scalar(gl, name)) return out.set(0, *value);

    const auto attribute = [&](current_attributes::kind kind, int count, bool normalized = false) {
        for (int i = 0; i < count; ++i) out.set(i, gl.state.attributes.get_values(kind)[i], normalized);
    };
    const auto raster = [&](word first, word count, bool normalized = false) {
        const command reply = make_command(op::reply, gl.request_reply({op::get_raster_pos}));
        for (word i = 0; i < count; ++i) out.set(i, reply.f(first + i), normalized);
    };
    switch (name) {
        case GL_CURRENT_COLOR: return attribute(current_attributes::color, 4, true);
        case GL_CURRENT_NORMAL: return attribute(current_attributes::normal, 3, true);
        case GL_CURRENT_TEXTURE_COORDS:
            return attribute(static_cast<current_attributes::kind>(current_attributes::tex_coord +
                                                                   gl.state.values.get_active_layer()),
                             4);
        case GL_CURRENT_SECONDARY_COLOR: return attribute(current_attributes::secondary_color, 4, true);
        case GL_CURRENT_FOG_COORD: return attribute(current_attributes::fog_coord, 1);
        case GL_CURRENT_INDEX: return attribute(current_attributes::index, 1);
        case GL_EDGE_FLAG: return attribute(current_attributes::edge_flag, 1);
        case GL_CURRENT_RASTER_POSITION_VALID: return raster(0, 1);
        case GL_CURRENT_RASTER_POSITION: return raster(1, 4);
        case GL_CURRENT_RASTER_DISTANCE: return raster(5, 1);
        case GL_CURRENT_RASTER_COLOR: return raster(6, 4, true);
        case GL_CURRENT_RASTER_INDEX: return raster(10, 1);
        case GL_CURRENT_RASTER_TEXTURE_COORDS: return raster(11, 4);
        default: break;
    }
    const bool is_transposed = name >= GL_TRANSPOSE_MODELVIEW_MATRIX;
    const GLenum stack = name - (is_transposed ? GL_TRANSPOSE_MODELVIEW_MATRIX : GL_MODELVIEW_MATRIX);
    require_enumerant(stack <= GL_TEXTURE - GL_MODELVIEW, "pname", name);
    const glm::mat4& matrix = gl.state.matrices.get_top(gl.state.get_matrix_stack(GL_MODELVIEW + stack));
    for (int i = 0; i < 16; ++i) out.set(i, is_transposed ? matrix[i % 4][i / 4] : matrix[i / 4][i % 4]);
}

GLenum get_error(context& gl) {
    gl.require_outside_primitive();
    return std::exchange(gl.error, GL_NO_ERROR);
}

const GLubyte* get_string(context& gl, GLenum name) {
    gl.require_outside_primitive();
    // Never destroyed: programs call OpenGL from their exit handlers.
    static const auto& strings = *new std::array<std::string, 4>{
        "rastersim", "rastersim timed pipeline", std::format("1.{} rastersim", get_board()->gl_minor_version),
        list_extensions(get_board()->gl_minor_version)};
    require_enumerant(name - GL_VENDOR < strings.size(), "name", name);
    return reinterpret_cast<const GLubyte*>(strings[name - GL_VENDOR].c_str());
}

bool is_enabled(context& gl, GLenum capability) {
    GLboolean enabled = GL_FALSE;
    if (vertex_arrays::is_array(capability)) {
        get(gl, capability, &enabled);
    } else {
        query_variable(gl, op::enable, 0, capability, &enabled);
    }
    return enabled != GL_FALSE;
}

void get_pointerv(context& gl, GLenum name, void** out) {
    gl.require_outside_primitive();
    if (name == GL_FEEDBACK_BUFFER_POINTER || name == GL_SELECTION_BUFFER_POINTER) {
        *out = name == GL_FEEDBACK_BUFFER_POINTER ? gl.feedback_buffer : gl.selection_buffer;
        return;
    }
    const auto* const found = std::ranges::find(all_array_properties, name, &array_properties::pointer);
    require_enumerant(found != std::end(all_array_properties), "pname", name);
    *out = reinterpret_cast<void*>(gl.client.arrays.get_array(found->array).source.address);
}

void get_light(context& gl, GLenum source, GLenum name, query_output out) {
    query_variable(gl, op::light, source, name, out);
}

void get_material(context& gl, GLenum face, GLenum name, query_output out) {
    gl.state.update_color_material();
    query_variable(gl, op::material, face, name, out);
}

void get_tex_gen(context& gl, GLenum coordinate, GLenum name, query_output out) {
    query_variable(gl, op::tex_gen, coordinate, name, out);
}

void get_tex_env(context& gl, GLenum target, GLenum name, query_output out) {
    query_variable(gl, op::tex_env, target, name, out);
}

void get_clip_plane(context& gl, GLenum plane, query_output out) {
    query_variable(gl, op::clip_plane, plane, 0, out);
}

void get_tex_parameter(context& gl, GLenum target, GLenum name, query_output out) {
    gl.require_outside_primitive();
    const auto& set = gl.state.textures.get_bound(target).parameters;
    const state_variable* found = find_variable(GL_TEXTURE, name);
    require_enumerant(found != nullptr, "pname", name);
    write_values(*found, set.contains(name) ? set.at(name) : found->initial, out);
}

void get_pixel_map(context& gl, GLenum map, query_output out) {
    gl.require_outside_primitive();
    require_enumerant(map - GL_PIXEL_MAP_I_TO_I < gl.state.pixel_maps.size(), "map", map);
    const std::vector<float>& entries = gl.state.pixel_maps[map - GL_PIXEL_MAP_I_TO_I];
    for (std::size_t i = 0; i < entries.size(); ++i) out.set(i, entries[i], map > GL_PIXEL_MAP_S_TO_S);
}

void get_map(context& gl, GLenum target, GLenum name, query_output out) {
    gl.require_outside_primitive();
    require_enumerant(evaluator_map::get_component_count(target) != 0, "target", target);
    const evaluator_map& map = gl.maps.get_map(target);
    const std::size_t axes = evaluator_map::is_surface(target) ? 2 : 1;
    const auto report = [&](const auto& values, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) out.set(i, values[i]);
    };
    switch (name) {
        case GL_COEFF: return report(map.points, map.points.size());
        case GL_ORDER: return report(map.orders, axes);
        case GL_DOMAIN: return report(map.domain, 2 * axes);
        default: throw_enumerant_error("query", name);
    }
}

}  // namespace rastersim::driver::api
