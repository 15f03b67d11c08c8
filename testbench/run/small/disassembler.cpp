
#include <format>
#include <ostream>

#include "testbench/run/small/text_input.h"
#include "testbench/run/small/vector_program.h"

namespace rastersim {
namespace {

using placed_words = std::vector<std::pair<word, word>>;

std::string get_assembly(const vector_instruction& instruction) {
    std::string text = lower_case(mnemonic(instruction.op()));
    for (std::size_t i = 0; i < instruction.format->fields.size(); ++i) {
        const int operand = instruction.operands[i];
        const bool is_address = instruction.op() == vector_op::jsrl || instruction.op() == vector_op::jmpl;
        text +=
            (i == 0 ? " " : ", ") + (is_address ? std::format("{:#06x}", operand) : std::to_string(operand));
    }
    return text;
}

/// False if it sets bits that the generator ignores, which assembly text cannot say.
bool is_canonical(const vector_instruction& instruction) {
    word bits = instruction.format->pattern;
    const int* operand = instruction.operands.data();
    for (const instruction_field& field : instruction.format->fields) bits |= field.encode(*operand++);
    return bits == instruction.bits;
}

void list_words(std::ostream& out, const instruction_set& set, const placed_words& words) {
    word next = ~word{0};
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto [address, first] = words[i];
        if (address != next) out << std::format("        .org {:#06x}\n", address);
        next = address + 1;
        const bool has_second = i + 1 < words.size() && words[i + 1].first == next;
        const vector_instruction instruction = set.decode(first, has_second ? words[i + 1].second : 0);
        std::string raw = std::format("{:#06x}", first);
        const bool is_whole = instruction.format->words == 1 || has_second;
        if (instruction.format->words == 2 && has_second) {
            raw += std::format(", {:#06x}", words[++i].second);
            ++next;
        }
        const bool as_text = is_whole && is_canonical(instruction);
        out << std::format("        {:<28}; {:04X}  {}\n",
                           as_text ? get_assembly(instruction) : ".word " + raw, address,
                           as_text || !is_whole ? raw : get_assembly(instruction));
    }
}

}  // namespace

void disassemble(std::ostream& out, const instruction_set& set, const vector_program& program) {
    list_words(out, set, placed_words(program.words.begin(), program.words.end()));
    const std::vector<vector_program::action>& actions = program.actions;
    for (std::size_t i = 0; i < actions.size();) {
        const vector_program::action& first = actions[i];
        out << std::format("\n        .at {}\n", first.time_us);
        placed_words written;
        for (; i < actions.size() && actions[i].kind == first.write && actions[i].time_us == first.time_us;
             ++i)
            written.emplace_back(actions[i].address, actions[i].value);
        list_words(out, set, written);
        if (first.kind == first.write) continue;
        out << (first.kind == first.go ? "        .go\n" : "        .reset\n");
        ++i;
    }
}

}  // namespace rastersim
