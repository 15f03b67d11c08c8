#pragma once

#include <vector>

#include "models/core/probe.h"
#include "testbench/output/output_set.h"

namespace rastersim {

/// Writes NAME.gtkw beside the waveform, and a NAME-N.labels for each set of labels that it shows. Any of
/// them that the user wrote or modified is kept.
/// The view starts at `from` and holds about `span`.
/// Returns the kept files.
std::vector<std::string> write_gtkwave_layout(output_set& outputs, const std::filesystem::path& waveform,
                                              const std::vector<probe*>& probes, ps from, ps span);

}  // namespace rastersim
