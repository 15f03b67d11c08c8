#pragma once

#include "models/command/command_parser.h"
#include "models/protocol/command_stream.h"

namespace rastersim {

/// The time of a CPU's accesses to the board.
struct access_timing {
    ps single_word;
    dma_timing dma;

    /// Each word of a burst after the first takes only its data clocks.
    ps get_duration(word word_count) const {
        if (word_count == 1) [[likely]]
            return single_word;
        return single_word + (dma.get_data_clocks(word_count) - dma.get_data_clocks(1)) * dma.clock_period;
    }
};

struct register_config {
    access_timing timing;
    word readback_words;
    command_validator validate;
};

}  // namespace rastersim
