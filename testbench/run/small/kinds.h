#pragma once

#include "testbench/run/harness.h"

namespace rastersim {

machine_kind fillrect_kind();
machine_kind zchip_kind();
machine_kind tiny3d_kind();
machine_kind avg_kind();
machine_kind dvg_kind();

inline std::vector<machine_kind> small_machine_kinds() {
    return {fillrect_kind(), zchip_kind(), tiny3d_kind(), avg_kind(), dvg_kind()};
}

}  // namespace rastersim
