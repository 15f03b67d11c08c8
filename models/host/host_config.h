#pragma once

#include "models/core/parameter.h"
#include "models/protocol/command_stream.h"

namespace rastersim {

struct host_config : parameter_group {
    host_config() : parameter_group("host") {}

    parameter<double> clock_mhz{this, "clock_mhz", 100, between(1, 100000), "CPU clock"};
    parameter<int> call_clocks{this, "call_clocks", 25, between(0, 10000),
                               "CPU clocks for each graphics call, before it stores anything"};
    parameter<int> store_clocks{this, "store_clocks", 12, between(0, 1000),
                                "CPU clocks for each uncached store to the board"};
    parameter<int> queued_stores{this, "queued_stores", 15, between(1, 256),
                                 "Words of vertex data that the CPU's write queue hands to the bus together; "
                                 "at most a quarter of the FIFO"};
    parameter<double> operation_clocks{this, "operation_clocks", 4, between(0, 1000),
                                       "CPU clocks for a floating-point multiply and add, with its operands"};
    choice<transfer_mode> transfer{this, "transfer", transfer_mode::stores, "stores vertex_dma burst_dma",
                                   "How commands are sent until a host_transfer command says otherwise"};
};

struct bus_config : parameter_group {
    bus_config() : parameter_group("bus") {}

    parameter<double> clock_mhz{this, "clock_mhz", 33, between(1, 10000), "Bus clock"};
    parameter<int> width_bits{this, "width_bits", 32, power_of_two(8, 512),
                              "Bits moved each clock of a burst"};
    parameter<int> store_clocks{this, "store_clocks", 4, between(1, 1000),
                                "Bus clocks for a single-word store, address included"};
    parameter<int> dma_start_clocks{this, "dma_start_clocks", 33, between(0, 10000),
                                    "Bus clocks from a DMA request to its first word"};
    parameter<int> burst_words{this, "burst_words", 1024, between(1, 1 << 20),
                               "Words after which a DMA starts anew, as at the end of a page of host memory"};

    /// The time of a single-word store or load.
    ps get_store_time() const {
        return (store_clocks - 1 + get_dma_timing().get_data_clocks(1)) * get_period(clock_mhz);
    }
    dma_timing get_dma_timing() const {
        return {get_period(clock_mhz), static_cast<word>(width_bits), static_cast<word>(dma_start_clocks),
                static_cast<word>(burst_words)};
    }
};

}  // namespace rastersim
