#include "testbench/workload/trace/host_commands.h"

#include <cstring>

namespace rastersim {

const std::vector<command_spec>& host_command_table() {
    static const std::vector<command_spec> table = [] {
        constexpr const char* rows[][3] = {
#define COMMAND(name, operands, help) {#name, operands, help},
#include "testbench/workload/trace/commands_host.def"
#undef COMMAND
        };
        std::vector<command_spec> specs;
        auto code = static_cast<word>(host_op::none);
        for (const auto& row : rows) specs.emplace_back(static_cast<op>(++code), row[0], 0, row[1], row[2]);
        return specs;
    }();
    return table;
}

const command_spec& get_spec(op code) {
    const command_spec* spec = find_command(code);
    return spec != nullptr ? *spec
                           : host_command_table().at(tag_of(code) - static_cast<word>(host_op::none) - 1);
}

std::string path_operand(const command& cmd) {
    const auto* letters = reinterpret_cast<const char*>(cmd.words);
    return {letters, strnlen(letters, cmd.size * sizeof(word))};
}

}  // namespace rastersim
