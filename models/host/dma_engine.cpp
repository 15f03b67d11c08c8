#include "models/host/dma_engine.h"

#include "models/host/dma_rules.h"

namespace rastersim {

dma_engine::dma_engine(const sc_core::sc_module_name& name, const cpu_config& config, transfer_mode mode,
                       std::uint64_t base)
    : stepwise_block(name, "dma"), mode_(mode), base_(base), burst_(config.dma_burst_bytes) {
    set_input(&commands);
    add_load(key(), port.get_stall_time());
}

bool dma_engine::step() {
    const message received = commands.receive();
    const command next{static_cast<op>(received.tag), received.size, received.words};
    if (next.code == op::host_dma) {
        write_words(next.u(0));
    } else if (is_sent_by_dma(mode_, next.code, received.weight)) {
        read_words(received.weight + count_dma_code_words(mode_, next));
    }
    if (next.code == op::host_transfer) mode_ = get_transfer_mode(next);
    if (next.code == op::end_of_stream) port.finish_all();
    to_bus.send(received.tag, received.words, received.size, received.weight);
    if (next.code == op::swap_buffers) end_frame();
    return next.code != op::end_of_stream;
}

void dma_engine::read_words(word count) {
    const auto bytes = static_cast<word>(burst_.size());
    consumed_bytes_ += sizeof(word) * count;
    for (; requested_bytes_ < consumed_bytes_ + bytes; requested_bytes_ += bytes) {
        needed_ticket_ = std::exchange(
            prefetch_ticket_,
            port.read(base_ + requested_bytes_ % ring_bytes, burst_.data(), bytes, access_hint::no_data));
    }
    port.finish(needed_ticket_);
}

void dma_engine::write_words(word count) {
    for (const std::uint64_t end = written_bytes_ + sizeof(word) * count; written_bytes_ < end;) {
        const std::uint64_t bytes =
            std::min(end - written_bytes_, burst_.size() - written_bytes_ % burst_.size());
        port.write(base_ + ring_bytes + written_bytes_ % ring_bytes, burst_.data(), static_cast<word>(bytes),
                   access_hint::no_data);
        written_bytes_ += bytes;
    }
}

}  // namespace rastersim
