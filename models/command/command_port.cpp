#include "models/command/command_port.h"

namespace rastersim {
namespace {

/// Behind the FIFO, this many words of pixel data take one queue entry.
constexpr word max_data_words = 256;

}  // namespace

command_port::command_port(const sc_core::sc_module_name& name, const register_config& config,
                           word fifo_words, reply_queue& replies, interrupt_unit& interrupts)
    : block(name, "bus"),
      timing_(config.timing),
      replies_(replies),
      interrupts_(interrupts),
      parser_(*this, config.validate, std::clamp<word>(fifo_words / 4, 1, max_data_words)) {}

void command_port::run() {
    unlock();
    suspend_for_user(ended_, stage_state::starved, *get_parent_object());
}

void command_port::await_unlock() {
    ++waiter_count_;
    while (is_locked_) sc_core::wait(unlocked_);
    --waiter_count_;
}

ps command_port::carry_words(const byte* data, word word_count, word elapsed_words) {
    const dma_timing& dma = timing_.dma;
    for (word i = 0; i < word_count && !is_ended_; ++i) {
        if (i >= elapsed_words)
            work((dma.get_data_clocks(i + 1) - dma.get_data_clocks(i)) * dma.clock_period);
        word value = 0;
        std::memcpy(&value, data + i * sizeof value, sizeof value);
        byte_count_ += sizeof value;
        parser_.push(value);
    }
    expect(stage_state::starved);
    return now();
}

void command_port::start_burst() {
    stall_until(kernel_time(), stage_state::starved);
    ++dma_start_count_;
    work(timing_.dma.start_clocks * timing_.dma.clock_period);
    expect(stage_state::memory);
}

void command_port::end_burst(const byte* data, word word_count) {
    stall_until(kernel_time(), stage_state::memory);
    carry_words(data, word_count, 0);
    synchronize();
}

void command_port::reset() {
    stall_until(kernel_time(), stage_state::starved);
    parser_.reset();
    expect(stage_state::starved);
    synchronize();
}

void command_port::take_message(const command& message, word word_count) {
    const word flags = get_flags(message.code);
    if (const auto mark = draws_.find_draw(message)) begin_draw(mark->number);
    if ((flags & command_flags::reply) != 0) [[unlikely]] {
        using purpose = reply_queue::purpose;
        return send_request(message, word_count,
                            message.code == op::finish ? purpose::finish : purpose::readback);
    }
    if (!has_unfenced_command_ && message.code != op::end_of_stream) [[unlikely]] {
        synchronize();
        has_unfenced_command_ = true;
    }
    send(to_fifo, message, word_count);
    if (message.code == op::swap_buffers) end_frame();
    if (message.code == op::end_of_stream) {
        synchronize();
        is_ended_ = true;
        ended_.notify(sc_core::SC_ZERO_TIME);
    }
}

/// Behind the FIFO a fence is a `finish` that nothing waits for.
void command_port::take_fence(word value) {
    send_request({op::finish}, 2, reply_queue::purpose::fence, value);
}

void command_port::send_request(const command& request, word word_count, reply_queue::purpose use,
                                word fence_value) {
    synchronize();
    has_unfenced_command_ = use == reply_queue::purpose::readback;
    replies_.expect_reply(request.code, use, fence_value);
    send(to_fifo, request, word_count);
    if (use != reply_queue::purpose::finish) return;
    while (replies_.has_pending())
        suspend(replies_.get_retired_event(), stage_state::blocked, replies_.from_raster);
    stall_until(kernel_time(), stage_state::blocked);
}

void command_port::take_error(port_error error, word header, const std::string& cause) {
    synchronize();
    interrupts_.raise_error(error, header, cause);
}

void command_port::report(run_record& record) const {
    block::report(record);
    record.ratings["bus.peak_bytes_per_second"] =
        timing_.dma.width_bits / 8.0 / to_seconds(timing_.dma.clock_period);
}

}  // namespace rastersim
