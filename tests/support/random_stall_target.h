#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <deque>
#include <map>
#include <random>

#include "models/memory/storage.h"
#include "platform/memory_system.h"

namespace rastersim::testing_support {

/// A memory that takes every liberty of the base protocol: it uses all four phases and each short cut, stalls
/// at random, and carries out and answers its requests out of order. Link rastersim_memory to use it.
class random_stall_target : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<random_stall_target> socket{"socket"};

    SC_HAS_PROCESS(random_stall_target);
    random_stall_target(const sc_core::sc_module_name& name, storage& contents, unsigned seed)
        : sc_module(name), contents_(contents), random_(seed) {
        socket.register_nb_transport_fw(this, &random_stall_target::nb_transport_fw);
        socket.register_transport_dbg(this, &random_stall_target::execute);
        SC_METHOD(send_due_phases);
        sensitive << due_;
        dont_initialize();
    }

    /// How many responses overtook an earlier request.
    std::uint64_t reordered() const { return reordered_; }

private:
    struct planned_phase {
        tlm::tlm_generic_payload* payload;
        tlm::tlm_phase phase;
        std::uint64_t number;
    };

    tlm::tlm_sync_enum nb_transport_fw(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) {
        const ps arrival = kernel_time() + to_ps(delay);
        if (phase == tlm::END_RESP) {
            responding_ = false;
            next_response_ = arrival;
            due_.notify(delay);
            return tlm::TLM_COMPLETED;
        }
        const ps accepted = arrival + up_to(30 * ps_per_ns);
        const unsigned style = random_() % 6;
        ++requests_;
        if (style == 0 || (style == 1 && !responding_)) {
            execute(payload);
            delay = delay_until(accepted);
            if (style == 0) return tlm::TLM_COMPLETED;
            responding_ = true;
            phase = tlm::BEGIN_RESP;
            return tlm::TLM_UPDATED;
        }
        if (style > 3) plan(accepted, payload, tlm::END_REQ);
        plan(accepted + up_to(300 * ps_per_ns), payload, tlm::BEGIN_RESP);
        if (style != 3) return tlm::TLM_ACCEPTED;
        phase = tlm::END_REQ;
        delay = delay_until(accepted);
        return tlm::TLM_UPDATED;
    }

    void plan(ps time, tlm::tlm_generic_payload& payload, tlm::tlm_phase phase) {
        planned_.insert({time, {&payload, phase, requests_}});
        due_.notify(delay_until(time));
    }

    void send_due_phases() {
        const ps now = kernel_time();
        for (; !planned_.empty() && planned_.begin()->first <= now; planned_.erase(planned_.begin())) {
            const planned_phase& next = planned_.begin()->second;
            if (next.phase == tlm::END_REQ) send(next);
            if (next.phase == tlm::BEGIN_RESP) responses_.push_back(next);
        }
        for (; !responses_.empty() && !responding_ && next_response_ <= now; responses_.pop_front()) {
            const planned_phase& next = responses_.front();
            reordered_ += next.number < latest_answered_;
            latest_answered_ = std::max(latest_answered_, next.number);
            execute(*next.payload);
            responding_ = send(next) == tlm::TLM_ACCEPTED;
        }
        if (!planned_.empty()) due_.notify(to_sc_time(planned_.begin()->first - now));
        if (next_response_ > now) due_.notify(to_sc_time(next_response_ - now));
    }

    tlm::tlm_sync_enum send(planned_phase next) {
        sc_core::sc_time delay;
        return socket->nb_transport_bw(*next.payload, next.phase, delay);
    }

    unsigned execute(tlm::tlm_generic_payload& payload) {
        const unsigned bytes = payload.get_data_length();
        const bool fits = contents_.holds(payload.get_address(), bytes);
        payload.set_response_status(fits ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
        if (!fits) return 0;
        byte* cells = contents_.data() + payload.get_address();
        if (payload.is_read()) std::memcpy(payload.get_data_ptr(), cells, bytes);
        if (payload.is_write()) std::memcpy(cells, payload.get_data_ptr(), bytes);
        return bytes;
    }

    ps up_to(ps maximum) { return random_() % 3 == 0 ? 0 : random_() % maximum; }

    storage& contents_;
    std::mt19937 random_;
    std::multimap<ps, planned_phase> planned_;
    std::deque<planned_phase> responses_;
    sc_core::sc_event due_;
    bool responding_ = false;
    ps next_response_ = 0;
    std::uint64_t requests_ = 0;
    std::uint64_t latest_answered_ = 0;
    std::uint64_t reordered_ = 0;
};

/// Stands in for every memory of a pipeline, as its wiring_hooks::own_memory (through std::ref).
class random_stall_memories {
public:
    explicit random_stall_memories(unsigned seed) : seed_(seed) {}

    any_target_socket* operator()(const memory_connection& connection) {
        storage& contents =
            contents_.try_emplace({connection.role, connection.channel}, connection.bytes_with_samples)
                .first->second;
        const std::string name = "unruly_" + std::to_string(targets_.size());
        return &targets_.emplace_back(name.c_str(), contents, seed_++).socket;
    }

    std::uint64_t reordered() const {
        std::uint64_t sum = 0;
        for (const random_stall_target& target : targets_) sum += target.reordered();
        return sum;
    }

private:
    unsigned seed_;
    std::map<std::pair<memory_role, int>, storage> contents_;
    std::deque<random_stall_target> targets_;
};

}  // namespace rastersim::testing_support
