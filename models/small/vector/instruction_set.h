#pragma once

#include <array>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

enum class vector_op { vctr, svec, stat, scal, cntr, labs, jsrl, rtsl, jmpl, halt };
const char* mnemonic(vector_op op);

/// An operand's place in an instruction. Bits 16 and up lie in the second word.
struct instruction_field {
    enum coding_type { plain, twos_complement, halved, sign_and_magnitude, bits_11_and_3 };
    static constexpr int required = -1;

    const char* name;
    int shift;
    int bits;
    coding_type coding = plain;
    int fallback = required;  ///< its value when assembly text leaves it out
    int maximum = 0;          ///< if less than the bits can hold

    int min_value() const;
    int max_value() const;
    int decode(word instruction) const;
    word encode(int value) const;
};

struct instruction_format {
    vector_op op;
    word mask;
    word pattern;
    word words;
    std::vector<instruction_field> fields;
};

struct vector_instruction {
    const instruction_format* format = nullptr;
    word bits = 0;                  ///< the first word in the low half
    std::array<int, 4> operands{};  ///< in the order of assembly text

    vector_op op() const { return format->op; }
};

/// A generator's instructions, and the addresses at which its game's CPU sees it.
struct instruction_set {
    const char* name;
    word memory_words;
    word ram_words;
    word rom_start;  ///< a word address
    word memory_address;
    word go_address;
    word reset_address;
    word status_address;
    byte status_when_halted;
    byte status_when_running;
    std::vector<instruction_format> formats;  ///< the first match applies

    const instruction_format& get_format(word first_word) const;
    vector_instruction decode(word first_word, word second_word) const;
};

const instruction_set& avg_instructions();
const instruction_set& dvg_instructions();

/// The program counter and the four-level stack, whose pointer wraps with no error.
struct control_flow {
    word pc = 0;
    word stack_pointer = 0;
    std::array<word, 4> stack{};

    /// Applies a jump, call or return. `pc` is already past the instruction.
    void follow(const vector_instruction& instruction);
};

/// Whether the list reaches a HALT within `max_instructions`. No instruction is conditional, so the words in
/// `memory` alone decide.
bool reaches_halt(const instruction_set& set, const std::vector<byte>& memory, control_flow flow,
                  std::size_t max_instructions);

}  // namespace rastersim
