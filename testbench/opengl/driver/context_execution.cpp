// Executes commands: display lists, evaluators, and the rules that depend on the drawable.
#include "models/protocol/vertex_run.h"
#include "testbench/opengl/driver/context.h"

namespace rastersim::driver {
namespace {

constexpr std::size_t words_per_send = 16 * 1024;

}  // namespace

void context::write(const command& cmd) {
    if (new_list) compile(cmd, *new_list);
    if (is_executing) execute(cmd);
}

void context::compile(const command& cmd, command_buffer& list) {
    if (cmd.code != to_op(library_op::sequence))
        return new_list_buffers.compile(cmd, [&](const command& stored) { list.write(stored); });
    command_buffer sequence;
    command_buffer::for_each({cmd.words, cmd.size}, [&](const command& inner) { compile(inner, sequence); });
    list.write(make_command(library_op::sequence, sequence.words()));
}

void context::record_error(const gl_error& failure, bool is_listable) {
    const command raise{to_op(library_op::raise_error), 1, &failure.code};
    is_listable ? write(raise) : execute(raise);
    send_diagnostic(diagnose_error(function, failure));
}

void context::execute(const command& cmd) {
    if (belongs_to_vertex(cmd.code)) {
        if (state.attributes.apply(cmd) || state.is_in_primitive()) outbox.write(cmd);
        return;
    }
    try {
        cmd.code >= op::first_internal ? execute_library_command(cmd) : execute_model_command(cmd);
    } catch (gl_error& failure) {
        if (const command_spec* spec = find_command(cmd.code); spec != nullptr && list_depth_ > 0)
            failure.add_context(spec->name);
        record_error(failure);
    }
    // Another thread's commands must not come between a begin and its end.
    if (!state.is_in_primitive() && outbox.words().size() > words_per_send) send();
}

void context::execute_library_command(const command& cmd) {
    const auto code = static_cast<library_op>(cmd.code);
    if (code >= library_op::sequence) require_outside_primitive();
    switch (code) {
        case library_op::raise_error:
            if (error == GL_NO_ERROR) error = cmd.u(0);
            return;
        case library_op::call_list: return execute_list(cmd.u(0));
        case library_op::call_lists: {
            const GLuint base = state.values.get_integer(GL_LIST_BASE);
            for (word i = 0; i < cmd.size; ++i) execute_list(base + cmd.u(i));
            return;
        }
        case library_op::sequence: {
            const current_attributes saved = state.attributes;
            command_buffer::for_each({cmd.words, cmd.size}, [this](const command& inner) { execute(inner); });
            return state.attributes.revert(saved, outbox);
        }
        case library_op::hint: {
            // Any hint may be ignored, so a target of a later version is not `is_unsupported`.
            const state_variable* hint = find_variable(0, cmd.u(0));
            require(hint != nullptr && hint->setter == cmd.code, GL_INVALID_ENUM, "unsupported target {}",
                    named{cmd.u(0)});
            require_enumerant(is_one_of(cmd.u(1), {GL_DONT_CARE, GL_FASTEST, GL_NICEST}), "mode", cmd.u(1));
            state.values[*hint][0] = cmd.u(1);
            return;
        }
        case library_op::prioritize_texture: return state.textures.set_priority(cmd.u(0), cmd.f(1));
        case library_op::start_query: return start_query(cmd.u(0));
        case library_op::stop_query: return stop_query();
        case library_op::list_base:
        case library_op::map_grid1:
        case library_op::map_grid2: is_evaluator_current_ = false; return state.values.store_operands(cmd);
        case library_op::define_map: {
            evaluator_map& map = maps.get_map(cmd.u(0));
            map = {{cmd.i(1), cmd.i(2)}, {cmd.f(3), cmd.f(4), cmd.f(5), cmd.f(6)}, {}};
            for (word i = 7; i < cmd.size; ++i) map.points.push_back(cmd.f(i));
            return;
        }
        default: return evaluate(cmd);
    }
}

void context::evaluate(const command& cmd) {
    if (!std::exchange(is_evaluator_current_, true)) {
        state_values& values = state.values;
        maps.auto_normal = values.is_enabled(GL_AUTO_NORMAL);
        for (GLenum kind = 0; kind < evaluator_map::kinds; ++kind) {
            for (const GLenum target : {GL_MAP1_COLOR_4 + kind, GL_MAP2_COLOR_4 + kind})
                maps.enable(target, values.is_enabled(target));
        }
        const four_values& segments = values.at(0, GL_MAP2_GRID_SEGMENTS);
        maps.grids[0] = {{values[GL_MAP1_GRID_SEGMENTS], 1}, values.at(0, GL_MAP1_GRID_DOMAIN)};
        maps.grids[1] = {{segments[0], segments[1]}, values.at(0, GL_MAP2_GRID_DOMAIN)};
    }
    using enum library_op;
    const auto code = static_cast<library_op>(cmd.code);
    const bool is_surface = code == eval_coord2 || code == eval_point2 || code == eval_mesh2;
    if (code >= eval_mesh1) {
        require_enumerant(is_one_of(cmd.u(0), {GL_POINT, GL_LINE}) || (is_surface && cmd.u(0) == GL_FILL),
                          "mode", cmd.u(0));
        load_draw_window();
        maps.send_mesh(is_surface, cmd.u(0), cmd.i(1), cmd.i(2), cmd.i(3), cmd.i(4));
        maps.charge_host();
        mark_drawn();
    } else if (state.is_in_primitive() && code >= eval_point1) {
        maps.send_grid_point(is_surface, cmd.i(0), cmd.i(1));
    } else if (state.is_in_primitive()) {
        maps.send_vertex(is_surface, cmd.f(0), cmd.f(1));
    }
}

void context::execute_model_command(const command& cmd) {
    if (framebuffer_window_ != nullptr && !state.is_in_primitive() &&
        (texture_operands::describes(cmd.code) || cmd.code == op::generate_mipmap))
        leave_framebuffer();
    switch (cmd.code) {
        case op::vertex_buffer: return state.is_in_primitive() ? outbox.write(cmd) : void();
        case op::end: state.execute(cmd); return maps.charge_host();
        case op::copy_pixels: return copy_pixels(cmd);
        case op::draw_pixels: validate_pixel_planes(cmd.u(2), draw_framebuffer); [[fallthrough]];
        case op::begin:
        case op::clear:
        case op::bitmap:
        case op::accum:
            load_draw_window();
            state.execute(cmd);
            return mark_drawn();
        case op::tex_image_1d:
        case op::tex_image_2d:
        case op::tex_image_3d:
        case op::compressed_tex_image_2d:
        case op::copy_tex_image_1d:
        case op::copy_tex_image_2d: return define_texture_level(cmd);
        case op::copy_tex_sub_image_1d:
        case op::copy_tex_sub_image_2d:
        case op::copy_tex_sub_image_3d: return execute_in_read_target(cmd);
        case op::blend_func:
        case op::blend_func_separate: return set_blend_factors(cmd);
        case op::enable:
        case op::disable: is_evaluator_current_ = false; break;
        case op::pop_attrib: is_evaluator_current_ = false; [[fallthrough]];
        case op::color_mask:
            state.execute(cmd);
            if (has_drawn_in_framebuffer_) send_write_masks();
            return;
        case op::viewport: follow_resize(); [[fallthrough]];
        case op::scissor: state.execute(cmd); return send_scaled_boxes();
        case op::draw_buffer:
        case op::read_buffer: return set_color_buffer(cmd);
        default: break;
    }
    state.execute(cmd);
}

void context::execute_list(GLuint name) {
    const share_group::display_list list = shared->find_list(name);
    if (!list || list_depth_ == limits::list_nesting) return;
    ++list_depth_;
    list->for_each([this](const command& cmd) { execute(cmd); });
    --list_depth_;
}

void context::define_texture_level(const command& cmd) {
    const bool is_copy = texture_operands(cmd).is_copy;
    const GLenum target = get_binding_target(cmd.u(0));
    const bool is_bindable = find_target_index(target).has_value();
    const auto get_key = [&] { return std::pair(state.textures.get_bound(target).name, cmd.u(1)); };
    try {
        is_copy ? execute_in_read_target(cmd) : state.execute(cmd);
        if (is_bindable) rejected_levels_.erase(get_key());
    } catch (gl_error& failure) {
        // A proxy only asks whether a texture would be accepted.
        if (find_proxied_target(target) != 0) failure.is_unsupported = false;
        if (!failure.is_unsupported || !is_bindable) throw;
        if (error == GL_NO_ERROR) error = failure.code;
        rejected_levels_[get_key()] = {"dropped_texture", std::format("{}: {}", function, failure.what())};
    }
}

void context::forget_rejected_levels(GLuint texture) {
    std::erase_if(rejected_levels_,
                  [&](const auto& entry) { return texture != 0 && entry.first.first == texture; });
}

void context::send_rejected_levels() {
    for (const auto& [key, reported] : rejected_levels_) send_diagnostic(reported);
    rejected_levels_.clear();
}

void context::mark_drawn() {
    if (state.values[GL_RENDER_MODE] != GL_RENDER) return;
    send_rejected_levels();

    if (draw_framebuffer) return;
    target_->drawn = true;
    if (!target_->planes().double_buffered ||
        !is_one_of(state.values.get_integer(GL_DRAW_BUFFER), {GL_BACK, GL_BACK_LEFT, GL_NONE})) {
        target_->front_drawn = true;
    }
}

void context::validate_color_buffer(GLenum buffer) const {
    const bool is_double_buffered = (target_ ? target_->planes() : planes).double_buffered;
    require(!is_one_of(buffer, {GL_RIGHT, GL_FRONT_RIGHT, GL_BACK_RIGHT}), GL_INVALID_OPERATION,
            "buffer {} does not exist: the visual is not stereo", named{buffer});
    require(is_double_buffered || !is_one_of(buffer, {GL_BACK, GL_BACK_LEFT}), GL_INVALID_OPERATION,
            "buffer {} does not exist: the visual is single-buffered", named{buffer});
}

void context::validate_pixel_planes(GLenum format, const std::shared_ptr<framebuffer>& bound) const {
    const config present = get_planes(bound);
    const bool lacks_depth =
        is_one_of(format, {GL_DEPTH, GL_DEPTH_COMPONENT, GL_DEPTH_STENCIL}) && present.depth_bits == 0;
    const bool lacks_stencil =
        is_one_of(format, {GL_STENCIL, GL_STENCIL_INDEX, GL_DEPTH_STENCIL}) && present.stencil_bits == 0;
    if (!lacks_depth && !lacks_stencil) return;
    gl_error failure(GL_INVALID_OPERATION, std::format("format {} needs {} planes, and the visual has 0",
                                                       named{format}, lacks_depth ? "depth" : "stencil"));
    failure.is_unsupported = is_plane_denied(lacks_depth ? plane_kind::depth : plane_kind::stencil);
    throw failure;
}

}  // namespace rastersim::driver
