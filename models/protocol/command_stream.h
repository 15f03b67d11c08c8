#pragma once

#include <algorithm>
#include <optional>

#include "models/protocol/packets.h"
#include "models/protocol/vertex_run.h"

namespace rastersim {

/// In the order of the `host_transfer` command's operand.
enum class transfer_mode { stores, vertex_dma, burst_dma };

/// Takes the messages that a stage of the front end produces.
class message_sink {
public:
    virtual ~message_sink() = default;
    virtual void deliver(const command& produced) = 0;
};

/// The FIFO capacity that a command takes. Its code travels as the address, so it takes none.
inline word get_fifo_words(const command& sent) {
    if (sent.code == op::end_of_stream) return 0;
    return std::max(sent.code == op::vertex_short ? divide_up(sent.size, 2U) : sent.size, 1U);
}

inline transfer_mode get_transfer_mode(const command& host_transfer) {
    return static_cast<transfer_mode>(std::min(host_transfer.u(0), to_word(transfer_mode::burst_dma)));
}

inline word get_command_count(const command& packet) {
    return packet.u(0);
}

inline command get_vertex_run(const command& packet) {
    return {op::vertex_run, std::max(packet.size, 1U) - 1, packet.words + 1};
}

constexpr bool is_display_command(op code) {
    switch (code) {
#define COMMAND(code, name, flags, operands, help) case op::name:
#include "models/protocol/commands_display.def"
#undef COMMAND
        return true;
        default: return false;
    }
}

/// Whether every raster engine sends this to the sequencer, and then waits for op::release.
constexpr bool awaits_release(op code) {
    return code == op::swap_request || code == op::present_request || code == op::finish ||
           code == op::wait_retrace || code == op::end_of_stream || code == op::gather;
}

/// Numbers the draws that pass a block before the geometry engines.
class draw_counter {
public:
    /// A host that does the geometry sends draw marks.
    explicit draw_counter(bool has_marks) : has_marks_(has_marks) {}

    /// The draw that `next` starts, if any.
    std::optional<draw_mark> find_draw(const command& next) {
        if (feature(has_marks_))
            return next.code == op::draw_mark ? std::optional(from_command<draw_mark>(next)) : std::nullopt;
        if ((get_flags(next.code) & command_flags::draw) == 0) return std::nullopt;
        return draw_mark{next_number_++, 0};
    }

private:
    bool has_marks_;
    std::uint64_t next_number_ = 0;
};

/// The time of DMA transfers on the host's bus.
struct dma_timing {
    ps clock_period;
    word width_bits;
    word start_clocks;
    word burst_words;

    std::uint64_t get_data_clocks(word words) const {
        return divide_up<std::uint64_t>(32ULL * words, width_bits);
    }
};

}  // namespace rastersim
