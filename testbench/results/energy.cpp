#include "testbench/results/energy.h"

namespace rastersim {

std::vector<block_energy> get_block_energies(const run_record& record) {
    constexpr std::string_view suffix = ".energy_pj";
    std::vector<block_energy> blocks;
    for (const auto& [name, count] : record.counters) {
        if (name.ends_with(suffix)) blocks.push_back({name.substr(0, name.size() - suffix.size()), &count});
    }
    return blocks;
}

double get_total_joules(const std::vector<block_energy>& blocks) {
    double joules = 0;
    for (const block_energy& each : blocks) joules += each.get_joules();
    return joules;
}

}  // namespace rastersim
