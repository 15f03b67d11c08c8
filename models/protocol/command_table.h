#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/protocol/command.h"

namespace rastersim {

struct enumerant {
    std::string name;
    word value;
};

/// One operand of a row in the command table; command.h explains the notation.
struct operand_spec {
    enum class form {
        real,
        precise,
        integer,
        natural,
        boolean,
        choice,
        mask,
        flag,
        key,
        bytes,
        string,
        path
    };

    std::string name;
    form type = form::real;
    bool optional = false;
    bool repeated = false;
    std::vector<enumerant> choices;

    explicit operand_spec(std::string_view notation);

    word words() const { return type == form::precise ? 2 : 1; }
    bool named() const { return type == form::flag || type == form::key; }
    bool open_ended() const {
        return repeated || type == form::bytes || type == form::string || type == form::path;
    }
    const enumerant* find(word value) const;
    const enumerant* find(std::string_view lower_case_name) const;
    /// The choices, separated by commas.
    std::string choice_list() const;
};

struct command_spec {
    static constexpr word longest = 1 << 26;  ///< words in any one command

    op code;
    std::string name;
    word flags;
    std::vector<operand_spec> operands;
    std::string help;
    word min_words = 0;
    word max_words = 0;
    bool has_choices = false;

    command_spec(op row_code, std::string_view row_name, word row_flags, std::string_view notation,
                 std::string_view row_help);

    /// The first word of the operand with this name, if there is one.
    std::optional<word> get_position(std::string_view operand) const;
    /// The command as a trace has it, such as "vertex x y [z] [w]".
    std::string usage() const;
};

const std::vector<command_spec>& command_table();
/// Null for a code that is no command.
const command_spec* find_command(op code);

/// The value of an OpenGL enumerant, from its lower-case name without the prefix.
std::optional<word> gl_enumerant(std::string_view name);

}  // namespace rastersim
