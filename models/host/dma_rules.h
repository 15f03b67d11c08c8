#pragma once

#include "models/protocol/command_stream.h"

namespace rastersim {

/// Whether a message of `words` crosses the bus by DMA, and not as single stores.
[[gnu::always_inline]] inline bool is_sent_by_dma(transfer_mode mode, op code, word words) {
    return code == op::data || code == op::host_dma ||
           (feature(mode != transfer_mode::stores) &&
            (mode == transfer_mode::burst_dma ? words > 0 : code == op::vertex_packet));
}

/// A burst has one address, so each command needs a word for its code.
inline word count_dma_code_words(transfer_mode mode, const command& sent) {
    if (mode != transfer_mode::burst_dma || sent.code == op::data) return 0;
    return sent.code == op::vertex_packet ? get_command_count(sent) : 1;
}

}  // namespace rastersim
