// The rules of a visual with no alpha.
#include "testbench/opengl/driver/context.h"

namespace rastersim::driver {

/// Without alpha planes the destination alpha is 1. If the program asked for none, the stream says that with
/// constant factors, so that it does not need alpha planes on any machine.
void context::set_blend_factors(const command& cmd) {
    if (planes.color_bits[3] > 0 || is_plane_denied(plane_kind::alpha)) return state.execute(cmd);
    validate_placement(cmd.code, state.is_in_primitive());
    validate_enumerants(cmd);
    state.values.store_operands(make_command(
        op::blend_func_separate, to_words(cmd.u(0), cmd.u(1), cmd.u(2, cmd.u(0)), cmd.u(3, cmd.u(1)))));
    send_blend_factors();
}

void context::send_blend_factors() {
    const std::vector<word> factors = state.values.get_operands(op::blend_func_separate);
    if (framebuffer_window_ != nullptr && draw_framebuffer->get_planes().color_bits[3] > 0)
        return outbox.write(make_command(op::blend_func_separate, factors));
    const auto substitute = [](GLenum factor) -> GLenum {
        if (factor == GL_DST_ALPHA) return GL_ONE;
        return is_one_of(factor, {GL_ONE_MINUS_DST_ALPHA, GL_SRC_ALPHA_SATURATE}) ? GL_ZERO : factor;
    };
    outbox.put(op::blend_func, substitute(factors[0]), substitute(factors[1]));
}

void context::execute_color_read(const command& cmd) {
    const bool omits_alpha =
        cmd.code == op::read_pixels && !is_one_of(cmd.u(4), {GL_RGBA, GL_BGRA, GL_ALPHA, GL_LUMINANCE_ALPHA});
    if (!planes.hides_alpha || read_framebuffer || omits_alpha) return state.execute(cmd);
    const double scale = state.values[GL_ALPHA_SCALE];
    const double bias = state.values[GL_ALPHA_BIAS];
    // An invalid command must leave nothing in the outbox, so it is validated first.
    state.execute(cmd);
    command_buffer executed = std::exchange(outbox, {});
    outbox.put(op::pixel_transfer, GL_ALPHA_SCALE, 0.0);
    outbox.put(op::pixel_transfer, GL_ALPHA_BIAS, scale + bias);
    executed.for_each([this](const command& queued) { outbox.write(queued); });
    outbox.put(op::pixel_transfer, GL_ALPHA_SCALE, scale);
    outbox.put(op::pixel_transfer, GL_ALPHA_BIAS, bias);
}

}  // namespace rastersim::driver
