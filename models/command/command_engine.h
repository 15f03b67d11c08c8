#pragma once

#include <optional>

#include "models/command/command_config.h"
#include "models/core/message_reader.h"
#include "models/core/stepwise_block.h"
#include "models/graphics/geometry/assembler.h"
#include "models/protocol/command_links.h"

namespace rastersim {

/// What the command engine knows of the stages behind it.
struct dispatch_config {
    bool is_geometry_on_host;
    word geometry_lanes;
    word vertex_cache_entries;
    int raster_engines;
    bool has_vertex_fetch = false;
};

/// Reads the command FIFO. It distributes primitives to the geometry engines, or, if the host has done the
/// geometry, passes everything to the raster engines.
class command_engine : public stepwise_block, message_sink {
public:
    command_engine(const sc_core::sc_module_name& name, const command_config& config,
                   const dispatch_config& dispatch);

    const char* kind() const override { return "command_engine"; }

    /// Its input is one of these two.
    std::optional<message_reader> fifo;
    std::optional<link_in> from_vertex_fetch;
    std::optional<link_out> to_geometry;
    raster_links to_raster;

private:
    void end_of_elaboration() override;
    bool step() override;
    void decode_packet(const command& packet, word words);
    void decode(const command& received, word words);
    void deliver(const command& produced) override;

    ps clock_;
    word decode_clocks_;
    assembler assembler_;
    draw_counter draws_;

    counter command_count_{this, "commands", "Commands decoded"};
    counter word_count_{this, "words", "Words read from the FIFO"};
};

}  // namespace rastersim
