#pragma once

#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/small/vector/instruction_set.h"

namespace rastersim {

/// What vector memory holds at time 0, and what the host does later.
struct vector_program {
    static constexpr std::int64_t latest_us = 3'600'000'000;

    struct action {
        enum kind_type { write, go, reset };
        std::int64_t time_us;
        kind_type kind;
        word address = 0;
        word value = 0;
    };

    std::map<word, word> words;
    std::vector<action> actions;     ///< in time order
    std::vector<std::string> files;  ///< that it was loaded from

    /// Places a word at the start or, with a time of 0 or more, has the host write it then. Returns what is
    /// wrong, if anything.
    std::string format_address(const instruction_set& set, std::int64_t address, word value,
                               std::int64_t time_us = -1);
    void sort_actions();
    /// Memory from address 0 to the last word, low byte first.
    std::vector<byte> image() const;
};

vector_program read_word_csv(const instruction_set& set, const std::string& name, std::string_view text);
void write_word_csv(std::ostream& out, const vector_program& program);

vector_program assemble(const instruction_set& set, const std::string& name, std::string_view text);
/// Text that assembles to the same words and actions.
void disassemble(std::ostream& out, const instruction_set& set, const vector_program& program);

/// `spec` is a word CSV, assembly text, or raw dumps as FILE[@CPU_ADDRESS] separated by commas.
vector_program load_vector_program(const instruction_set& set, const std::string& spec);

/// Writes what the extension of `name` says: a word CSV, a raw .bin image, or assembly text.
void write_vector_program(std::ostream& out, const std::string& name, const instruction_set& set,
                          const vector_program& program);

}  // namespace rastersim
