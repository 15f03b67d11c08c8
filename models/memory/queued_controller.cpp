// The controller and clients of the FR-FCFS scheduler. Data moves when a request is accepted, so every client
// sees the accesses in that order. A write is posted; a read's response follows when its commands have
// issued.
#include <deque>

#include "models/core/spawn.h"
#include "models/memory/memory_client.h"
#include "models/memory/timing/fr_fcfs_scheduler.h"

namespace rastersim {
namespace {

class queued_client;

struct queued_request final : fr_fcfs_scheduler::request {
    void on_transfer(const page_segment& segment, const bus_usage& usage, ps time, bool is_first) override;
    void on_completion(ps time) override;

    queued_client* client = nullptr;
    tlm::tlm_generic_payload* payload = nullptr;  ///< null if the request is posted
    ps requested = 0;
    ps done = 0;
};

class queued_controller final : public memory_controller, deferring_target {
public:
    queued_controller(component& memory, const memory_device& device, std::uint64_t bytes)
        : memory_controller(memory, device, bytes), scheduler(device) {
        spawn_method([this] { simulation::current().guard([this] { follow_kernel(); }); }, &wake_event_);
    }

    memory_scheduler& get_scheduler() override { return scheduler; }
    deferring_target* get_deferring_target() override { return this; }
    std::unique_ptr<memory_client> make_client(const char* name, const std::string& label,
                                               std::size_t index) override;

    queued_request& allocate_request(bool needs_response, ps accepted) {
        awaited_count_ += needs_response;
        if (needs_response || is_observed) wake_by(accepted);
        if (spare_requests_.empty()) return requests_.emplace_back();
        queued_request& request = *spare_requests_.back();
        spare_requests_.pop_back();
        return request;
    }
    /// The response waits, since the scheduler may be running inside a forward call.
    void retire_request(queued_request& request) {
        (request.payload != nullptr ? completed_requests_ : spare_requests_).push_back(&request);
    }

    fr_fcfs_scheduler scheduler;

private:
    ps get_read_latency() const override {
        const memory_device& device = scheduler.get_device();
        return device.jedec.cl + device.jedec.burst + device.extra_latency;
    }
    bool run_until_response(ps deadline) override {
        while (completed_requests_.empty()) {
            if (scheduler.get_next_command_time() >= deadline) return false;
            scheduler.issue_next(deadline);
        }
        send_responses();
        return true;
    }
    void wake_by(ps time) {
        if (time >= wake_time_) return;
        wake_time_ = time;
        wake_event_.notify(delay_until(time));
    }
    /// It runs no later than the last command of any read that has had no response.
    void follow_kernel() {
        wake_time_ = never;
        scheduler.advance_to(kernel_time());
        send_responses();
        if (awaited_count_ > 0 || is_observed) wake_by(scheduler.get_next_command_time());
    }
    void send_responses();

    std::deque<queued_request> requests_;
    std::vector<queued_request*> spare_requests_;
    std::vector<queued_request*> completed_requests_;
    std::size_t awaited_count_ = 0;
    sc_core::sc_event wake_event_;
    ps wake_time_ = never;
};

class queued_client final : public memory_client {
public:
    using memory_client::memory_client;

    void record_transfer(memory_cycle cycle, const page_segment& segment, bus_usage usage, ps time,
                         bool is_first) {
        count_usage(cycle, usage);
        if (is_first) count_segment(usage.is_page_hit);
        if (!controller_.is_observed) return;
        usage.ready = std::max(usage.ready, time);  // the kernel may have passed the start of the wait
        controller_.probes.show_transfer(cycle, segment, usage);
    }
    void record_completion(queued_request& request) {
        count_latency(request.done - request.requested);
        get_controller().retire_request(request);
    }
    void respond(payload_type& payload, ps time) {
        external_ ? external_->complete(payload, time) : responses_.send(payload, time);
    }

private:
    queued_controller& get_controller() const { return static_cast<queued_controller&>(controller_); }

    tlm::tlm_sync_enum nb_transport_fw(payload_type& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        if (external_) return external_->requests.nb_transport_fw(payload, phase, delay);
        if (phase == tlm::END_RESP) {
            responses_.end_response(delay);
            return tlm::TLM_COMPLETED;
        }
        if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
        const ps arrival = kernel_.after(delay);
        const ps accepted = get_controller().scheduler.get_acceptance_time(arrival);
        const ps done = serve(payload, arrival, get_access(payload));
        delay = kernel_.delay_until(done != never ? done : accepted);
        if (done != never) return tlm::TLM_COMPLETED;
        if (payload.has_mm()) payload.acquire();
        phase = tlm::END_REQ;
        return tlm::TLM_UPDATED;
    }

    ps schedule(payload_type& payload, memory_access& access, memory_cycle cycle) override {
        fr_fcfs_scheduler& scheduler = get_controller().scheduler;
        const address_map& map = scheduler.get_map();
        const word bytes = payload.get_data_length();
        count_access(cycle, map.pad_to_bursts(map.locate(payload.get_address(), bytes)),
                     std::min(access.useful_bytes, bytes));
        const bool is_posted = payload.is_write() || access.is_posted;
        queued_request& request = get_controller().allocate_request(!is_posted, access.accepted);
        request.cycle = cycle;
        request.client = this;
        request.payload = is_posted ? nullptr : &payload;
        request.requested = access.requested;
        access.free = scheduler.enqueue(access.accepted, request, payload.get_address(), bytes);
        // This request's own time is not known yet, so each reports that of those before it.
        access.service = busy.value() - std::exchange(reported_busy_time_, busy.value());
        return is_posted ? access.free + scheduler.get_device().extra_latency : never;
    }

    response_queue responses_{socket};
    ps reported_busy_time_ = 0;
};

void queued_request::on_transfer(const page_segment& segment, const bus_usage& usage, ps time,
                                 bool is_first) {
    client->record_transfer(cycle, segment, usage, time, is_first);
}

void queued_request::on_completion(ps time) {
    done = time;
    client->record_completion(*this);
}

void queued_controller::send_responses() {
    for (queued_request* request : completed_requests_) {
        request->client->respond(*request->payload, request->done);
        spare_requests_.push_back(request);
    }
    awaited_count_ -= completed_requests_.size();
    completed_requests_.clear();
}

std::unique_ptr<memory_client> queued_controller::make_client(const char* name, const std::string& label,
                                                              std::size_t index) {
    return std::make_unique<queued_client>(name, *this, label, index);
}

}  // namespace

std::unique_ptr<memory_controller> make_queued_controller(component& memory, const memory_device& device,
                                                          std::uint64_t bytes) {
    return std::make_unique<queued_controller>(memory, device, bytes);
}

}  // namespace rastersim
