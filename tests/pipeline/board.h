#pragma once

#include <string>
#include <vector>

#include "models/core/rgb_image.h"
#include "models/core/run_record.h"

namespace rastersim {

struct board_setup {
    std::string trace;  ///< without its first line
    std::vector<std::string> overrides = {};
    std::string machine = "xz";
    bool lockstep = false;
    bool waveform = false;
    bool random_stall_memories = false;
    bool checked = true;  ///< a protocol checker on every link
};

struct board_run {
    run_record record;
    std::vector<rgb_image> frames;
    rgb_image screen;
    std::vector<std::vector<word>> replies;
    std::string waveform;  ///< a checksum for each probe

    std::uint64_t count(const std::string& name) const { return record.counters.at(name).total; }
    ps time(const std::string& stage, stage_state state) const {
        return record.stages.at(stage)[static_cast<int>(state)].total;
    }
    /// 0xRRGGBB in the last frame, in window coordinates.
    word color(int x, int y) const;
    /// Checksums of the frames and replies.
    std::string images() const;
};

/// Runs a whole pipeline. Once for each process.
board_run run_board(const board_setup& setup);

}  // namespace rastersim
