#include "models/small/vector/digital_generator.h"

#include <cstdlib>

namespace rastersim {
namespace {

constexpr int counter_range = 4096;

/// How far a rate multiplier moves its counter in its first `steps`. A step whose number ends in t one bits
/// moves it if bit 9 - t of the magnitude is set.
int distance_after(int rate, word steps) {
    int pulses = 0;
    for (int t = 0; t < 10; ++t) {
        if ((std::abs(rate) >> (9 - t) & 1) != 0) pulses += static_cast<int>((steps + (1U << t)) >> (t + 1));
    }
    return rate < 0 ? -pulses : pulses;
}

}  // namespace

void digital_generator::execute(word first_word) {
    z_field_ = 0;
    const vector_instruction& instruction = complete(first_word);
    const std::array<int, 4>& operand = instruction.operands;
    switch (instruction.op()) {
        case vector_op::vctr: return draw({operand[0], operand[1]}, operand[2], operand[3]);
        case vector_op::svec: return draw({256 * operand[0], 256 * operand[1]}, operand[2], 2 + operand[3]);
        case vector_op::labs:
            spend_ticks(1, fetch_time);
            position_ = {operand[0], operand[1]};
            global_scale_ = operand[2];
            return show_outputs(tick());
        case vector_op::halt: return spend_ticks(2, fetch_time);
        default:
            spend_ticks(instruction.op() == vector_op::jsrl ? 2 : 1, fetch_time);
            return follow(instruction);
    }
}

void digital_generator::draw(std::array<int, 2> rates, int z, int local_scale) {
    ++vectors;
    const int scale = (local_scale + global_scale_) % 16;
    length_ = scale <= 9 ? 2U << scale : 0;
    count_ = 0;
    start_ = position_;
    rates_ = rates;
    z_field_ = z;
    drawing_ = true;
    spend_ticks(std::max(length_, 1U), z != 0 ? beam_on_time : blank_time);
    spend_ticks(2, fetch_time);
    end_stroke();
}

void digital_generator::advance(std::uint64_t ticks) {
    if (!on_pins && !watched()) return step(static_cast<word>(ticks));
    for (std::uint64_t i = 1; i <= ticks; ++i) {
        step(1);
        show_outputs(tick() + i);
    }
}

void digital_generator::step(word ticks) {
    // Blanking is registered, so it follows the counters by a tick.
    const bool on_screen = (position_[0] | position_[1]) < 1024;
    z_output_ = drawing_ && count_ > 0 && on_screen ? z_field_ : 0;
    if (!drawing_) return;
    count_ += ticks;
    for (int axis : {0, 1}) {
        const int moved = distance_after(rates_[axis], std::min(count_, length_));
        position_[axis] = (start_[axis] + moved) & (counter_range - 1);
    }
}

void digital_generator::end_stroke() {
    if (!drawing_) return;
    drawing_ = false;
    beam_stroke stroke{start_, start_, counter_range, 17 * z_field_, 7};
    for (int axis : {0, 1}) stroke.to[axis] += distance_after(rates_[axis], std::min(count_, length_));
    send(stroke);
}

void digital_generator::clear_registers() {
    end_stroke();
    global_scale_ = z_field_ = 0;
}

void digital_generator::sample(executed_instruction& row) const {
    row.to = position_;
    row.z = z_field_;
    row.scale = global_scale_;
}

void digital_generator::show_outputs(std::uint64_t edge) {
    if (on_pins) report_pins({edge, position_[0], position_[1], z_output_, 7});
    const ps time = std::max(edge * tick_time(), kernel_time());
    for (int axis : {0, 1}) {
        outputs_[axis].set(time, position_[axis]);
        rate_signals_[axis].show(time, rates_[axis]);
    }
    z_.set(time, z_output_);
    count_signal_.set(time, std::min(count_, length_));
    global_scale_signal_.set(time, global_scale_);
    drawing_signal_.set(time, drawing_ ? 1 : 0);
}

}  // namespace rastersim
