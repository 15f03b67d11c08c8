// What stands between a user's stage and the board. Each adapter tells the stage's monitor what it sees.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <optional>

#include "models/core/link.h"
#include "models/core/memory_port.h"
#include "models/core/request_queue.h"
#include "models/protocol/command.h"
#include "platform/stage_factories.h"
#include "platform/stage_monitor.h"

namespace rastersim {

/// The stage's input queue, and the thread that empties it.
class input_adapter final : public message_queue {
public:
    /// From a message with the tag `opens_work`, the stage is busy until an output_adapter closes that work.
    /// So a stage with a queue of its own does not seem idle.
    input_adapter(stage_monitor& monitor, const char* name, const queue_spec& spec,
                  std::optional<op> opens_work);

    tlm_utils::simple_initiator_socket<input_adapter> to_stage;
    /// Called with each message as the stage gets it.
    std::function<void(op)> on_delivery;

private:
    void on_push() override { pushed_event_.notify(); }
    void deliver_messages();

    stage_monitor& monitor_;
    std::optional<op> opens_work_;
    sc_core::sc_event pushed_event_;
    probe tag_probe_;
};

/// A block that takes the stage's requests on a socket, and carries them out in its own thread. It reports no
/// stage of its own.
class request_adapter : public block, public tlm::tlm_fw_transport_if<> {
public:
    /// The stage is in `wait_state` while a blocking request is open, or a non-blocking one is not yet
    /// accepted.
    request_adapter(const sc_core::sc_module_name& name, stage_monitor& monitor, stage_state wait_state);

    stage_output from_stage{"from_stage"};

    void report(run_record& record) const override { component::report(record); }

protected:
    /// Sets the response status. Returns the completion time; local time is then that of the acceptance.
    virtual ps serve(tlm::tlm_generic_payload& payload) = 0;

    stage_monitor& monitor_;

private:
    void run() final;
    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) final;
    void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) final;
    bool get_direct_mem_ptr(tlm::tlm_generic_payload&, tlm::tlm_dmi&) final { return false; }
    unsigned transport_dbg(tlm::tlm_generic_payload&) override { return 0; }

    stage_state wait_state_;
    request_queue requests_{from_stage};
};

/// Passes the stage's messages on.
class output_adapter final : public request_adapter {
public:
    output_adapter(const sc_core::sc_module_name& name, stage_monitor& monitor, message_rules rules,
                   std::optional<op> closes_work)
        : request_adapter(name, monitor, stage_state::blocked), rules_(rules), closes_work_(closes_work) {}

    link_out output{this, "output"};
    /// Called with each message that has been accepted, and the time.
    std::function<void(op, ps)> on_message;

private:
    ps serve(tlm::tlm_generic_payload& payload) override;

    message_rules rules_;
    std::optional<op> closes_work_;
};

/// Passes the stage's reads and writes on, through the arbiter and any cache. An ignore command flushes the
/// cache.
class memory_adapter final : public request_adapter {
public:
    memory_adapter(const sc_core::sc_module_name& name, stage_monitor& monitor, int requests_in_flight,
                   std::uint64_t bytes, bool is_display)
        : request_adapter(name, monitor, stage_state::memory),
          port(this, "port", requests_in_flight),
          bytes_(bytes),
          is_display_(is_display) {}

    memory_port port;

    bool is_free_running() const override { return is_display_; }

private:
    ps serve(tlm::tlm_generic_payload& payload) override;
    unsigned transport_dbg(tlm::tlm_generic_payload& payload) override;

    std::uint64_t bytes_;
    bool is_display_;
};

}  // namespace rastersim
