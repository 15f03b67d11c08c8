#include "models/small/vector/instruction_set.h"

#include <algorithm>

namespace rastersim {

const char* mnemonic(vector_op op) {
    constexpr std::array names{"VCTR", "SVEC", "STAT", "SCAL", "CNTR",
                               "LABS", "JSRL", "RTSL", "JMPL", "HALT"};
    return names[static_cast<int>(op)];
}

int instruction_field::min_value() const {
    switch (coding) {
        case twos_complement: return -(1 << (bits - 1));
        case halved: return -(1 << bits);
        case sign_and_magnitude: return -max_value();
        default: return 0;
    }
}

int instruction_field::max_value() const {
    switch (coding) {
        case twos_complement:
        case sign_and_magnitude: return (1 << (bits - 1)) - 1;
        case halved: return (1 << bits) - 2;
        default: return maximum != 0 ? maximum : (1 << bits) - 1;
    }
}

int instruction_field::decode(word instruction) const {
    const int raw = static_cast<int>(instruction >> shift) & ((1 << bits) - 1);
    const int sign = 1 << (bits - 1);
    switch (coding) {
        case twos_complement: return (raw ^ sign) - sign;
        case halved: return 2 * ((raw ^ sign) - sign);
        case sign_and_magnitude: return raw < sign ? raw : sign - raw;
        case bits_11_and_3: return static_cast<int>((instruction >> 11 & 1) | (instruction >> 2 & 2));
        default: return raw;
    }
}

word instruction_field::encode(int value) const {
    if (coding == bits_11_and_3) return (value & 1) << 11 | (value & 2) << 2;
    if (coding == halved) value /= 2;
    if (coding == sign_and_magnitude && value < 0) value = 1 << (bits - 1) | -value;
    return (static_cast<word>(value) & ((1U << bits) - 1)) << shift;
}

const instruction_format& instruction_set::get_format(word first_word) const {
    return *std::find_if(formats.begin(), formats.end(), [&](const instruction_format& format) {
        return (first_word & format.mask) == format.pattern;
    });
}

vector_instruction instruction_set::decode(word first_word, word second_word) const {
    vector_instruction decoded;
    decoded.format = &get_format(first_word);
    decoded.bits = first_word | (decoded.format->words == 2 ? second_word << 16 : 0);
    int* operand = decoded.operands.data();
    for (const instruction_field& field : decoded.format->fields) *operand++ = field.decode(decoded.bits);
    return decoded;
}

// clang-format off
const instruction_set& avg_instructions() {
    using op = vector_op;
    constexpr auto plain = instruction_field::plain;
    constexpr auto full = instruction_field::twos_complement;
    constexpr auto halved = instruction_field::halved;
    // The addresses are Black Widow's.
    static const instruction_set set{"avg", 0x2000, 0x400, 0x400, 0x2000, 0x8840, 0x8880, 0x7800, 0x40, 0, {
        {op::vctr, 0xE000, 0x0000, 2, {{"dx", 16, 13, full}, {"dy", 0, 13, full}, {"z", 29, 3}}},
        {op::halt, 0xE000, 0x2000, 1, {}},
        {op::svec, 0xE000, 0x4000, 1, {{"dx", 0, 5, halved}, {"dy", 8, 5, halved}, {"z", 5, 3}}},
        {op::stat, 0xF000, 0x6000, 1, {{"intensity", 4, 4}, {"rgb", 0, 3}}},
        {op::scal, 0xF000, 0x7000, 1, {{"binary", 8, 3}, {"linear", 0, 8, plain, 0}}},
        {op::cntr, 0xE000, 0x8000, 1, {{"delay", 0, 8, plain, 0x40}}},
        {op::jsrl, 0xE000, 0xA000, 1, {{"address", 0, 13}}},
        {op::rtsl, 0xE000, 0xC000, 1, {}},
        {op::jmpl, 0xE000, 0xE000, 1, {{"address", 0, 13}}}}};
    return set;
}

const instruction_set& dvg_instructions() {
    using op = vector_op;
    constexpr auto plain = instruction_field::plain;
    constexpr auto sign = instruction_field::sign_and_magnitude;
    // The addresses are those of Asteroids, except for reset, which is our choice.
    static const instruction_set set{"dvg", 0x1000, 0x400, 0x800, 0x4000, 0x3000, 0x3800, 0x2002, 0, 0x80, {
        {op::labs, 0xF000, 0xA000, 2, {{"x", 16, 12}, {"y", 0, 12}, {"scale", 28, 4, plain, 0}}},
        {op::halt, 0xF000, 0xB000, 1, {}},
        {op::jsrl, 0xF000, 0xC000, 1, {{"address", 0, 12}}},
        {op::rtsl, 0xF000, 0xD000, 1, {}},
        {op::jmpl, 0xF000, 0xE000, 1, {{"address", 0, 12}}},
        {op::svec, 0xF000, 0xF000, 1, {{"dx", 0, 3, sign}, {"dy", 8, 3, sign}, {"z", 4, 4},
                                       {"scale", 0, 2, instruction_field::bits_11_and_3, 0}}},
        {op::vctr, 0x0000, 0x0000, 2, {{"dx", 16, 11, sign}, {"dy", 0, 11, sign}, {"z", 28, 4},
                                       {"scale", 12, 4, plain, 9, 9}}}}};
    return set;
}
// clang-format on

void control_flow::follow(const vector_instruction& instruction) {
    if (instruction.op() == vector_op::jsrl) {
        stack[stack_pointer] = pc;
        stack_pointer = (stack_pointer + 1) % stack.size();
    }
    if (instruction.op() == vector_op::jsrl || instruction.op() == vector_op::jmpl)
        pc = instruction.operands[0];
    if (instruction.op() == vector_op::rtsl) {
        stack_pointer = (stack_pointer - 1) % stack.size();
        pc = stack[stack_pointer];
    }
}

bool reaches_halt(const instruction_set& set, const std::vector<byte>& memory, control_flow flow,
                  std::size_t max_instructions) {
    control_flow landmark = flow;  // Brent's cycle detection: it moves up at each power of two
    for (std::size_t count = 1; count <= max_instructions; ++count) {
        const std::size_t address = std::size_t{2} * flow.pc;
        const vector_instruction instruction = set.decode(memory[address] | memory[address + 1] << 8, 0);
        if (instruction.op() == vector_op::halt) return true;
        flow.pc = (flow.pc + instruction.format->words) % set.memory_words;
        flow.follow(instruction);
        if (flow.pc == landmark.pc && flow.stack_pointer == landmark.stack_pointer &&
            flow.stack == landmark.stack)
            return false;
        if ((count & (count - 1)) == 0) landmark = flow;
    }
    return false;
}

}  // namespace rastersim
