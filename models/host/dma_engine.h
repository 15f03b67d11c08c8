#pragma once

#include "models/core/link.h"
#include "models/core/memory_port.h"
#include "models/core/stepwise_block.h"
#include "models/host/cpu_config.h"
#include "models/protocol/command_stream.h"

namespace rastersim {

/// Holds each command that the bus carries by DMA until its words have been read from a ring buffer in the
/// shared memory, and writes read-back there. It reads one burst ahead. The words themselves stay in the
/// messages.
class dma_engine : public stepwise_block {
public:
    dma_engine(const sc_core::sc_module_name& name, const cpu_config& config, transfer_mode mode,
               std::uint64_t base);

    link_in commands{this, "commands", 1, "words"};
    link_out to_bus{this, "bus"};
    memory_port port{this, "memory", 4};

private:
    static constexpr std::uint64_t ring_bytes = cpu_config::dma_region_bytes / 2;

    bool step() override;
    void read_words(word count);
    void write_words(word count);

    transfer_mode mode_;
    std::uint64_t base_;
    std::vector<byte> burst_;
    std::uint64_t consumed_bytes_ = 0;
    std::uint64_t requested_bytes_ = 0;
    std::uint64_t written_bytes_ = 0;
    memory_port::ticket needed_ticket_ = 0;    ///< of the burst that holds the last consumed byte
    memory_port::ticket prefetch_ticket_ = 0;  ///< of the burst after it
};

}  // namespace rastersim
