#pragma once

#include <algorithm>

#include "testbench/study/sweep_study.h"
#include "tests/analysis/sample.h"

namespace rastersim::analysis_sample {

inline std::string get_cell(const sweep_study& study, std::size_t point, const std::string& column) {
    const std::vector<std::string> columns = study.columns();
    return study.cells(point).at(std::ranges::find(columns, column) - columns.begin());
}

inline std::string render_report(const sweep_study& study) {
    std::ostringstream page;
    study.write_report(page);
    return page.str();
}

/// A point of a sweep over geometry.engines, at 250 frames/s for each unit of `speed`.
inline run_results make_point_results(int engines, int speed, bool is_valid = true) {
    run_results results = sample_results(1, speed);
    results.info.settings["geometry.engines"].text = std::to_string(engines);
    if (!is_valid) results.record.diagnostics.add({"display_underflow", "late: " + awkward_name});
    return results;
}

}  // namespace rastersim::analysis_sample
