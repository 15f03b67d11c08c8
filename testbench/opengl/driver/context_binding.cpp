// A context's lifetime, its windows and its communication with the model.
#include "testbench/opengl/driver/context.h"

namespace rastersim::driver {
namespace {

std::mutex binding_mutex;

__attribute__((destructor)) void send_last_commands() {
    context::release();
}

}  // namespace

context::context(const config& chosen_config, const context* share)
    : planes(chosen_config), shared(share != nullptr ? share->shared : std::make_shared<share_group>()) {
    state_values& values = state.values;
    for (GLenum i = 0; i < 4; ++i) values[GL_RED_BITS + i] = planes.color_bits[i];
    values[GL_DEPTH_BITS] = planes.depth_bits;
    values[GL_STENCIL_BITS] = planes.stencil_bits;
    values[GL_SAMPLE_BUFFERS] = planes.samples > 0;
    values[GL_SAMPLES] = planes.samples;
    values[GL_DOUBLEBUFFER] = planes.double_buffered;
    values[GL_DRAW_BUFFER] = values[GL_READ_BUFFER] = planes.double_buffered ? GL_BACK : GL_FRONT;
}

bool context::make_current(std::shared_ptr<drawable> draw, std::shared_ptr<drawable> read) {
    if (current == this && draw == target_ && read == read_target_) {
        follow_resize();
        return true;
    }
    if (current == this) {
        flush(op::flush);
    } else {
        {
            const std::lock_guard lock(binding_mutex);
            if (std::exchange(is_bound_, true)) return false;
        }
        release();
    }
    current = this;
    target_ = std::move(draw);
    read_target_ = std::move(read);
    if (!id_) {
        id_ = connection::get().allocate_id();
        if (id_ != 0U) state.textures.allocate_default_ids();
        const extent size = target_->size();
        state.values.at(0, GL_VIEWPORT) =
            state.values.at(0, GL_SCISSOR_BOX) = {0, 0, 1.0 * size.width, 1.0 * size.height};
    }
    open_windows(true);
    return true;
}

void context::release() {
    context* last = std::exchange(current, nullptr);
    if (last == nullptr) return;
    if (last->state.is_in_primitive()) last->execute({op::end});
    if (last->target_->front_drawn) last->flush(op::flush);
    last->send_rejected_levels();
    last->leave_framebuffer();
    last->send();
    last->target_ = last->read_target_ = nullptr;
    const std::lock_guard lock(binding_mutex);
    last->is_bound_ = false;
    if (last->is_destroyed_) last->retire();
}

void context::destroy(context* gl) {
    if (gl == nullptr) return;
    const std::lock_guard lock(binding_mutex);
    gl->is_destroyed_ = true;
    if (!gl->is_bound_) gl->retire();
}

void context::retire() {
    command_buffer deletions;
    state.textures.write_deletions(shared.use_count() == 1, deletions);
    for (const auto& [name, storage] : shared->renderbuffers) {
        if (storage && shared.use_count() == 1) deletions.put(op::delete_textures, storage->id);
    }
    if (id_) deletions.put(op::delete_context, *id_);
    if (!deletions.words().empty()) connection::get().send(deletions, spare_context, std::nullopt);
    delete this;
}

void context::copy_from(context& source, GLbitfield groups) {
    source.state.update_color_material();
    command_buffer copy;
    const int mode =
        ((groups & GL_TRANSFORM_BIT) != 0 ? source.state : state).values.get_integer(GL_MATRIX_MODE);
    copy.put(op::matrix_mode, GL_MODELVIEW);
    copy.put(op::push_matrix);
    copy.put(op::load_identity);
    for (word i = 0; (groups & GL_CURRENT_BIT) != 0 && i < current_attributes::count; ++i) {
        copy.write(source.state.attributes.get_setter(static_cast<current_attributes::kind>(i)));
    }
    if ((groups & GL_POLYGON_STIPPLE_BIT) != 0)
        copy.write({op::polygon_stipple, 32, source.state.stipple.data()});
    source.state.values.write_commands(groups, copy);
    copy.put(op::active_texture,
             ((groups & GL_TEXTURE_BIT) != 0 ? source.state : state).values.get_integer(GL_ACTIVE_TEXTURE));
    copy.put(op::matrix_mode, GL_MODELVIEW);
    copy.put(op::pop_matrix);
    copy.put(op::matrix_mode, mode);
    copy.for_each([this](const command& cmd) { execute(cmd); });
}

void context::copy_to_texture(const std::shared_ptr<drawable>& source, GLenum internal_format) {
    if (state.is_in_primitive()) return;
    send();
    const auto previous = std::exchange(read_target_, source);
    open_windows(false);
    const extent size = source->opened_size();
    execute(make_command(op::copy_tex_image_2d,
                         to_words(GL_TEXTURE_2D, 0, internal_format, 0, 0, size.width, size.height, 0)));
    read_target_ = previous;
}

std::vector<word> context::read_color_buffer() {
    std::vector<word> pixels;
    if (state.is_in_primitive()) return pixels;
    send();
    const extent size = target_->opened_size();
    command_buffer commands;
    commands.put(op::read_pixels, 0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE);
    connection::get().send(commands, spare_context, target_->id(), &pixels);
    return pixels;
}

void context::follow_resize() {
    if (state.is_in_primitive() || !target_) return;
    send();
    open_windows(false);
}

/// A `window` command resets some state that OpenGL leaves to the program, so that is sent again.
void context::open_windows(bool is_rebound) {
    bool opened = false;
    for (drawable* window : {read_target_ != target_ ? read_target_.get() : nullptr, target_.get()}) {
        command_buffer opening;
        if (window == nullptr || !window->open(opening)) continue;
        connection::get().send(opening, id_, window->id());
        opened = true;
    }
    if (!opened && !is_rebound) return;
    if (framebuffer_window_ != nullptr) leave_framebuffer();
    for (const op code : {op::viewport, op::scissor, op::draw_buffer, op::read_buffer}) {
        const std::vector<word> operands = state.values.get_operands(code);
        const bool absent = operands == to_words(GL_BACK) && !target_->planes().double_buffered;
        outbox.write(make_command(code, absent ? to_words(GL_FRONT) : operands));
    }
    send_scaled_boxes();
}

/// Replaces the viewport and scissor box that the model has, if the window is scaled.
void context::send_scaled_boxes() {
    if (!target_ || !target_->is_scaled()) return;
    for (const op code : {op::viewport, op::scissor}) {
        const std::vector<word> box = state.values.get_operands(code);
        outbox.write(make_command(
            code, framebuffer_window_ != nullptr ? box : target_->scale_box(make_command(code, box))));
    }
}

/// For the commands that address the pixels of a window.
void context::require_unscaled_window() const {
    if (!read_framebuffer && read_target_->is_scaled())
        throw gl_error::make_unsupported(GL_INVALID_OPERATION,
                                         "the window is scaled to the machine's display");
}

void context::swap(const std::shared_ptr<drawable>& target) {
    context* gl = current;
    if (gl != nullptr && gl->state.is_in_primitive()) {
        gl->function = "SwapBuffers";
        return gl->record_error({GL_INVALID_OPERATION, "called inside begin/end"});
    }
    if (gl != nullptr) gl->send_rejected_levels();
    if (gl != nullptr && gl->framebuffer_window_ != nullptr) gl->leave_framebuffer();
    // One message wakes the simulator once.
    const bool own = gl != nullptr && gl->target_ == target;
    if (gl != nullptr && !own) gl->send();
    if (!target->opened()) return;
    target->swapped = true;
    command_buffer standalone;
    command_buffer& commands = own ? gl->outbox : standalone;
    const std::optional<word> sender = own && !commands.words().empty() ? gl->id_ : std::nullopt;
    if (target->planes().double_buffered || target->drawn) commands.put(op::swap_buffers);
    target->drawn = target->front_drawn = false;
    if (target->visible()) commands.put(op::present);
    std::vector<word> unused_reply;
    std::vector<word>& rgb_image = gl != nullptr ? gl->reply_ : unused_reply;
    connection::get().send(commands, sender, target->id(), target->visible() ? &rgb_image : nullptr);
    if (target->visible() && target->show(rgb_image) && gl != nullptr) gl->follow_resize();
}

void context::set_swap_interval(int retraces) {
    if (state.is_in_primitive()) return;
    target_->swap_interval = retraces;
    outbox.put(op::swap_interval, retraces);
}

void context::flush(op code) {
    if (state.is_in_primitive()) return record_error({GL_INVALID_OPERATION, "called inside begin/end"});
    if (framebuffer_window_ != nullptr) leave_framebuffer();
    const bool visible_change = std::exchange(target_->front_drawn, false);
    if (visible_change && !target_->planes().double_buffered && !target_->swapped) {
        outbox.put(op::swap_buffers);
        target_->drawn = false;
    }
    if (visible_change && target_->visible()) {
        if (target_->show(request_reply({op::present}))) follow_resize();
    } else {
        outbox.put(code);
        send(code == op::finish ? &reply_ : nullptr);
    }
}

void context::send(std::vector<word>* reply) {
    if (target_)
        connection::get().send(
            outbox, id_, (framebuffer_window_ != nullptr ? framebuffer_window_ : target_.get())->id(), reply);
}

void context::execute_in_read_target(const command& cmd, std::vector<word>* reply) {
    require_outside_primitive();
    // A copy may change a texture that is being drawn to.
    cmd.code == op::read_pixels ? send() : leave_framebuffer();
    const word window = load_read_window().id();
    send();
    execute_color_read(cmd);
    connection::get().send(outbox, id_, window, reply);
}

const std::vector<word>& context::request_reply(const command& cmd) {
    reply_.clear();
    if (cmd.code == op::read_pixels) {
        validate_pixel_planes(cmd.u(4), read_framebuffer);
        execute_in_read_target(cmd, &reply_);
    } else {
        if (framebuffer_window_ != nullptr) leave_framebuffer();
        state.execute(cmd);
        send(&reply_);
    }
    return reply_;
}

}  // namespace rastersim::driver
