#include "models/small/tiny3d/tiny3d_chip.h"

#include <cmath>

namespace rastersim {
namespace {

constexpr byte hsync_pin = 0x80;
constexpr byte vsync_pin = 0x08;
constexpr byte back_dot_pins = 0x62;  // green 3, blue 1
// Both pulses start one count before standard VGA's.
constexpr word hsync_start = 655;
constexpr word hsync_end = 751;
constexpr word vsync_start = 489;
constexpr word vsync_end = 491;

}  // namespace

tiny3d_chip::tiny3d_chip(const sc_core::sc_module_name& name, const tiny3d_config& config)
    : clocked_block(name, "tiny3d", config.clock_mhz, frame_cut::by_stream),
      sample_cycles_(config.sample_cycles),
      vertices_(config) {
    for (const char* value : {"sin", "cos"})
        engine_signals_.emplace_back(this, value, 2 + config.sine_fraction_bits);
    for (const char* value : {"vertex_x", "vertex_y", "vertex_z"})
        engine_signals_.emplace_back(this, value, 8 + config.coordinate_fraction_bits);
    for (int i = 0; i < vertex_math::vertices; ++i) {
        for (const char* axis : {"sx", "sy"}) dot_signals_.emplace_back(this, axis + std::to_string(i), 10);
    }
}

void tiny3d_chip::run() {
    constexpr word blanking_start = visible_rows * line_cycles;
    rst_n_.set(0, 1);
    show_registers(0);
    cube_angles at_blanking{};
    do {
        for (word cycle = 0; cycle < blanking_start;) cycle += run_cycles(blanking_start - cycle);
        at_blanking = angles_;
        for (word cycle = blanking_start; cycle < frame_cycles;) cycle += run_cycles(frame_cycles - cycle);
    } while (!on_frame || on_frame(at_blanking));
}

void tiny3d_chip::take_inputs() {
    while (const tlm::tlm_generic_payload* access = inputs.poll()) {
        const tlm::tlm_response_status status = host_port::check_write(*access, 2);
        for (word i = 0; status == tlm::TLM_OK_RESPONSE && i < access->get_data_length(); ++i) {
            const byte value = access->get_data_ptr()[i];
            if (access->get_address() + i == 0) {
                buttons_ = value;
            } else {
                in_reset_ = value == 0;
            }
        }
        ui_in_.set(now(), buttons_);
        rst_n_.set(now(), in_reset_ ? 0 : 1);
        inputs.complete(status);
    }
}

/// Runs a stretch of a line in which only the first edge changes more than the counters.
word tiny3d_chip::run_cycles(word maximum) {
    synchronize_if_due();
    take_inputs();
    held_ = held_ && in_reset_;
    word cycles = std::min({maximum, line_cycles - column_, sample_cycles_ - prescaler_});
    cycles = static_cast<word>(std::min<ps>(cycles, divide_up(inputs.quiet_until() - now(), period())));
    const bool starts_pass = vertices_.now().step == vertex_unit::state::idle && row_ >= visible_rows;
    if (!vertices_.rests() || starts_pass || in_reset_ != held_) cycles = 1;

    draw(cycles);
    const bool shown = watched();
    if (shown) show_pins(cycles);
    vga.send(now() + cycles * period(), held_ ? frame_cycles : row_ * line_cycles + column_, &line_[column_],
             cycles);

    if (in_reset_) {
        reset_cycles_ += cycles;
        column_ = row_ = prescaler_ = 0;
        angles_ = {};
        vertices_.reset();
        held_ = true;
    } else {
        clock_registers();
        prescaler_ = (prescaler_ + cycles) & (sample_cycles_ - 1);
        column_ = (column_ + cycles) % line_cycles;
        if (column_ == 0) row_ = (row_ + 1) % (frame_cycles / line_cycles);
    }
    if (shown) show_registers(now() + period());
    work(cycles * period());
    return cycles;
}

void tiny3d_chip::draw(word cycles) {
    const byte vsync = row_ >= vsync_start && row_ < vsync_end ? 0 : vsync_pin;
    line_.fill(hsync_pin | vsync);
    std::fill(&line_[hsync_start], &line_[hsync_end], vsync);
    // The comparators see only bits 8 to 1. White has every pin of the other colour, and so wins.
    constexpr word compared = 0x1FE;
    for (int i = 0; row_ < visible_rows && i < vertex_math::vertices; ++i) {
        const dot_position dot = vertices_.now().dots[i];
        if (((dot.y ^ row_) & compared) != 0) continue;
        for (word x = dot.x & compared; x < visible_columns; x += 512) {
            for (word pixel : {x, x + 1}) line_[pixel] |= i < 4 ? back_dot_pins : color_pins;
        }
    }
    if (held_) std::fill_n(line_.begin(), cycles, line_[0]);
}

void tiny3d_chip::clock_registers() {
    const vertex_unit::registers& unit = vertices_.now();
    const bool stores = unit.step == vertex_unit::state::store;
    const int index = unit.index;
    if (!vertices_.rests()) vertex_time_ += period();
    vertices_.clock(row_ >= visible_rows, angles_);
    if (stores) {
        ++vertices_done_;
        vertex_error_ +=
            std::llround(1000 * vertices_.math().error(unit.dots[index], index, unit.angles_read));
    }
    if (prescaler_ == 0) sample_buttons();
}

void tiny3d_chip::sample_buttons() {
    enum { left, right, up, down, counterclockwise, clockwise };
    const auto pressed = [&](int button) { return buttons_ >> button & 1; };
    const std::array steps{pressed(up) - pressed(down), pressed(right) - pressed(left),
                           pressed(counterclockwise) - pressed(clockwise)};
    ++samples_;
    for (int axis = 0; axis < 3; ++axis) {
        angles_[axis] = static_cast<byte>(angles_[axis] + steps[axis]);
        angle_steps_ += std::abs(steps[axis]);
    }
    if (!vertices_.rests() && steps != std::array{0, 0, 0}) ++mixed_passes_;
}

void tiny3d_chip::show_pins(word cycles) {
    show_clock_until(now() + cycles * period());
    row_signal_.set(now(), row_);
    vblank_.set(now(), row_ >= visible_rows ? 1 : 0);
    for (word i = 0; i < cycles; ++i) {
        const ps time = now() + i * period();
        const byte pins = line_[column_ + i];
        column_signal_.set(time, held_ ? 0 : column_ + i);
        if (i > 0 && pins == line_[column_ + i - 1]) continue;
        uo_out_.set(time, pins);
        hsync_.show(time, pins >> 7);
        vsync_.show(time, pins >> 3);
        for (int gun = 0; gun < 3; ++gun)
            colors_[gun].set(time, (pins >> gun & 1) << 1 | (pins >> (4 + gun) & 1));
    }
}

void tiny3d_chip::show_registers(ps time) {
    const vertex_unit::registers& unit = vertices_.now();
    step_.set(time, static_cast<int>(unit.step));
    index_.set(time, unit.index);
    engine_signals_[0].show(time, vertices_.math().sine(unit.angle));
    engine_signals_[1].show(time, vertices_.math().cosine(unit.angle));
    for (std::size_t axis = 0; axis < 3; ++axis) {
        angle_signals_[axis].set(time, angles_[axis]);
        engine_signals_[2 + axis].show(time, unit.vertex[axis]);
    }
    for (std::size_t i = 0; i < unit.dots.size(); ++i) {
        dot_signals_[2 * i].show(time, unit.dots[i].x);
        dot_signals_[2 * i + 1].show(time, unit.dots[i].y);
    }
}

void tiny3d_chip::report(run_record& record) const {
    clocked_block::report(record);
    record.ratings["display.refresh_hz"] = 1 / to_seconds(frame_cycles * period());
}

}  // namespace rastersim
