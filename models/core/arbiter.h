#pragma once

#include <memory>
#include <vector>

#include "models/core/local_time.h"

namespace rastersim {

class simulation;

/// The request and grant lines of a memory that several processes use. The earliest request wins. Among those
/// that wait when the memory becomes free, their priorities and then the policy decide, never the order in
/// which threads ran.
class arbiter : public sc_core::sc_object {
public:
    enum class policy {
        fixed_priority,  ///< in the order that the clients joined
        round_robin,
        display_first  ///< a display first, then round robin
    };

    explicit arbiter(const char* name, policy rule = policy::display_first);

    policy get_policy() const { return policy_; }
    void set_policy(policy rule);

    /// Returns the client index. A process requests one access at a time, so all its ports share an index.
    int join(local_time& client);
    std::size_t get_client_count() const { return clients_.size(); }

    /// Returns when `client` may start, at or after its local time. It holds the memory until `release`.
    ps acquire(int client);
    void release(ps free_time) {
        is_held_ = false;
        free_time_ = free_time;
        if (requester_count_ != 0) [[unlikely]]
            wake_first();
    }
    ps get_free_time() const { return free_time_; }

    /// For a client that was granted `start`: no other requests before this, so until then it need not
    /// `acquire`.
    ps get_uncontested_time(int client, ps start) const {
        const bool is_contested = requester_count_ != 0 && queue_[0].request_time <= start;
        return is_contested ? 0 : get_earliest_request(client, 0);
    }
    /// An uncontested access that has ended within its call. It may change the order of later requests.
    [[gnu::always_inline]] void pass_through(int client, ps free_time) {
        last_granted_ = client;
        free_time_ = free_time;
        if (requester_count_ != 0) [[unlikely]]
            wake_if_overtaken();
    }
    /// For an uncontested access that has not ended within its call.
    void hold(int client) {
        is_held_ = true;
        last_granted_ = client;
    }

private:
    /// 64 raster engines, each with a list reader, and the other blocks.
    static constexpr int max_clients = 256;

    struct client_state {
        local_time* process;
        int position;  ///< in `queue_`
        std::unique_ptr<sc_core::sc_event> woken;
    };
    struct queue_entry {
        local_time* process;
        ps request_time;
        int client;
        int first_rank;  ///< of its priority
    };

    /// The lowest goes first. Its low bits are the client.
    std::uint64_t get_sort_key(const queue_entry& request) const;
    int get_next_turn() const { return policy_ == policy::fixed_priority ? 0 : last_granted_ + 1; }
    int get_first() const { return static_cast<int>(first_key_ % max_clients); }
    bool may_start(int client, ps start, ps& settled_time);
    sc_core::sc_event& get_event(int client) const {
        const client_state& state = clients_[client];
        return state.process->thread_event_ != nullptr ? *state.process->thread_event_ : *state.woken;
    }
    void sleep(int client, ps deadline = never);
    void sort_requests();
    bool wake_idle_clients(ps time);
    void wake_first();
    void wake_if_overtaken();
    void move_client(int client, int position);
    ps get_earliest_request(int observer, int first_position) const;

    policy policy_;
    std::vector<client_state> clients_;
    int requester_count_ = 0;
    ps free_time_ = 0;
    int last_granted_ = -1;
    ps origin_ = 0;                ///< no request can start before this
    std::uint64_t first_key_ = 0;  ///< among the requesters, once the memory is not held
    bool is_held_ = false;
    simulation& simulation_;
    std::vector<queue_entry> queue_;  ///< the requesters in any order, then the idle clients
};

}  // namespace rastersim
