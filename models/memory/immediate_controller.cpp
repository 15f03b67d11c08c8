// The controller and clients of the schedulers that respond within the call.
#include "models/memory/memory_client.h"
#include "models/memory/timing/in_order_scheduler.h"
#include "models/memory/timing/split_datapath_scheduler.h"

namespace rastersim {
namespace {

static_assert(storage::block_bytes <= access_attributes::padding_bytes);

template <class Scheduler>
struct immediate_controller final : memory_controller {
    immediate_controller(component& memory, const memory_device& device, std::uint64_t bytes)
        : memory_controller(memory, device, bytes), scheduler(device) {}

    memory_scheduler& get_scheduler() override { return scheduler; }
    std::unique_ptr<memory_client> make_client(const char* name, const std::string& label,
                                               std::size_t index) override;

    Scheduler scheduler;
};

template <class Scheduler>
class immediate_client final : public memory_client {
public:
    immediate_client(const sc_core::sc_module_name& name, memory_controller& controller,
                     const std::string& label, std::size_t index)
        : memory_client(name, controller, label, index),
          half_(label == "color"   ? datapath_half::first
                : label == "depth" ? datapath_half::second
                                   : datapath_half::both) {
        for (std::size_t i = 0; i < access_hints; ++i) {
            const auto hint = static_cast<access_hint>(i);
            for (const bool writes : {false, true})
                routes_[i][writes] =
                    hint == access_hint::no_data ? serve_any : get_route(get_cycle(hint, writes));
        }
    }

private:
    using route = tlm::tlm_sync_enum (*)(immediate_client&, payload_type&, sc_core::sc_time&);

    immediate_controller<Scheduler>& get_controller() const {
        return static_cast<immediate_controller<Scheduler>&>(controller_);
    }

    [[gnu::always_inline]] Scheduler& select_scheduler() const {
        Scheduler& scheduler = get_controller().scheduler;
        if constexpr (std::is_same_v<Scheduler, split_datapath_scheduler>) scheduler.select_half(half_);
        return scheduler;
    }

    static route get_route(memory_cycle cycle) {
        switch (cycle) {
            case memory_cycle::read: return serve_segment<memory_cycle::read>;
            case memory_cycle::write_back: return serve_segment<memory_cycle::write_back>;
            case memory_cycle::block_write: return serve_segment<memory_cycle::block_write>;
            case memory_cycle::transfer: return serve_segment<memory_cycle::transfer>;
            default: return serve_segment<memory_cycle::write>;
        }
    }

    tlm::tlm_sync_enum nb_transport_fw(payload_type& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
        const memory_request* const request = find_request(payload);
        if (request == nullptr || phase != tlm::BEGIN_REQ) [[unlikely]] {
            if (external_) return external_->requests.nb_transport_fw(payload, phase, delay);
            return phase == tlm::BEGIN_REQ ? serve_any(*this, payload, delay) : tlm::TLM_ACCEPTED;
        }
        return routes_[static_cast<int>(request->access.hint)][payload.get_command()](*this, payload, delay);
    }

    ps schedule(payload_type& payload, memory_access& access, memory_cycle cycle) override {
        Scheduler& scheduler = select_scheduler();
        const word bytes = payload.get_data_length();
        const ps busy_before = busy.value();
        if (access.accepted >= scheduler.get_next_refresh()) scheduler.advance_to(access.accepted);
        memory_scheduler::slot slot{access.accepted, 0};
        word moved_bytes = 0;
        scheduler.get_map().for_each_segment(payload.get_address(), bytes, [&](const page_segment& segment) {
            moved_bytes += scheduler.get_map().pad_to_bursts(segment);
            slot = scheduler.serve(slot.free, cycle, segment, [&](const bus_usage& usage) {
                count_usage(cycle, usage);
                count_segment(usage.is_page_hit);
                if (controller_.is_observed) controller_.probes.show_transfer(cycle, segment, usage);
            });
        });
        count_access(cycle, cycle == memory_cycle::transfer ? bytes : moved_bytes,
                     std::min(access.useful_bytes, bytes));
        count_latency(slot.done - access.requested);
        access.free = slot.free;
        access.service = busy.value() - busy_before;
        return slot.done;
    }

    [[gnu::noinline]] static tlm::tlm_sync_enum serve_any(immediate_client& client, payload_type& payload,
                                                          sc_core::sc_time& delay) {
        const ps done = client.serve(payload, client.kernel_.after(delay), get_access(payload));
        delay = client.kernel_.delay_until(done);
        return tlm::TLM_COMPLETED;
    }

