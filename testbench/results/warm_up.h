#pragma once

#include "models/core/run_record.h"

namespace rastersim {

/// Adds a warning if the first frames, such as a game's loading screens, are unlike the rest and distort the
/// frame rate. `skipped_frames` came before the record's.
void check_warm_up(run_record& record, std::size_t skipped_frames);

}  // namespace rastersim
