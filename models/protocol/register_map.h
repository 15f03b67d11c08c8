// The C++ names of the rows of registers.def.
#pragma once

#include <ostream>
#include <span>
#include <string_view>

#include "models/protocol/command.h"

namespace rastersim {

constexpr word register_map_version = 1;

/// The values are byte offsets.
enum class register_id : word {
#define REGISTER(offset, bytes, name, access, help) name = (offset),
#include "models/protocol/registers.def"
};

enum class register_access { read, write, read_write };

struct register_spec {
    register_id id;
    word bytes;
    std::string_view name;
    register_access access;
    std::string_view help;

    constexpr word get_offset() const { return static_cast<word>(id); }
    constexpr bool contains(std::uint64_t address) const { return address - get_offset() < bytes; }
};

/// In rising order of offset.
inline constexpr register_spec register_table[] = {
#define REGISTER(offset, bytes, name, access, help) \
    {register_id::name, bytes, #name, register_access::access, help},
#include "models/protocol/registers.def"
};

/// Null if no register holds that byte.
constexpr const register_spec* find_register(std::uint64_t address) {
    for (const register_spec& spec : register_table) {
        if (spec.contains(address)) return &spec;
    }
    return nullptr;
}

/// The first bit of each field.
namespace register_fields {
#define REGISTER_FIELD(owner, name, first_bit, bit_count, help) constexpr word owner##_##name = (first_bit);
#include "models/protocol/registers.def"
}  // namespace register_fields

/// The values are bit masks.
enum class interrupt_source : word {
#define INTERRUPT_SOURCE(bit, name, help) name = 1U << (bit),
#include "models/protocol/registers.def"
};

/// The commands that only the register interface takes.
enum class port_command : word {
#define PORT_COMMAND(code, name, operand_count, help) name = (code),
#include "models/protocol/registers.def"
};

enum class port_error : word {
#define PORT_ERROR(code, name, help) name = (code),
#include "models/protocol/registers.def"
};

/// The word that precedes a command's operands in the FIFO port and the ring.
template <class Code>
constexpr word make_header(Code code, word operand_count) {
    return operand_count << 8 | static_cast<word>(code);
}

/// Whether the host's CPU executes the command, so that a board with no host cannot.
constexpr bool is_host_command(op code) {
    return code == op::host_transfer || code == op::host_work || code == op::accum ||
           code == op::clear_accum || code == op::sphere_image || code >= op::diagnostic;
}

/// The reference page, in Markdown.
void write_register_reference(std::ostream& page);
/// rastersim_registers.h, for freestanding C.
void write_register_header(std::ostream& header);

}  // namespace rastersim
