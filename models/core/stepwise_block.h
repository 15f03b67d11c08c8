#pragma once

#include "models/core/block.h"
#include "models/core/message_queue.h"

namespace rastersim {

/// A block that handles one message at a time.
///
/// Except in lockstep, such blocks share their threads: a thread that has made a step takes the next block
/// that is ready, the one built last first. So a message usually passes down the whole pipeline with no
/// thread switch. A step may wait like any other code; the other threads then continue.
class stepwise_block : public block {
public:
    stepwise_block(const sc_core::sc_module_name& name, std::string key);

    bool is_sequential() const final { return true; }

protected:
    /// The queue from which each step receives. A block with none makes its messages itself.
    void set_input(message_queue* input);
    /// Receives and handles one message. False after the last.
    virtual bool step() = 0;

private:
    void run() final;
    void end_of_thread() final {}
    bool is_ready() const { return !is_claimed_ && (input_ == nullptr || !input_->empty()); }
    stepwise_block* take_ready_block() const;

    const message_queue* input_ = nullptr;
    bool is_claimed_ = false;  ///< by a thread, or finished
    ready_set<stepwise_block>& blocks_;
    ready_flag ready_flag_;
    sc_core::sc_event own_thread_event_;
};

}  // namespace rastersim
