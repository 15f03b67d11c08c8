#include "models/small/tiny3d/vertex_unit.h"

namespace rastersim {

vertex_unit::vertex_unit(const tiny3d_config& config)
    : math_(config.sine_fraction_bits, config.coordinate_fraction_bits,
            config.perspective ? config.eye_distance_pixels.get() : 0),
      divide_cycles_(config.perspective ? 16 : 0) {}

void vertex_unit::clock(bool vblank, const cube_angles& angles) {
    const auto issue = [&](int axis) { now_.angle = now_.angles_read[axis] = angles[axis]; };
    state next = static_cast<state>(static_cast<int>(now_.step) + 1);
    switch (now_.step) {
        case state::idle:
            if (!vblank) return;
            now_.index = 0;
            break;
        case state::fetch: now_.vertex = math_.home(now_.index); break;
        case state::rotate_y: issue(1); break;
        case state::wait_y: math_.rotate(now_.vertex, 1, now_.angle); break;
        case state::rotate_x: issue(0); break;
        case state::wait_x: math_.rotate(now_.vertex, 0, now_.angle); break;
        case state::rotate_z: issue(2); break;
        case state::wait_z:
            math_.rotate(now_.vertex, 2, now_.angle);
            now_.divide_cycles = divide_cycles_;
            if (divide_cycles_ == 0) next = state::store;
            break;
        case state::divide:
            if (--now_.divide_cycles > 0) return;
            break;
        case state::store:
            now_.dots[now_.index] = math_.project(now_.vertex);
            if (now_.index + 1 == vertex_math::vertices) break;
            ++now_.index;
            next = state::fetch;
            break;
        case state::done: next = vblank ? state::done : state::idle; break;
    }
    now_.step = next;
}

}  // namespace rastersim
