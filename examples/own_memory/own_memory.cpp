// Replaces the XZ's depth memory with an approximately-timed module that knows only TLM-2.0.
#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <iostream>

#include "models/checker/protocol_checker.h"
#include "models/core/simulation.h"
#include "platform/pipeline.h"
#include "testbench/workload/workload.h"

using sc_core::SC_NS;
using sc_core::sc_time;

/// Takes in 4 bytes every 5 ns, and answers 200 ns after the last of them.
struct remote_memory : sc_core::sc_module {
    tlm_utils::simple_target_socket<remote_memory> socket{"socket"};
    tlm_utils::peq_with_get<tlm::tlm_generic_payload> due{"due"};
    sc_core::sc_event response_ended;
    std::vector<unsigned char> cells;
    std::size_t bursts = 0;

    SC_HAS_PROCESS(remote_memory);
    explicit remote_memory(const sc_core::sc_module_name& name) : sc_module(name) {
        socket.register_nb_transport_fw(this, &remote_memory::nb_transport_fw);
        socket.register_transport_dbg(this, &remote_memory::access);
        SC_THREAD(respond);
    }

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_time& delay) {
        if (phase == tlm::END_RESP) {
            response_ended.notify(delay);
            return tlm::TLM_COMPLETED;
        }
        const unsigned words = (payload.get_data_length() + 3) / 4;
        delay += words * sc_time(5, SC_NS);
        due.notify(payload, delay + sc_time(200, SC_NS));
        phase = tlm::END_REQ;
        return tlm::TLM_UPDATED;
    }

    void respond() {
        for (;; wait(due.get_event())) {
            while (tlm::tlm_generic_payload* payload = due.get_next_transaction()) {
                access(*payload);
                ++bursts;
                tlm::tlm_phase phase = tlm::BEGIN_RESP;
                sc_time delay;
                if (socket->nb_transport_bw(*payload, phase, delay) == tlm::TLM_ACCEPTED)
                    wait(response_ended);
            }
        }
    }

    unsigned access(tlm::tlm_generic_payload& payload) {
        const unsigned bytes = payload.get_data_length();
        const bool fits = payload.get_address() + bytes <= cells.size();
        payload.set_response_status(fits ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
        if (fits && payload.is_read())
            std::memcpy(payload.get_data_ptr(), &cells[payload.get_address()], bytes);
        if (fits && payload.is_write())
            std::memcpy(&cells[payload.get_address()], payload.get_data_ptr(), bytes);
        return fits ? bytes : 0;
    }
};

int sc_main(int argc, char* argv[]) {
    using namespace rastersim;
    const pipeline_config config;
    const auto workload = open_workload(argc > 1 ? argv[1] : "synthetic:tmesh,area=500,z", config.planes);

    remote_memory depth("remote_memory");
    protocol_checkers checkers;
    wiring_hooks hooks = checkers.hooks();
    hooks.own_memory = [&](const memory_connection& connection) -> any_target_socket* {
        if (connection.role != memory_role::depth) return nullptr;
        depth.cells.resize(connection.bytes);
        return &depth.socket;
    };
    const pipeline board("board", config, workload.get(), hooks);

    simulation::current().run();
    checkers.check_finished();
    const run_record record = simulation::current().record();
    std::cout << depth.bursts << " depth bursts in " << 1e3 * to_seconds(record.simulated) << " ms\n"
              << "crc32 " << std::hex << record.frames.back().crc32 << "\n";
    return 0;
}
