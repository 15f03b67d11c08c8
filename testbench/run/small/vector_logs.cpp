#include "testbench/run/small/vector_logs.h"

#include <charconv>
#include <ostream>
#include <tuple>
#include <utility>

namespace rastersim {
namespace {

/// A CSV row of numbers. With std::format, these logs take longer than the simulation.
class number_row {
public:
    void add_decimal(std::integral auto... values) {
        ((end_ = std::to_chars(end_, end_ + max_digits, values).ptr, add_text("")), ...);
    }
    void add_hex_word(word value) {
        for (int shift = 12; shift >= 0; shift -= 4) *end_++ = "0123456789ABCDEF"[value >> shift & 15];
        add_text("");
    }
    void add_text(std::string_view text) {
        end_ = std::ranges::copy(text, end_).out;
        *end_++ = ',';
    }
    void write(std::ostream& out) {
        end_[-1] = '\n';
        out.write(text_.data(), end_ - text_.data());
    }

private:
    static constexpr int max_digits = 20;
    std::array<char, 256> text_{};
    char* end_ = text_.data();
};

}  // namespace

instruction_log::instruction_log(std::ostream& out, bool analog) : out_(out), analog_(analog) {
    out << "step,pc_hex,op,word0_hex,word1_hex,ticks,end_tick,x0,y0,x1,y1,"
        << (analog ? "acc_x,acc_y,z,rgb,scale\n" : "z,global_scale\n");
}

void instruction_log::add(const executed_instruction& row) {
    const vector_instruction& instruction = row.instruction;
    number_row cells;
    cells.add_decimal(row.step);
    cells.add_hex_word(row.pc);
    cells.add_text(mnemonic(instruction.op()));
    cells.add_hex_word(instruction.bits);
    instruction.format->words == 2 ? cells.add_hex_word(instruction.bits >> 16) : cells.add_text("");
    cells.add_decimal(row.ticks, row.end_tick, row.from[0], row.from[1], row.to[0], row.to[1]);
    analog_ ? cells.add_decimal(row.accumulators[0], row.accumulators[1], row.z, row.rgb, row.scale)
            : cells.add_decimal(row.z, row.scale);
    cells.write(out_);
}

beam_log::beam_log(std::ostream& out, bool analog) : out_(out), analog_(analog) {
    out << (analog ? "clock,x,y,z,rgb\n" : "tick,x,y,z_out\n");
}

bool beam_log::add(const beam_pins& pins) {
    if (pending_ && pending_->edge != pins.edge) flush();
    if (pins.edge > last_edge_) return false;
    if (!analog_ || pins.edge > 0) pending_ = pins;
    return true;
}

void beam_log::flush() {
    if (!pending_) return;
    const beam_pins pins = *std::exchange(pending_, std::nullopt);
    const auto levels = [](const beam_pins& of) { return std::tie(of.x, of.y, of.z, of.rgb); };
    if (!analog_ || !written_ || levels(*written_) != levels(pins)) {
        number_row cells;
        cells.add_decimal(pins.edge, pins.x, pins.y, pins.z);
        if (analog_) cells.add_decimal(pins.rgb);
        cells.write(out_);
    }
    written_ = pins;
}

}  // namespace rastersim
