#pragma once

#include "models/protocol/command_table.h"

namespace rastersim {

/// Their codes lie above every message's, and are never stored.
enum class host_op : word {
    none = 1023,
#define COMMAND(name, operands, help) name,
#include "testbench/workload/trace/commands_host.def"
#undef COMMAND
};

constexpr host_op get_host_op(const command& cmd) {
    return static_cast<host_op>(cmd.code);
}

constexpr bool is_for_host(const command& cmd) {
    return get_host_op(cmd) > host_op::none;
}

const std::vector<command_spec>& host_command_table();

/// The row of a command in either table.
const command_spec& get_spec(op code);

/// Whether OpenGL, and so a text trace, puts the number of values before them.
constexpr bool has_count_prefix(op code) {
    return code == op::pixel_map || code == op::delete_textures;
}

/// The file name of a command whose only operand is a path.
std::string path_operand(const command& cmd);

}  // namespace rastersim
