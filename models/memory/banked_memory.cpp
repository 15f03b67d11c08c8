#include "models/memory/banked_memory.h"

#include <cmath>

#include "models/memory/memory_client.h"
#include "models/memory/memory_ratings.h"

namespace rastersim {
namespace {

void raise_to(counter& total, std::uint64_t value) {
    total += subtract_or_zero(value, total.value());
}

}  // namespace

banked_memory::banked_memory(const sc_core::sc_module_name& name, const memory_config& config,
                             std::uint64_t bytes, std::uint64_t bank_bytes)
    : component(name, config.name()), energy_rates_(config) {
    memory_device device = config.get_device();
    if (device.pages_in_sequence == 0) {
        if (bank_bytes == 0) bank_bytes = bytes / device.bank_count;
        device.pages_in_sequence =
            std::max<std::uint64_t>(divide_up<std::uint64_t>(bank_bytes, device.get_page_bytes()), 1);
    }
    controller_ = device.scheduler == scheduler_kind::fr_fcfs
                      ? make_queued_controller(*this, device, bytes)
                      : make_immediate_controller(*this, device, bytes);
    add_load(key(), busy_);
    SC_METHOD(show_refreshes);
}

banked_memory::~banked_memory() = default;

tlm::tlm_target_socket<>& banked_memory::add_client(const std::string& label) {
    const std::string numbered_label = label + "_" + std::to_string(clients_.size());
    const std::string name = std::string(basename()) + "_" + numbered_label;
    controller_->probes.add_client(numbered_label);
    return clients_.emplace_back(controller_->make_client(name.c_str(), label, clients_.size()))->socket;
}

/// Refreshes are normally done when the next access finds them overdue, which is too late for a waveform.
void banked_memory::show_refreshes() {
    memory_scheduler& scheduler = controller_->get_scheduler();
    const ps interval = scheduler.get_device().refresh_interval;
    if (!controller_->probes.is_recording() || interval == 0 || simulation::current().has_ended()) return;
    scheduler.advance_to(kernel_time());
    next_trigger(to_sc_time(interval));
}

void banked_memory::start_of_simulation() {
    component::start_of_simulation();
    if (get_arbiter().get_client_count() > 0 || controller_->get_deferring_target() != nullptr) {
        for (const auto& client : clients_) client->arbitrate_if_external();
    }
    memory_probes& probes = controller_->probes;
    controller_->is_observed = probes.is_recording() || controller_->on_request;
    if (probes.is_recording())
        controller_->get_scheduler().on_refresh = [&probes](ps from, ps until) {
            probes.show_refresh(from, until);
        };
}

void banked_memory::end_frame() {
    memory_scheduler& scheduler = controller_->get_scheduler();
    scheduler.advance_to(kernel_time());
    // What can be is counted here, which keeps it off the path of each access.
    for (const auto& client : clients_) client->update_counters();
    const auto sum_clients = [this](auto member) {
        std::uint64_t sum = 0;
        for (const auto& client : clients_) sum += (*client.*member).value();
        return sum;
    };
    raise_to(bytes_read_, sum_clients(&memory_client::bytes_read));
    raise_to(bytes_written_, sum_clients(&memory_client::bytes_written));
    raise_to(serial_bytes_, sum_clients(&memory_client::serial_bytes));
    raise_to(block_bytes_, sum_clients(&memory_client::block_bytes));
    raise_to(masked_bytes_, sum_clients(&memory_client::masked_bytes));
    raise_to(page_hits_, sum_clients(&memory_client::page_hits));
    raise_to(page_misses_, sum_clients(&memory_client::page_misses));
    raise_to(page_miss_time_, sum_clients(&memory_client::page_miss_time));
    raise_to(overhead_time_, sum_clients(&memory_client::overhead_time));
    raise_to(transfer_time_, sum_clients(&memory_client::transfer_time));
    raise_to(busy_, sum_clients(&memory_client::busy) + scheduler.get_refresh_time());
    raise_to(refresh_time_, scheduler.get_refresh_time());
    raise_to(refreshes_, scheduler.get_refresh_count());
    const auto rows = scheduler.get_row_statistics(kernel_time(), page_misses_.value());
    raise_to(activates_, rows.activates);
    update_energy(rows.active_time);
    component::end_frame();
}

void banked_memory::update_energy(ps active_time) {
    const auto get_energy = [](double rate, std::uint64_t count) -> std::uint64_t {
        return std::llround(rate * static_cast<double>(count));
    };
    const memory_energy_rates& rates = energy_rates_;
    raise_to(activate_energy_, get_energy(rates.activate_pj, activates_.value()));
    raise_to(read_energy_, get_energy(rates.read_pj_per_byte, bytes_read_.value() - serial_bytes_.value()));
    raise_to(write_energy_,
             get_energy(rates.write_pj_per_byte, bytes_written_.value() - block_bytes_.value()));
    raise_to(refresh_energy_, get_energy(rates.refresh_pj, refreshes_.value()));
    raise_to(background_energy_,
             get_energy(rates.standby_watts, kernel_time()) + get_energy(rates.open_page_watts, active_time));
    raise_to(energy_, activate_energy_.value() + read_energy_.value() + write_energy_.value() +
                          refresh_energy_.value() + background_energy_.value());
}

void banked_memory::report(run_record& record) const {
    component::report(record);
    for (const auto& [name, value] : get_memory_ratings(controller_->get_scheduler().get_device()))
        record.ratings[key() + "." + name] += value;
}

}  // namespace rastersim
