#include "models/small/vector/analog_generator.h"

namespace rastersim {

analog_generator::analog_generator(const sc_core::sc_module_name& name, const avg_config& config)
    : vector_generator(name, config),
      drawer_(config.accumulator_bits),
      accumulators_{signal(this, "acc_x", config.accumulator_bits),
                    signal(this, "acc_y", config.accumulator_bits)} {}

void analog_generator::execute(word first_word) {
    spend_ticks(1, fetch_time);
    const vector_instruction& instruction = complete(first_word);
    if (instruction.op() == vector_op::halt) return;
    spend_ticks(instruction.op() == vector_op::jsrl ? 2 : 1, fetch_time);
    const std::array<int, 4>& operand = instruction.operands;
    switch (instruction.op()) {
        case vector_op::vctr:
        case vector_op::svec: return draw(instruction);
        case vector_op::stat: return set_beam(z_field_, operand[0], operand[1]);
        case vector_op::scal:
            inputs_.scale = divide_up((256 - operand[1]) * 16, 1 << operand[0]);
            return scale_.set(now(), inputs_.scale);
        case vector_op::cntr:
            inputs_.zero = true;
            set_beam(0, intensity_, rgb_);
            return await_drawer();
        default: return follow(instruction);
    }
}

void analog_generator::draw(const vector_instruction& vector) {
    ++vectors;
    inputs_.delta = {vector.operands[0], vector.operands[1]};
    inputs_.draw = true;
    set_beam(vector.operands[2], intensity_, rgb_);
    const std::uint64_t loads = drawer_.loads();
    await_drawer();
    if (drawer_.loads() == loads) hit_quirk(dropped_, "early_vector");
    if (drawer_.loads() > loads + 1) hit_quirk(repeated_, "tiny_scale");
    if (inputs_.scale == 0 && inputs_.delta != std::array{0, 0}) hit_quirk(unscaled_, "no_scale_after_reset");
}

void analog_generator::await_drawer() {
    counter& purpose = z_output() != 0 && rgb_ != 0 ? beam_on_time : blank_time;
    spend_ticks(1, purpose);
    while (!saw_done_)
        spend_ticks(std::max<std::uint64_t>(drawer_.clocks_left() / clocks_per_tick, 1), purpose);
}

void analog_generator::advance(std::uint64_t ticks) {
    // `draw` and `zero` last for one tick, and the halted state acts at the end of its first.
    for (std::uint64_t edge = tick() * clocks_per_tick; ticks > 0;) {
        const bool steady = halted() ? inputs_.zero : !inputs_.draw && !inputs_.zero;
        const std::uint64_t stretch = steady ? ticks : 1;
        const std::uint64_t clocks = stretch * clocks_per_tick;
        run_drawer(edge, clocks - 1);
        saw_done_ = drawer_.done();
        run_drawer(edge + clocks - 1, 1);
        edge += clocks;
        ticks -= stretch;
        inputs_.draw = false;
        inputs_.zero = halted();
        if (halted()) rgb_ = 0;
        show_outputs(edge);
    }
}

void analog_generator::run_drawer(std::uint64_t edge, std::uint64_t clocks) {
    const bool each_clock = on_pins || watched();
    while (clocks > 0) {
        const std::array before{drawer_.unwrapped_output(0), drawer_.unwrapped_output(1)};
        const avg_drawer::progress result = drawer_.run(each_clock ? 1 : clocks, inputs_);
        if (result.integrated) {
            if (!stroke_open_) stroke_start_ = before;
            stroke_open_ = true;
            stroke_end_ = {drawer_.unwrapped_output(0), drawer_.unwrapped_output(1)};
        } else {
            end_stroke();
        }
        clocks -= result.clocks;
        edge += result.clocks;
        if (each_clock) show_outputs(edge);
    }
}

void analog_generator::set_beam(int z_field, int intensity, int rgb) {
    end_stroke();
    z_field_ = z_field;
    intensity_ = intensity;
    rgb_ = rgb;
    show_outputs(tick() * clocks_per_tick);
}

void analog_generator::hold_halted() {
    inputs_.zero = true;
    set_beam(z_field_, intensity_, 0);
}

void analog_generator::clear_registers() {
    inputs_ = {};
    inputs_.zero = true;
    scale_.set(now(), 0);
    set_beam(0, 0, 0);
}

void analog_generator::end_stroke() {
    if (!stroke_open_) return;
    stroke_open_ = false;
    beam_stroke stroke{{}, {}, 1024, z_output() * 17 / 16, rgb_};
    for (int axis : {0, 1}) {
        stroke.from[axis] = static_cast<int>((stroke_start_[axis] + 512) & 1023);
        stroke.to[axis] = stroke.from[axis] + static_cast<int>(stroke_end_[axis] - stroke_start_[axis]);
    }
    send(stroke);
}

void analog_generator::sample(executed_instruction& row) const {
    row.to = {drawer_.output(0), drawer_.output(1)};
    row.accumulators = {drawer_.accumulator(0), drawer_.accumulator(1)};
    row.z = z_output();
    row.rgb = rgb_;
    row.scale = inputs_.scale;
}

void analog_generator::show_outputs(std::uint64_t edge) {
    if (on_pins) report_pins({edge, drawer_.output(0), drawer_.output(1), z_output(), rgb_});
    if (!watched()) return;
    const ps time = std::max(edge * period(), kernel_time());
    for (int axis : {0, 1}) {
        outputs_[axis].show(time, drawer_.output(axis));
        accumulators_[axis].show(time, drawer_.accumulator(axis));
        rates_[axis].show(time, drawer_.rate(axis));
    }
    z_.set(time, z_output());
    rgb_signal_.set(time, rgb_);
    steps_.set(time, drawer_.steps());
    draw_.set(time, inputs_.draw ? 1 : 0);
    zero_.set(time, inputs_.zero ? 1 : 0);
    done_.set(time, drawer_.done() ? 1 : 0);
}

}  // namespace rastersim
