#pragma once

#include "models/command/register_config.h"
#include "models/command/reply_queue.h"
#include "models/protocol/command_links.h"

namespace rastersim {

/// Carries command words over the bus, and writes the commands to the FIFO. It runs in the thread of the CPU
/// or of the DMA engine, ahead of the kernel, and lets the kernel catch up before any change that a register
/// shows.
class command_port : public block, command_parser::listener {
public:
    /// Gives one thread the port.
    class lock {
    public:
        explicit lock(command_port& port) : port_(port) {
            if (port_.is_locked_) [[unlikely]]
                port_.await_unlock();
            port_.is_locked_ = true;
        }
        lock(const lock&) = delete;
        ~lock() { port_.unlock(); }

    private:
        command_port& port_;
    };

    command_port(const sc_core::sc_module_name& name, const register_config& config, word fifo_words,
                 reply_queue& replies, interrupt_unit& interrupts);

    link_out to_fifo{this, "fifo"};

    /// A CPU's store or burst that starts at `time`. Returns when it is complete. Needs a `lock`.
    ps store_words(const byte* data, word word_count, ps time) {
        stall_until(time, stage_state::starved);
        ++store_count_;
        work(timing_.single_word);
        return carry_words(data, word_count, 1);
    }
    /// Takes the start time of a DMA burst, after which the owner of the `lock` reads the memory.
    void start_burst();
    /// Carries the words of that burst, which the memory has delivered at the kernel's time.
    void end_burst(const byte* data, word word_count);
    /// Needs a `lock`.
    void reset();

    bool is_busy() const { return has_unfenced_command_ || replies_.has_pending(); }
    bool is_ended() const { return is_ended_; }
    void report(run_record& record) const override;

private:
    void run() override;
    void await_unlock();
    void unlock() {
        is_locked_ = false;
        if (waiter_count_ > 0) [[unlikely]]
            unlocked_.notify();
    }
    /// The time of the first `elapsed_words` has been spent. Returns the time after the last.
    ps carry_words(const byte* data, word word_count, word elapsed_words);
    void take_message(const command& message, word word_count) override;
    void take_fence(word value) override;
    void take_error(port_error error, word header, const std::string& cause) override;
    void send_request(const command& request, word word_count, reply_queue::purpose use,
                      word fence_value = 0);

    access_timing timing_;
    reply_queue& replies_;
    interrupt_unit& interrupts_;
    command_parser parser_;
    draw_counter draws_{false};
    bool is_locked_ = true;  ///< until the block's own thread has started
    int waiter_count_ = 0;
    bool has_unfenced_command_ = false;
    bool is_ended_ = false;
    sc_core::sc_event unlocked_;
    sc_core::sc_event ended_;

    counter byte_count_{this, "bytes", "Bytes moved, in both directions"};
    counter store_count_{this, "stores", "Stores and bursts to the FIFO port"};
    counter dma_start_count_{this, "dma_starts", "DMA transfers started"};
};

}  // namespace rastersim
