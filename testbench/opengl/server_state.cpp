#include "testbench/opengl/server_state.h"

#include <bit>

#include "models/protocol/gl_limits.h"
#include "testbench/opengl/command_validation.h"
#include "testbench/opengl/gl_error.h"

namespace rastersim::opengl {
namespace {

/// Visits the variables that one glMaterial or glColorMaterial names.
template <class Visit>
void for_each_material(GLenum faces, GLenum name, Visit visit) {
    for (const GLenum face : {GL_FRONT, GL_BACK}) {
        if (faces != face && faces != GL_FRONT_AND_BACK) continue;
        if (name == GL_AMBIENT_AND_DIFFUSE) visit(*find_variable(face, GL_AMBIENT));
        visit(*find_variable(face, name == GL_AMBIENT_AND_DIFFUSE ? GL_DIFFUSE : name));
    }
}

glm::vec4 to_vector(const four_values& values) {
    return {values[0], values[1], values[2], values[3]};
}

four_values to_values(const glm::vec4& vector) {
    return {vector.x, vector.y, vector.z, vector.w};
}

void validate_clear_mask(GLbitfield mask) {
    constexpr GLbitfield buffers =
        GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT;
    require((mask & ~buffers) == 0, GL_INVALID_VALUE, "buffers must be a subset of {:#x}, got {:#x}", buffers,
            mask);
}

}  // namespace

server_state::server_state(texture_namespace& shared_textures, command_sink& out)
    : textures(shared_textures, values, out), out_(out) {
    stipple.fill(~word{0});
    pixel_maps.fill({0});
}

void server_state::execute(const command& cmd) {
    validate_placement(cmd.code, in_primitive_);
    if (texture_operands::describes(cmd.code)) return textures.execute_image_command(cmd);
    // These accept more enumerants than the command table has.
    switch (cmd.code) {
        case op::enable:
        case op::disable: return set_capability(cmd);
        case op::light:
        case op::light_model:
        case op::fog:
        case op::tex_gen:
        case op::tex_env:
        case op::point_parameter:
        case op::pixel_transfer: return set_property(cmd);
        case op::bind_texture: return textures.bind(cmd.u(0), cmd.u(1));
        case op::delete_textures:
            for (word i = 0; i < cmd.size; ++i) textures.remove(cmd.u(i));
            return;
        case op::tex_parameter: return textures.set_parameter(cmd);
        case op::generate_mipmap: return textures.generate_mipmaps(cmd.u(0));
        default: validate_enumerants(cmd); return execute_other(cmd);
    }
}

void server_state::execute_other(const command& cmd) {
    switch (cmd.code) {
        case op::begin:
        case op::end: in_primitive_ = cmd.code == op::begin; break;
        case op::blend_func:
            values.store_operands(
                make_command(op::blend_func_separate, to_words(cmd.u(0), cmd.u(1), cmd.u(0), cmd.u(1))));
            break;
        case op::blend_equation:
            values.store_operands(make_command(op::blend_equation_separate, to_words(cmd.u(0), cmd.u(0))));
            break;
        case op::begin_query:
        case op::end_query:
            require(is_in_query_ == (cmd.code == op::end_query), GL_INVALID_OPERATION, "{} query is active",
                    is_in_query_ ? "another" : "no");
            is_in_query_ = !is_in_query_;
            break;
        case op::clear: validate_clear_mask(cmd.u(0)); break;
        case op::accum:
            if (values[GL_RENDER_MODE] != GL_RENDER) return;
            break;
        case op::material:
            for_each_material(cmd.u(0), cmd.u(1), [&](const state_variable& variable) {
                values[variable] = variable.read_values(cmd, 2);
            });
            break;
        case op::color_material: update_color_material(); break;
        case op::clip_plane:
            values.at(cmd.u(0), 0) =
                to_values(glm::vec4(cmd.f(1), cmd.f(2), cmd.f(3), cmd.f(4)) * matrices.inverse_modelview());
            break;
        case op::polygon_mode:
            if (cmd.u(0) != GL_BACK) values.at(0, GL_POLYGON_MODE)[0] = cmd.u(1);
            if (cmd.u(0) != GL_FRONT) values.at(0, GL_POLYGON_MODE)[1] = cmd.u(1);
            break;
        case op::polygon_stipple: std::copy_n(cmd.words, stipple.size(), stipple.begin()); break;
        case op::pixel_map: set_pixel_map(cmd); break;
        case op::point_size:
        case op::line_width:
            values.store_operands(cmd);
            return out_.put(cmd.code, std::min(limits::point_and_line_size, cmd.f(0)));
        case op::push_attrib: return push_attributes(cmd.u(0));
        case op::pop_attrib: return pop_attributes();
        case op::select_buffer:
        case op::feedback_buffer: set_result_buffer(cmd); break;
        case op::render_mode: set_render_mode(cmd.u(0)); break;
        case op::init_names:
        case op::push_name:
        case op::pop_name:
        case op::load_name: return update_name_stack(cmd);
        default:
            if (cmd.code >= op::load_identity && cmd.code <= op::ortho) apply_matrix_command(cmd);
    }
    values.store_operands(cmd);
    out_.write(cmd);
}

void server_state::set_capability(const command& cmd) {
    // A capability of a later version is off already, so this error is not `is_unsupported`.
    require(cmd.code == op::enable || find_variable(0, cmd.u(0)) != nullptr, GL_INVALID_ENUM,
            "unsupported cap {}", named{cmd.u(0)});
    const state_variable& capability = get_variable(op::enable, 0, cmd.u(0));
    if (capability.name == GL_COLOR_MATERIAL) update_color_material();
    values[capability][0] = cmd.code == op::enable ? 1 : 0;
    if (capability.is_in_model) out_.write(cmd);
}

void server_state::set_property(const command& cmd) {
    const auto [subject, name, first_value] = *property_operands::from_command(cmd);
    const state_variable& variable = get_variable(cmd.code, subject, name);
    four_values result = variable.read_values(cmd, first_value);
    if (name == GL_POSITION || name == GL_SPOT_DIRECTION)
        result = to_values(matrices.modelview() * to_vector(result));
    if (name == GL_EYE_PLANE) result = to_values(to_vector(result) * matrices.inverse_modelview());
    values[variable] = result;
    if (variable.is_in_model) out_.write(cmd);
}

void server_state::set_pixel_map(const command& cmd) {
    const word entry_count = cmd.size - 1;
    require(cmd.u(0) > GL_PIXEL_MAP_I_TO_A || std::has_single_bit(entry_count), GL_INVALID_VALUE,
            "the size of map {} must be a power of two, got {}", named{cmd.u(0)}, entry_count);
    std::vector<float>& entries = pixel_maps[cmd.u(0) - GL_PIXEL_MAP_I_TO_I];
    entries.clear();
    for (word i = 1; i < cmd.size; ++i) entries.push_back(cmd.f(i));
}

void server_state::apply_matrix_command(const command& cmd) {
    constexpr std::array stack_names{"modelview matrix", "projection matrix", "texture matrix"};
    const word mode = get_matrix_stack(values.get_integer(GL_MATRIX_MODE));
    const char* const stack = stack_names[std::min<word>(mode, GL_TEXTURE) - GL_MODELVIEW];
    const std::size_t pushed = matrices.get_depth(mode) - 1;
    if (cmd.code == op::push_matrix) require_stack_capacity(stack, pushed, limits::matrix_stack - 1);
    if (cmd.code == op::pop_matrix) require_stack_entry(stack, pushed);
    if (cmd.code == op::frustum || cmd.code == op::ortho) {
        if (const auto message = find_projection_error(cmd)) throw gl_error(GL_INVALID_VALUE, *message);
    }
    matrices.apply(cmd, mode);
}

void server_state::update_color_material() {
    if (!values.is_enabled(GL_COLOR_MATERIAL)) return;
    for_each_material(values.get_integer(GL_COLOR_MATERIAL_FACE),
                      values.get_integer(GL_COLOR_MATERIAL_PARAMETER), [&](const state_variable& variable) {
                          values[variable] = attributes.get_values(current_attributes::color);
                      });
}

void server_state::set_result_buffer(const command& cmd) {
    const bool is_selection = cmd.code == op::select_buffer;
    const GLenum mode = is_selection ? GL_SELECT : GL_FEEDBACK;
    require(values[GL_RENDER_MODE] != mode, GL_INVALID_OPERATION, "called in render mode {}", named{mode});
    require_at_least("size", cmd.i(0), 0);
    values[is_selection ? GL_SELECTION_BUFFER_SIZE : GL_FEEDBACK_BUFFER_SIZE] = cmd.i(0);
    if (!is_selection) values[GL_FEEDBACK_BUFFER_TYPE] = cmd.u(1);
    (is_selection ? has_selection_buffer_ : has_feedback_buffer_) = true;
}

void server_state::set_render_mode(GLenum mode) {
    require(mode == GL_RENDER || (mode == GL_SELECT ? has_selection_buffer_ : has_feedback_buffer_),
            GL_INVALID_OPERATION, "mode {} needs a buffer, and none is set", named{mode});
    values[GL_RENDER_MODE] = mode;
    values[GL_NAME_STACK_DEPTH] = 0;
}

void server_state::update_name_stack(const command& cmd) {
    if (values[GL_RENDER_MODE] != GL_SELECT) return;
    const int depth = values.get_integer(GL_NAME_STACK_DEPTH);
    if (cmd.code == op::push_name) require_stack_capacity("name", depth, limits::name_stack);
    if (cmd.code == op::pop_name) require_stack_entry("name", depth);
    if (cmd.code == op::load_name)
        require(depth > 0, GL_INVALID_OPERATION, "cannot load name {}: the name stack is empty", cmd.u(0));
    values[GL_NAME_STACK_DEPTH] =
        cmd.code == op::init_names ? 0 : depth + (cmd.code == op::push_name) - (cmd.code == op::pop_name);
    out_.write(cmd);
}

void server_state::push_attributes(GLbitfield groups) {
    constexpr GLbitfield known_groups = 0xfffff;
    require_stack_capacity("attribute", attribute_stack_.size(), limits::attribute_stack);
    update_color_material();
    attribute_stack_.push_back(
        {groups, values, attributes, stipple,
         (groups & GL_TEXTURE_BIT) != 0 ? textures.save() : texture_bindings::snapshot()});
    out_.put(op::push_attrib, groups & known_groups);
}

void server_state::pop_attributes() {
    require_stack_entry("attribute", attribute_stack_.size());
    update_color_material();
    out_.put(op::pop_attrib);
    const saved_attributes& saved = attribute_stack_.back();
    values.restore(saved.values, saved.groups);
    if ((saved.groups & GL_CURRENT_BIT) != 0) attributes = saved.attributes;
    if ((saved.groups & GL_POLYGON_STIPPLE_BIT) != 0) stipple = saved.stipple;
    if ((saved.groups & GL_TEXTURE_BIT) != 0) textures.restore(saved.textures);
    attribute_stack_.pop_back();
}

}  // namespace rastersim::opengl
