#pragma once

#include <random>

#include "models/core/machine_config.h"
#include "models/core/memory_port.h"
#include "models/core/simulation.h"
#include "models/memory/banked_memory.h"
#include "platform/memory_system.h"

namespace rastersim::memory_bench {

using settings = std::vector<std::pair<std::string, std::string>>;

struct memories : machine_config, memories_config {
    explicit memories(const settings& changes = {}) {
        for (const auto& [key, value] : changes) set(key, value);
        check();
    }
    const char* kind() const override { return "memories"; }
    std::vector<const parameter_group*> groups() const override { return memories_config::groups(); }
    void check() const override { memories_config::check(); }
};

/// Calls a memory directly, as a user's own initiator would, with no kernel running.
class direct_memory {
public:
    explicit direct_memory(const memory_config& config, std::uint64_t bytes = 1 << 24)
        : memory(sc_core::sc_gen_unique_name("memory"), config, bytes),
          calls(memory.add_client("test").get_base_interface()) {}

    /// Returns when the answer comes. `last` then holds the rest of the timing.
    ps access(ps time, tlm::tlm_command command, std::uint64_t address, word bytes,
              access_hint hint = access_hint::plain) {
        data.resize(bytes);
        prepare(command, address);
        last.hint = hint;
        last.requested = last.accepted = last.free = time;
        payload.set_extension(&last);
        sc_core::sc_time delay = to_sc_time(time);
        calls.b_transport(payload, delay);
        payload.clear_extension(&last);
        return to_ps(delay);
    }
    void prepare(tlm::tlm_command command, std::uint64_t address) {
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(data.data());
        payload.set_data_length(data.size());
        payload.set_streaming_width(data.size());
        payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    }

    banked_memory memory;
    tlm::tlm_fw_transport_if<>& calls;
    tlm::tlm_generic_payload payload;
    memory_access last;
    std::vector<byte> data;
};

inline std::uint64_t get_total(banked_memory& memory, const std::string& name) {
    run_record record;
    record.frames.push_back({});
    memory.end_frame();
    memory.report(record);
    return record.counters.at(memory.key() + "." + name).total;
}

/// Clients with scripts on a memory_system. The run is one frame, which ends with the last script that ends.
class bench : public sc_core::sc_module {
public:
    class client : public block {
    public:
        using script = std::function<void(client&)>;
        client(const sc_core::sc_module_name& name, bench& home, int in_flight, bool is_display, script steps)
            : block(name, static_cast<const char*>(name)),
              port(this, "port", in_flight),
              home_(home),
              is_display_(is_display),
              steps_(std::move(steps)) {}
        bool is_free_running() const override { return is_display_; }

        memory_port port;

    private:
        void run() override {
            steps_(*this);
            port.finish_all();
            synchronize();
            end_frame();
            if (--home_.running_ > 0) return;
            simulation::current().get_recorder().end_frame(*this, 0, {});
            simulation::current().finish();
        }

        bench& home_;
        bool is_display_;
        script steps_;
    };

    bench(const sc_core::sc_module_name& name, const settings& changes,
          const std::function<void(bench&)>& build, wiring_hooks hooks = {})
        : sc_module(name),
          config(changes),
          system(memory_map(config, frame_layout(planes), 2), std::move(hooks)) {
        build(*this);
    }

    void add(const char* name, memory_role role, int channel, int in_flight, client::script steps) {
        const bool is_display = std::string(name) == "display";
        auto& added = clients_.emplace_back(
            std::make_unique<client>(name, *this, in_flight, is_display, std::move(steps)));
        system.connect(added->port, role, name, channel);
        ++running_;
    }

    run_record run() {
        simulation::current().run();
        return simulation::current().record();
    }

    memories config;
    planes_config planes;
    memory_system system;

private:
    std::vector<std::unique_ptr<client>> clients_;
    int running_ = 0;
};

}  // namespace rastersim::memory_bench
