// Directs a context's commands to the windows of its framebuffer objects.
#include "testbench/opengl/command_validation.h"
#include "testbench/opengl/driver/context.h"

namespace rastersim::driver {
namespace {

void require_complete(const framebuffer& bound) {
    const GLenum status = bound.get_status();
    require(status == GL_FRAMEBUFFER_COMPLETE, GL_INVALID_FRAMEBUFFER_OPERATION,
            "framebuffer {} has the status {}", bound.name, named{status});
}

}  // namespace

void context::load_draw_window() {
    if (!draw_framebuffer || framebuffer_window_ != nullptr || state.is_in_primitive()) return;
    require_complete(*draw_framebuffer);
    send();
    framebuffer_window_ = &draw_framebuffer->load();
    draw_framebuffer->mark_drawn();
    has_drawn_in_framebuffer_ = true;
    send_write_masks();
}

drawable& context::load_read_window() {
    require_unscaled_window();
    if (!read_framebuffer) return *read_target_;
    require_complete(*read_framebuffer);
    if (read_framebuffer != draw_framebuffer) leave_framebuffer();
    send();
    return read_framebuffer->load();
}

void context::leave_framebuffer() {
    send();
    if (std::exchange(framebuffer_window_, nullptr) == nullptr) return;
    draw_framebuffer->store_textures();
    send_write_masks();
}

/// A window has all the machine's colour planes, so those that a framebuffer object lacks are masked.
void context::send_write_masks() {
    std::vector<word> mask = state.values.get_operands(op::color_mask);
    GLenum buffer = state.values.get_integer(GL_DRAW_BUFFER);
    if (framebuffer_window_ != nullptr) {
        if (draw_framebuffer->get_planes().color_bits[3] == 0) mask[3] = GL_FALSE;
        buffer = draw_framebuffer->draw_buffer == GL_NONE ? GL_NONE : GL_FRONT;
    }
    outbox.write(make_command(op::color_mask, mask));
    outbox.put(op::draw_buffer, buffer);
    if (planes.hides_alpha) send_blend_factors();
    send_scaled_boxes();
}

void context::set_color_buffer(const command& cmd) {
    const GLenum buffer = cmd.u(0);
    framebuffer* const bound = (cmd.code == op::draw_buffer ? draw_framebuffer : read_framebuffer).get();
    const bool is_attachment = buffer >= GL_COLOR_ATTACHMENT0 && buffer <= GL_COLOR_ATTACHMENT15;
    if (bound == nullptr) {
        require(!is_attachment, GL_INVALID_OPERATION, "buffer {} needs a framebuffer object", named{buffer});
        validate_color_buffer(buffer);
        return state.execute(cmd);
    }
    require_outside_primitive();
    if (!is_attachment && buffer != GL_NONE) validate_enumerants(cmd);
    require(buffer == GL_NONE || buffer == GL_COLOR_ATTACHMENT0, GL_INVALID_OPERATION,
            "framebuffer {} has no buffer {}", bound->name, named{buffer});
    leave_framebuffer();
    (cmd.code == op::draw_buffer ? bound->draw_buffer : bound->read_buffer) = buffer;
}

void context::copy_pixels(const command& cmd) {
    require_outside_primitive();
    validate_pixel_planes(cmd.u(4), read_framebuffer);
    validate_pixel_planes(cmd.u(4), draw_framebuffer);
    require_unscaled_window();
    std::vector<word> operands(cmd.words, cmd.words + cmd.size);
    if (read_framebuffer != draw_framebuffer || (!read_framebuffer && read_target_ != target_))
        operands.push_back(load_read_window().id());
    load_draw_window();
    if (planes.hides_alpha) send();
    execute_color_read(make_command(op::copy_pixels, operands));
    mark_drawn();
}

/// The source goes through a texture, from which the destination is drawn.
void context::blit(const std::array<int, 8>& corners, GLenum source_planes, GLenum filter) {
    const drawable& source = load_read_window();
    const word source_id = source.id();
    const std::array limits{source.opened_size().width, source.opened_size().height};
    std::array<int, 2> low{};
    std::array<int, 2> high{};
    std::array<double, 4> destination{};
    for (int axis = 0; axis < 2; ++axis) {
        const double from = corners[axis];
        const double to = corners[2 + axis];
        low[axis] = static_cast<int>(std::max(std::min(from, to), 0.0));
        high[axis] = static_cast<int>(
            std::min<double>({std::max(from, to), 1.0 * limits[axis], 1.0 * low[axis] + max_texture_texels}));
        if (low[axis] >= high[axis]) return;
        const double scale = (1.0 * corners[6 + axis] - corners[4 + axis]) / (to - from);
        destination[axis] = corners[4 + axis] + (low[axis] - from) * scale;
        destination[2 + axis] = corners[4 + axis] + (high[axis] - from) * scale;
    }
    send();
    const word texture = connection::get().allocate_id();
    const GLenum format = source_planes == GL_COLOR   ? GL_RGBA8
                          : source_planes == GL_DEPTH ? GL_DEPTH_COMPONENT24
                                                      : GL_DEPTH24_STENCIL8;
    command_buffer commands;
    commands.put(op::push_attrib, GL_PIXEL_MODE_BIT);
    commands.put(op::read_buffer, state.values.get_integer(GL_READ_BUFFER));
    commands.put(op::bind_texture, GL_TEXTURE_2D, texture);
    commands.put(op::copy_tex_image_2d, GL_TEXTURE_2D, 0, format, low[0], low[1], high[0] - low[0],
                 high[1] - low[1], 0);
    commands.put(op::pop_attrib);
    send_in_spare_context(commands, source_id);

    load_draw_window();
    send();
    commands.clear();
    commands.put(op::push_attrib, GL_COLOR_BUFFER_BIT);
    if (!draw_framebuffer) commands.put(op::draw_buffer, state.values.get_integer(GL_DRAW_BUFFER));
    if (draw_framebuffer)
        commands.put(op::color_mask, true, true, true, draw_framebuffer->get_planes().color_bits[3] > 0);
    if (state.values.is_enabled(GL_SCISSOR_TEST)) commands.put(op::enable, GL_SCISSOR_TEST);
    commands.write(make_command(op::scissor, state.values.get_operands(op::scissor)));
    commands.put(op::bind_texture, GL_TEXTURE_2D, texture);
    commands.put(op::draw_texture, GL_TEXTURE_2D, 0, 0, source_planes, filter, destination[0], destination[1],
                 destination[2], destination[3]);
    commands.put(op::delete_textures, texture);
    commands.put(op::pop_attrib);
    send_in_spare_context(commands,
                          (framebuffer_window_ != nullptr ? framebuffer_window_ : target_.get())->id());
    mark_drawn();
}

}  // namespace rastersim::driver
