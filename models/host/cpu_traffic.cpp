#include "models/host/cpu_traffic.h"

#include <stdexcept>

#include "models/core/simulation.h"

namespace rastersim {

cpu_traffic::cpu_traffic(const sc_core::sc_module_name& name, const cpu_config& config, std::uint64_t base,
                         ps memory_clock_period)
    : block(name, "cpu", frame_cut::by_time),
      port(this, "memory", config.requests_in_flight),
      config_(config),
      base_(base),
      memory_clock_period_(memory_clock_period),
      burst_count_(config.get_working_set_bytes() / config.burst_bytes),
      data_(config.burst_bytes) {}

request_priority cpu_traffic::get_priority() const {
    using enum request_priority;
    return std::array{low, normal, high, highest}[std::to_underlying(config_.priority.get())];
}

void cpu_traffic::run() {
    // With no pause, a CPU that has priority and saturates the memory would stop the graphics for ever.
    constexpr std::uint64_t max_consecutive_accesses = 16;
    const bool has_priority = config_.priority > cpu_config::priority_level::normal;
    if (config_.trace.has_value() && trace.empty())
        throw std::logic_error(std::string(name()) + ": cpu.trace is set, but the trace has not been loaded");
    if (!trace.empty()) trace_clocks_ = std::ranges::max(trace, {}, &traced_request::clock).clock + 1;

    const access_attributes attributes(access_hint::no_data);
    const auto bytes = static_cast<word>(data_.size());
    for (std::uint64_t index = 0; !simulation::current().has_ended(); ++index) {
        const access next = trace.empty() ? generate_access(index) : get_traced_access(index);
        stall_until(next.due_time, stage_state::starved);
        const std::uint64_t address = base_ + next.burst_index * bytes;
        next.is_write ? port.write(address, data_.data(), bytes, attributes)
                      : port.read(address, data_.data(), bytes, attributes);
        if (has_priority && (index + 1) % max_consecutive_accesses == 0) {
            port.finish_all();
            port.stall_until(now() + memory_clock_period_);
        }
    }
    port.finish_all();
}

cpu_traffic::access cpu_traffic::generate_access(std::uint64_t index) {
    constexpr std::uint64_t resolution = 1'000'000;
    const auto draw_with_percent = [this](double percent) {
        return static_cast<double>(random_() % resolution) < percent / 100 * resolution;
    };
    burst_index_ =
        (draw_with_percent(config_.locality_percent) ? burst_index_ + 1 : random_()) % burst_count_;
    const double seconds = static_cast<double>(index + 1) * config_.burst_bytes / config_.bytes_per_second;
    return {static_cast<ps>(seconds * ps_per_second), burst_index_, draw_with_percent(config_.write_percent)};
}

cpu_traffic::access cpu_traffic::get_traced_access(std::uint64_t index) const {
    const traced_request& request = trace[index % trace.size()];
    return {(index / trace.size() * trace_clocks_ + request.clock) * memory_clock_period_,
            request.address / data_.size() % burst_count_, request.is_write};
}

/// Its traffic is a load on the memory, and it is no resource itself.
void cpu_traffic::report(run_record& record) const {
    block::report(record);
    record.loads.erase(key());
}

}  // namespace rastersim