    /// Nearly every access comes from a memory_port and is one segment, and most fit one padded block. Each
    /// kind of cycle gets code of its own for that, which leaves all else to tail calls and so saves few
    /// registers.
    template <memory_cycle Cycle, bool IsOneBlock = Cycle != memory_cycle::transfer>
    [[gnu::noinline]] static tlm::tlm_sync_enum serve_segment(immediate_client& client, payload_type& payload,
                                                              sc_core::sc_time& delay) {
        memory_access& access = static_cast<memory_request&>(payload).access;
        const word bytes = payload.get_data_length();
        if (IsOneBlock && (bytes - 1 >= storage::block_bytes || !access.padded)) [[unlikely]]
            return serve_segment<Cycle, false>(client, payload, delay);

        immediate_controller<Scheduler>& controller = client.get_controller();
        Scheduler& scheduler = client.select_scheduler();
        const page_segment segment = scheduler.get_map().locate(payload.get_address(), bytes);
        if (bytes == 0 || segment.page >= controller.full_page_count || !scheduler.is_one_segment(segment))
            [[unlikely]] {
            return serve_any(client, payload, delay);
        }
        const ps accepted = scheduler.get_acceptance_time(client.kernel_.after_unscaled(delay));
        if (accepted >= client.fast_path_end_) [[unlikely]] {
            // A scan line lasts about as long as a refresh interval.
            if (Cycle != memory_cycle::transfer || !client.has_fast_path())
                return advance_and_serve(client, payload, delay);
            client.advance_to(accepted);
        }
        access.accepted = accepted;
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        if (IsOneBlock) client.template move_block<Cycle>(controller.contents, payload, access);
        client.count_access(
            Cycle, Cycle == memory_cycle::transfer ? bytes : scheduler.get_map().pad_to_bursts(segment),
            access.useful_bytes);
        ps service = 0;
        const memory_scheduler::slot slot = scheduler.serve(
            accepted, Cycle, segment, [&](const bus_usage& usage) __attribute__((always_inline)) {
                service += client.count_usage(Cycle, usage);
                client.count_segment(usage.is_page_hit);
            });
        delay = client.kernel_.delay_until_unscaled(slot.done);
        access.free = slot.free;
        access.service = service;
        const ps latency = slot.done - access.requested;
        if (!IsOneBlock) return client.finish_access(latency, &payload);
        if (!client.has_bin_for_latency(latency)) [[unlikely]]
            return client.finish_access(latency, nullptr);
        client.count_latency(latency);
        return tlm::TLM_COMPLETED;
    }

    template <memory_cycle Cycle>
    [[gnu::always_inline]] void move_block(storage& contents, const payload_type& payload,
                                           const memory_access& access) {
        const std::uint64_t address = payload.get_address();
        const word bytes = payload.get_data_length();
        if (!is_write(Cycle)) return contents.read_block(address, payload.get_data_ptr());
        if (Cycle == memory_cycle::write_back || access.kept_bits == nullptr)
            return contents.write_block(address, payload.get_data_ptr(), bytes);
        masked_bytes += bytes;
        contents.write_blocks(address, payload.get_data_ptr(), bytes, access.kept_bits);
    }

    /// `unmoved` is null if the data has been moved.
    [[gnu::noinline]] tlm::tlm_sync_enum finish_access(ps latency, payload_type* unmoved) {
        count_latency(latency);
        if (unmoved != nullptr) move_data(*unmoved, static_cast<memory_request*>(unmoved)->access);
        return tlm::TLM_COMPLETED;
    }

    bool has_fast_path() const { return !controller_.is_observed && time_scale::is_unscaled(); }

    [[gnu::noinline]] static tlm::tlm_sync_enum advance_and_serve(immediate_client& client,
                                                                  payload_type& payload,
                                                                  sc_core::sc_time& delay) {
        if (!client.has_fast_path()) return serve_any(client, payload, delay);
        client.advance_to(client.get_controller().scheduler.get_acceptance_time(client.kernel_.after(delay)));
        const auto hint = static_cast<int>(static_cast<memory_request&>(payload).access.hint);
        return client.routes_[hint][payload.get_command()](client, payload, delay);
    }

    /// Does what has become due by the time that an access is accepted.
    [[gnu::always_inline]] void advance_to(ps accepted) {
        Scheduler& scheduler = get_controller().scheduler;
        if (accepted >= scheduler.get_next_refresh()) scheduler.advance_to(accepted);
        fast_path_end_ = std::min(scheduler.get_next_refresh(), update_interval(accepted));
    }

    void reset_statistics() override {
        memory_client::reset_statistics();
        fast_path_end_ = 0;
    }

    datapath_half half_;
    /// By hint, and by TLM command: read or write.
    std::array<std::array<route, 2>, access_hints> routes_{};
    ps fast_path_end_ = 0;  ///< no refresh is due before this, and the interval stays the same
};

template <class Scheduler>
std::unique_ptr<memory_client> immediate_controller<Scheduler>::make_client(const char* name,
                                                                            const std::string& label,
                                                                            std::size_t index) {
    return std::make_unique<immediate_client<Scheduler>>(name, *this, label, index);
}

}  // namespace

std::unique_ptr<memory_controller> make_immediate_controller(component& memory, const memory_device& device,
                                                             std::uint64_t bytes) {
    const auto make = [&]<class Scheduler> -> std::unique_ptr<memory_controller> {
        return std::make_unique<immediate_controller<Scheduler>>(memory, device, bytes);
    };
    using enum page_mode_level;
    if (device.is_synchronous) return make.operator()<in_order_scheduler>();
    if (device.has_split_datapath) return make.operator()<split_datapath_scheduler>();
    switch (get_page_mode_level(device)) {
        case one_bank: return make.operator()<page_mode_scheduler<one_bank>>();
        case banked: return make.operator()<page_mode_scheduler<banked>>();
        default: return make.operator()<page_mode_scheduler<packet>>();
    }
}

}  // namespace rastersim
