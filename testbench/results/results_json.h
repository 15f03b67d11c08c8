#pragma once

#include <nlohmann/json.hpp>

#include "testbench/results/results.h"

// What the writer and the reader of results.json share.
namespace rastersim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(distribution_record, help, unit, bin_width, bins)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(heat_map, cell_pixels, columns, rows, cells)

inline std::string state_key(std::size_t state) {
    return std::string(stage_state_names[state]) + "_ps";
}

}  // namespace rastersim
