#include "models/protocol/register_map.h"

#include <algorithm>
#include <map>
#include <print>

#include "models/protocol/command_table.h"

namespace rastersim {
namespace {

#define PORT_COMMAND(code, name, operand_count, help) \
    static_assert(!std::ranges::contains(command_codes, code), #name " has the code of another command");
constexpr int command_codes[] = {
#define COMMAND(code, name, flags, operands, help) code,
#include "models/protocol/commands.def"
#undef COMMAND
};
#include "models/protocol/registers.def"

static_assert(std::ranges::adjacent_find(register_table,
                                         [](const auto& first, const auto& second) {
                                             return first.get_offset() + first.bytes > second.get_offset();
                                         }) == std::end(register_table),
              "registers must be in rising order, and must not overlap");

struct register_field_spec {
    register_id owner;
    std::string_view name;
    word first_bit;
    word bit_count;
    std::string_view help;
};

constexpr register_field_spec register_field_table[] = {
#define REGISTER_FIELD(owner, name, first_bit, bit_count, help) \
    {register_id::owner, #name, first_bit, bit_count, help},
#include "models/protocol/registers.def"
};

std::string to_macro_name(std::string_view name) {
    std::string result(name);
    for (char& letter : result) letter = static_cast<char>(std::toupper(letter));
    return result;
}

void write_macro(std::ostream& header, std::string_view name, word value, std::string_view help = {}) {
    if (!help.empty()) std::println(header, "/* {} */", help);
    std::println(header, "#define RASTERSIM_{} {:#x}u", to_macro_name(name), value);
}

void write_register_macros(std::ostream& header) {
    write_macro(header, "register_map_version", register_map_version);
    for (const register_spec& spec : register_table) {
        header << '\n';
        write_macro(header, std::format("reg_{}", spec.name), spec.get_offset(), spec.help);
        if (spec.bytes > sizeof(word)) write_macro(header, std::format("{}_bytes", spec.name), spec.bytes);
        for (const register_field_spec& field : register_field_table) {
            if (field.owner != spec.id) continue;
            const std::string name = std::format("{}_{}", spec.name, field.name);
            write_macro(header, name, ((1U << field.bit_count) - 1) << field.first_bit, field.help);
            if (field.bit_count > 1) write_macro(header, name + "_shift", field.first_bit);
        }
    }
    header << '\n';
#define INTERRUPT_SOURCE(bit, name, help) write_macro(header, "interrupt_" #name, 1U << (bit), help);
#define PORT_COMMAND(code, name, operand_count, help) write_macro(header, "cmd_" #name, code, help);
#define PORT_ERROR(code, name, help) write_macro(header, "error_" #name, code, help);
#include "models/protocol/registers.def"
}

void write_command_macros(std::ostream& header) {
    std::map<std::string, word> gl_values{
#include "gl_enumerants.inc"
    };
    for (const command_spec& spec : command_table()) {
        if (is_host_command(spec.code)) continue;
        write_macro(header, "cmd_" + spec.name, tag_of(spec.code), spec.usage() + ": " + spec.help);
        for (const operand_spec& operand : spec.operands) {
            const bool is_from_gl = std::ranges::all_of(operand.choices, [](const enumerant& choice) {
                return gl_enumerant(choice.name) == choice.value;
            });
            if (is_from_gl) continue;
            for (const enumerant& choice : operand.choices)
                write_macro(header, std::format("{}_{}_{}", spec.name, operand.name, choice.name),
                            choice.value);
        }
    }
    header << "\n/* OpenGL's enumerants */\n";
    for (const auto& [name, value] : gl_values) write_macro(header, "gl_" + name, value);
}

}  // namespace

void write_register_header(std::ostream& header) {
    header << "/* rastersim's register interface. Generated from registers.def and commands.def. */\n"
              "#ifndef RASTERSIM_REGISTERS_H\n#define RASTERSIM_REGISTERS_H\n\n#include <stdint.h>\n\n"
              "/* The word before a command's operands. `operand_count` is in words. */\n"
              "#define RASTERSIM_HEADER(code, operand_count) ((uint32_t)(operand_count) << 8 | (code))\n"
              "/* The register at byte `offset` of a board that is mapped at `base`. */\n"
              "#define RASTERSIM_REGISTER(base, offset) (*(volatile uint32_t*)((uintptr_t)(base) + "
              "(offset)))\n\n";
    write_register_macros(header);
    header << '\n';
    write_command_macros(header);
    header << "\n#endif\n";
}

void write_register_reference(std::ostream& page) {
    std::print(
        page,
        "# Register map\n\n`./dev docs` makes this page from `rastersim registers`. The declaration is\n"
        "`models/protocol/registers.def`, and [the register interface](registers.md) explains the use. This "
        "is version {}.\n\n## Registers\n\nIn C, an offset is `RASTERSIM_REG_NAME`. Writable registers start "
        "as 0.\n\n| Offset | Bytes | Name | Access | Meaning |\n|--:|--:|---|---|---|\n",
        register_map_version);
    constexpr const char* access_names[] = {"read", "write", "read, write"};
    for (const register_spec& spec : register_table) {
        std::println(page, "| 0x{:04X} | {} | `{}` | {} | {} |", spec.get_offset(), spec.bytes,
                     to_macro_name(spec.name), access_names[static_cast<int>(spec.access)], spec.help);
    }
    page << "\n## Fields\n\nIn C, a mask is `RASTERSIM_REGISTER_FIELD`, such as `RASTERSIM_STATUS_BUSY`.\n\n"
            "| Register | Field | First bit | Bits | Meaning |\n|---|---|--:|--:|---|\n";
    for (const register_field_spec& field : register_field_table) {
        std::println(page, "| `{}` | `{}` | {} | {} | {} |",
                     to_macro_name(find_register(static_cast<word>(field.owner))->name),
                     to_macro_name(field.name), field.first_bit, field.bit_count, field.help);
    }
    page << "\n## Interrupts\n\nIn C, a mask is `RASTERSIM_INTERRUPT_NAME`.\n\n| Bit | Name | Meaning "
            "|\n|--:|---|---|\n";
#define INTERRUPT_SOURCE(bit, name, help) \
    std::println(page, "| {} | `{}` | {} |", bit, to_macro_name(#name), help);
#include "models/protocol/registers.def"
    page << "\n## Port commands\n\nThese join the [commands](commands.md). In C, a code is "
            "`RASTERSIM_CMD_NAME`.\n\n"
            "| Code | Name | Operands | Meaning |\n|--:|---|--:|---|\n";
#define PORT_COMMAND(code, name, operand_count, help) \
    std::println(page, "| {} | `{}` | {} | {} |", code, #name, operand_count, help);
#include "models/protocol/registers.def"
    page << "\n## Errors\n\nIn C, a code is `RASTERSIM_ERROR_NAME`.\n\n| Code | Name | Meaning "
            "|\n|--:|---|---|\n";
#define PORT_ERROR(code, name, help) \
    std::println(page, "| {} | `{}` | {} |", code, to_macro_name(#name), help);
#include "models/protocol/registers.def"
}

}  // namespace rastersim
