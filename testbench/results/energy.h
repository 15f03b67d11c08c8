#pragma once

#include <string>
#include <vector>

#include "models/core/run_record.h"

namespace rastersim {

struct block_energy {
    std::string block;
    const frame_series* picojoules;

    double get_joules() const { return 1e-12 * static_cast<double>(picojoules->total); }
};

/// The blocks that have a counter `energy_pj`, by name.
std::vector<block_energy> get_block_energies(const run_record& record);
double get_total_joules(const std::vector<block_energy>& blocks);

}  // namespace rastersim
