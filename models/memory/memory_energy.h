#pragma once

#include "models/memory/memory_config.h"

namespace rastersim {

/// The energy of a memory's events, from its chips' currents. Each event's is above the standby current.
struct memory_energy_rates {
    explicit memory_energy_rates(const memory_config& config);

    double activate_pj;  ///< with its precharge
    double read_pj_per_byte;
    double write_pj_per_byte;
    double refresh_pj;
    double standby_watts;
    double open_page_watts;  ///< above `standby_watts`
};

}  // namespace rastersim
