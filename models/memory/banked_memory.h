#pragma once

#include <memory>
#include <tlm>

#include "models/core/component.h"
#include "models/core/memory_access.h"
#include "models/memory/memory_controller.h"
#include "models/memory/memory_energy.h"

namespace rastersim {

/// A memory of any kind, zeroed at the start, with non-blocking, blocking and debug transport. Its arbiter
/// puts the requests of blocks, and of any other initiator beside them, in time order. With no block as a
/// client, it takes them in the order of the calls. It responds within the call, with the delay annotated,
/// unless its scheduler is `fr_fcfs`.
class banked_memory : public component {
public:
    /// Its counters and its load are reported under the name of `config`. `bank_bytes` is the size of a bank
    /// under `bank_row_column` with no stated capacity; by default the banks share `bytes` equally.
    banked_memory(const sc_core::sc_module_name& name, const memory_config& config, std::uint64_t bytes,
                  std::uint64_t bank_bytes = 0);
    ~banked_memory() override;

    /// A new socket, whose traffic is counted under `label`. Call it during elaboration.
    tlm::tlm_target_socket<>& add_client(const std::string& label);
    arbiter& get_arbiter() { return controller_->client_arbiter; }
    /// Call it during elaboration.
    void set_request_observer(request_observer observer) { controller_->on_request = std::move(observer); }
    /// Executes every accepted request, and returns when the data lines are free. No request may arrive
    /// before then.
    ps drain() { return controller_->get_scheduler().drain(); }

    /// The contents, for loading and inspecting outside simulated time.
    storage& contents() { return controller_->contents; }

    void end_frame() override;
    void report(run_record& record) const override;

private:
    SC_HAS_PROCESS(banked_memory);

    void start_of_simulation() override;
    void show_refreshes();
    void update_energy(ps active_time);

    std::unique_ptr<memory_controller> controller_;
    memory_energy_rates energy_rates_;
    std::vector<std::unique_ptr<memory_client>> clients_;

    counter bytes_read_{this, "bytes_read", "Bytes read, by all clients"};
    counter bytes_written_{this, "bytes_written", "Bytes written, by all clients"};
    counter serial_bytes_{this, "serial_bytes",
                          "Bytes read through a VRAM's serial port, which the peak leaves out"};
    counter block_bytes_{
        this, "block_bytes",
        "Bytes written by block writes without crossing the data lines, which the peak leaves out"};
    counter masked_bytes_{this, "masked_bytes", "Bytes that a VRAM's write mask saved from being read"};
    counter page_hits_{this, "page_hits", "Parts of bursts that found their page open"};
    counter page_misses_{this, "page_misses", "Parts of bursts that had to open their page"};
    counter activates_{this, "activates", "Pages opened"};
    counter refreshes_{this, "refreshes", "Refresh cycles"};
    counter busy_{this, "busy_ps", "Time in use: data, page misses, overheads, transfer cycles and refresh"};
    counter page_miss_time_{this, "page_miss_ps",
                            "Time that the data lines waited for a page or a turnaround"};
    counter overhead_time_{this, "overhead_ps", "Time in the overheads, latencies and gaps of bursts"};
    counter refresh_time_{this, "refresh_ps", "Time in refresh cycles"};
    counter transfer_time_{this, "transfer_ps",
                           "Time in transfer cycles, which load a VRAM's serial register"};

    counter activate_energy_{this, "activate_pj", "Energy of opening and closing pages"};
    counter read_energy_{this, "read_pj", "Energy of reading"};
    counter write_energy_{this, "write_pj", "Energy of writing"};
    counter refresh_energy_{this, "refresh_pj", "Energy of refresh"};
    counter background_energy_{this, "background_pj", "Energy of the standby currents"};
    counter energy_{this, "energy_pj", "The sum of the five energies"};
};

}  // namespace rastersim
