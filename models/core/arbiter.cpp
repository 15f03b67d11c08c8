#include "models/core/arbiter.h"

#include <format>
#include <span>
#include <utility>

#include "models/core/simulation.h"

namespace rastersim {

arbiter::arbiter(const char* name, policy rule)
    : sc_object(name), policy_(rule), simulation_(simulation::current()) {}

void arbiter::set_policy(policy rule) {
    policy_ = rule;
    for (queue_entry& client : queue_) {
        const request_priority priority = client.process->get_priority();
        const bool takes_turns = priority == request_priority::display && rule != policy::display_first;
        client.first_rank =
            std::to_underlying(takes_turns ? request_priority::normal : priority) * max_clients;
    }
}

int arbiter::join(local_time& client) {
    const auto found = std::ranges::find(clients_, &client, &client_state::process);
    if (found != clients_.end()) return static_cast<int>(found - clients_.begin());
    if (clients_.size() == max_clients)
        throw std::length_error(std::format("{}: more than {} clients", name(), max_clients));
    const auto index = static_cast<int>(clients_.size());
    clients_.push_back({&client, index, std::make_unique<sc_core::sc_event>()});
    queue_.push_back({&client, never, index, 0});
    set_policy(policy_);
    return index;
}

[[gnu::always_inline]] inline std::uint64_t arbiter::get_sort_key(const queue_entry& request) const {
    // Requests lie within a block's lead of each other, so a delay from a recent time leaves bits for the
    // rank.
    constexpr std::uint64_t rank_count = 8 * max_clients;
    const ps delay = std::max(request.request_time, origin_) - origin_;
    const std::uint64_t rank = request.first_rank + ((request.client - get_next_turn()) & (max_clients - 1));
    return (delay * rank_count + rank) * max_clients + request.client;
}

[[gnu::always_inline]] inline void arbiter::sort_requests() {
    origin_ = std::max(origin_, free_time_);
    std::uint64_t first_key = never;
    for (const queue_entry& request : std::span(queue_).first(requester_count_))
        first_key = std::min(first_key, get_sort_key(request));
    first_key_ = first_key;
}

void arbiter::wake_first() {
    sort_requests();
    get_event(get_first()).notify();
}

void arbiter::wake_if_overtaken() {
    const int awake = get_first();
    sort_requests();
    if (get_first() != awake) get_event(get_first()).notify();
}

/// In lockstep no bound is trusted.
ps arbiter::get_earliest_request(int observer, int first_position) const {
    if (simulation_.lockstep) return 0;
    const local_time& process = *clients_[observer].process;
    ps earliest = never;
    for (const queue_entry& other : std::span(queue_).subspan(first_position)) {
        if (other.client != observer)
            earliest = std::min(earliest, other.process->get_earliest_request(process));
    }
    return earliest;
}

[[gnu::always_inline]] inline void arbiter::move_client(int client, int position) {
    const int previous = std::exchange(clients_[client].position, position);
    if (previous == position) return;
    clients_[queue_[position].client].position = previous;
    std::swap(queue_[previous], queue_[position]);
}

inline void arbiter::sleep(int client, ps deadline) {
    clients_[client].process->suspend(get_event(client), stage_state::memory, *this, deadline);
}

/// A thread switch costs less if it needs no timed event. Returns whether any was woken.
bool arbiter::wake_idle_clients(ps time) {
    bool is_any_woken = false;
    for (const client_state& other : clients_) is_any_woken |= other.process->wake_if_due(time);
    return is_any_woken;
}

/// For the first requester. False after a wait for the kernel, in which others may have made requests.
[[gnu::always_inline]] inline bool arbiter::may_start(int client, ps start, ps& settled_time) {
    if (settled_time == start || start < get_earliest_request(client, requester_count_)) return true;
    if (!simulation_.lockstep && wake_idle_clients(start)) {
        sleep(client, kernel_time());
        return false;
    }
    const ps lead = start - kernel_time();
    if (!simulation_.lockstep && to_ps(sc_core::sc_time_to_pending_activity()) > lead) return true;
    if (lead > 0) {
        sleep(client, start);
    } else {
        simulation_.settle(simulation::arbitration_rank);
        settled_time = start;
    }
    return false;
}

ps arbiter::acquire(int client) {
    if (requester_count_ == 0) {
        origin_ = std::max(kernel_time(), free_time_);
        first_key_ = never;
    }
    move_client(client, requester_count_);
    queue_entry& request = queue_[requester_count_++];
    const ps request_time = request.request_time = request.process->now();
    first_key_ = std::min(first_key_, get_sort_key(request));
    for (ps settled_time = never;;) {
        if (is_held_ || get_first() != client) {
            sleep(client);
        } else if (const ps start = std::max(request_time, free_time_);
                   may_start(client, start, settled_time)) {
            move_client(client, --requester_count_);
            hold(client);
            return start;
        }
    }
}

}  // namespace rastersim
