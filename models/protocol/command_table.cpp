#include "models/protocol/command_table.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <unordered_map>

namespace rastersim {
namespace {

/// Removes the text up to the next separator, and returns it.
std::string_view take_field(std::string_view& text, char separator) {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
    if (text.size() < suffix.size() || text.substr(text.size() - suffix.size()) != suffix) return false;
    text.remove_suffix(suffix.size());
    return true;
}

[[noreturn]] void bad_row(std::string_view part) {
    throw std::logic_error("the command table has an unknown `" + std::string(part) + "`");
}

operand_spec::form plain_form(std::string_view letters) {
    using form = operand_spec::form;
    constexpr std::pair<std::string_view, form> forms[] = {
        {"f", form::real},    {"d", form::precise},    {"i", form::integer}, {"u", form::natural},
        {"b", form::boolean}, {"flag", form::flag},    {"key", form::key},   {"bytes", form::bytes},
        {"path", form::path}, {"string", form::string}};
    for (const auto& [text, type] : forms) {
        if (text == letters) return type;
    }
    bad_row(letters);
}

}  // namespace

operand_spec::operand_spec(std::string_view notation) {
    name = take_field(notation, ':');
    optional = take_suffix(notation, "?");
    repeated = take_suffix(notation, "...");
    const bool is_mask = take_suffix(notation, "*");
    const bool from_gl = take_suffix(notation, ">");
    if (!from_gl && !take_suffix(notation, "}")) {
        type = plain_form(notation);
        return;
    }
    type = is_mask ? form::mask : form::choice;
    for (notation.remove_prefix(1); !notation.empty();) {
        const std::string_view choice = take_field(notation, '|');
        const std::optional<word> value = from_gl ? gl_enumerant(choice) : static_cast<word>(choices.size());
        if (!value) bad_row(choice);
        choices.push_back({std::string(choice), *value});
    }
}

const enumerant* operand_spec::find(word value) const {
    for (const enumerant& choice : choices) {
        if (choice.value == value) return &choice;
    }
    return nullptr;
}

const enumerant* operand_spec::find(std::string_view lower_case_name) const {
    for (const enumerant& choice : choices) {
        if (choice.name == lower_case_name) return &choice;
    }
    return nullptr;
}

std::string operand_spec::choice_list() const {
    std::string list;
    for (const enumerant& choice : choices) list += (list.empty() ? "" : ", ") + choice.name;
    return list;
}

command_spec::command_spec(op row_code, std::string_view row_name, word row_flags, std::string_view notation,
                           std::string_view row_help)
    : code(row_code), name(row_name), flags(row_flags), help(row_help) {
    bool required = true;
    while (!notation.empty()) {
        const operand_spec& operand = operands.emplace_back(take_field(notation, ' '));
        required = required && !operand.optional && !operand.named() && !operand.open_ended();
        if (required) min_words += operand.words();
        max_words = operand.open_ended() ? longest : max_words + operand.words();
        has_choices = has_choices || !operand.choices.empty();
    }
}

std::optional<word> command_spec::get_position(std::string_view operand) const {
    word position = 0;
    for (const operand_spec& each : operands) {
        if (each.name == operand) return position;
        position += each.words();
    }
    return std::nullopt;
}

std::string command_spec::usage() const {
    using form = operand_spec::form;
    std::string text = name;
    for (const operand_spec& operand : operands) {
        const bool several = operand.repeated || operand.type == form::bytes || operand.type == form::mask;
        const std::string shown = operand.name + (several ? "..." : operand.type == form::key ? "=N" : "");
        text += operand.optional || operand.named() ? " [" + shown + "]" : " " + shown;
    }
    return text;
}

const std::vector<command_spec>& command_table() {
    using namespace command_flags;
    struct row {
        op code;
        const char* name;
        word flags;
        const char* operands;
        const char* help;
    };
    static constexpr row rows[] = {
#define COMMAND(code, name, flags, operands, help) {op::name, #name, flags, operands, help},
#include "models/protocol/commands.def"
#undef COMMAND
    };
    static const std::vector<command_spec> table = [] {
        std::vector<command_spec> specs;
        for (const row& each : rows)
            specs.emplace_back(each.code, each.name, each.flags, each.operands, each.help);
        return specs;
    }();
    return table;
}

const command_spec* find_command(op code) {
    static const auto by_code = [] {
        std::array<const command_spec*, tag_of(op::first_internal)> index{};
        for (const command_spec& spec : command_table()) index.at(tag_of(spec.code)) = &spec;
        return index;
    }();
    return tag_of(code) < by_code.size() ? by_code[tag_of(code)] : nullptr;
}

std::optional<word> gl_enumerant(std::string_view name) {
    static constexpr std::pair<const char*, word> rows[] = {
#include "gl_enumerants.inc"
    };
    static const std::unordered_map<std::string_view, word> values(std::begin(rows), std::end(rows));
    const auto found = values.find(name);
    return found == values.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace rastersim
