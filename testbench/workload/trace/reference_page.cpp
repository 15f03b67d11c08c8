#include <ostream>

#include "testbench/workload/trace/host_commands.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {
namespace {

void write_rows(std::ostream& page, const char* title, const std::vector<command_spec>& table, word first,
                word last) {
    const bool has_tags = &table == &command_table();
    page << "\n## " << title << "\n\n| Command | Meaning |" << (has_tags ? " Tag |\n|---" : "\n")
         << "|---|---|\n";
    for (const command_spec& spec : table) {
        if (tag_of(spec.code) < first || tag_of(spec.code) > last) continue;
        std::string usage = spec.usage();
        if (has_count_prefix(spec.code)) usage.insert(usage.rfind(' '), " count");
        page << "| `" << usage << "` | " << spec.help << ".";
        for (const operand_spec& operand : spec.operands) {
            if (!operand.choices.empty()) page << "<br>`" << operand.name << "`: " << operand.choice_list();
        }
        if (has_tags) page << " | " << tag_of(spec.code);
        page << " |\n";
    }
}

}  // namespace

void write_command_reference(std::ostream& page) {
    page << "# Commands\n\nGenerated from the command table. [Traces](traces.md) gives the syntax. Operands "
            "in "
            "brackets may be left out.\n";
    write_rows(page, "Host and geometry", command_table(), 1, 79);
    write_rows(page, "Windows, state and raster", command_table(), 80, 139);
    write_rows(page, "Textures and images", command_table(), 140, 199);
    write_rows(page, "Display", command_table(), 200, 239);
    write_rows(page, "Testbench", command_table(), 240, 255);
    write_rows(page, "Expanded on the host", host_command_table(), 0, ~word{0});
}

}  // namespace rastersim
