#include "testbench/run/memory_harness.h"

#include "models/core/error.h"
#include "models/core/memory_port.h"
#include "models/core/simulation.h"
#include "models/core/text.h"
#include "models/memory/banked_memory.h"
#include "testbench/run/memory_trace_writer.h"
#include "testbench/workload/requests/request_patterns.h"
#include "testbench/workload/requests/request_trace.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

struct memory_machine_config : machine_config {
    memory_config memory{"shared_memory", memory_kind::sdram, 64, 1};

    const char* kind() const override { return "memory"; }
    std::vector<const parameter_group*> groups() const override { return {&memory}; }
    void check() const override { memory.check(); }
};

/// Offers each request as soon as its clock has come and the one before it has been accepted. The run is one
/// frame, which ends with the last data transfer.
class request_player : public block {
public:
    request_player(const sc_core::sc_module_name& name, const memory_device& device, banked_memory& memory,
                   const harness_context& context)
        : block(name, "requests"),
          memory_(memory),
          context_(context),
          clock_period_(device.page_cycle),
          burst_(device.get_full_burst_bytes()) {
        port_.socket.bind(memory.add_client("requests"));
    }

    std::unique_ptr<request_source> source;

private:
    void run() override {
        constexpr std::uint64_t interrupt_check_interval = 4096;
        access_attributes attributes(access_hint::no_data);
        attributes.is_posted = true;
        const auto bytes = static_cast<word>(burst_.size());
        while (const std::optional<traced_request> request = source->read_request()) {
            stall_until(request->clock * clock_period_, stage_state::starved);
            const std::uint64_t address = request->address - request->address % bytes;
            request->is_write ? port_.write(address, burst_.data(), bytes, attributes)
                              : port_.read(address, burst_.data(), bytes, attributes);
            ++(request->is_write ? write_count_ : read_count_);
            if (port_.get_last_ticket() % interrupt_check_interval == 0 && context_.interrupted()) break;
        }
        port_.stall_until(memory_.drain());
        clock_count_ += divide_up(now(), clock_period_);
        get_recorder().end_frame(*this, 0, [] { return rgb_image(); });
        simulation::current().finish();
    }

    banked_memory& memory_;
    const harness_context& context_;
    ps clock_period_;
    std::vector<byte> burst_;
    memory_port port_{this, "port", 64};

    counter clock_count_{this, "clocks", "Memory clocks to the end of the last data transfer"};
    counter read_count_{this, "reads", "Read requests"};
    counter write_count_{this, "writes", "Write requests"};
};

class memory_harness : public harness {
public:
    memory_harness(const memory_config& config, harness_context& context)
        : device_(config.get_device()),
          size_(device_.get_capacity() > 0 ? std::min(device_.get_capacity(), max_size) : max_size),
          // One burst more, so that an address near the end has a whole one.
          memory_("shared_memory", config, size_ + device_.get_full_burst_bytes(), unlimited_bank_bytes),
          player_("requests", device_, memory_, context) {
        if (context.memory_trace != nullptr)
            memory_.set_request_observer(
                trace_writer_.emplace("memory_trace", config, *context.memory_trace).get_observer());
        if (!context.workload.empty()) open_requests(context.workload);
    }

    std::optional<double> progress() const override {
        if (trace_bytes_ == 0) return std::nullopt;
        return static_cast<double>(trace_reader_->get_bytes_read()) / static_cast<double>(trace_bytes_);
    }

private:
    static constexpr std::uint64_t max_size = std::uint64_t{1} << 36;
    static constexpr std::uint64_t unlimited_bank_bytes = 1 << 20;

    void open_requests(const std::string& workload) {
        constexpr std::string_view prefix = "synthetic:";
        if (lower_case(workload).starts_with(prefix)) {
            player_.source = located_at(workload, [&] {
                return make_request_pattern(workload.substr(prefix.size()), device_.get_full_burst_bytes(),
                                            size_);
            });
            return;
        }
        auto reader = std::make_unique<request_trace_reader>(
            workload, open_input(workload), request_limits{size_, max_trace_time / device_.page_cycle});
        trace_reader_ = reader.get();
        trace_bytes_ = size_of_file(workload);
        player_.source = std::move(reader);
    }

    memory_device device_;
    std::uint64_t size_;
    banked_memory memory_;
    request_player player_;
    std::optional<memory_trace_writer> trace_writer_;
    const request_trace_reader* trace_reader_ = nullptr;
    std::uint64_t trace_bytes_ = 0;
};

}  // namespace

machine_kind memory_machine_kind() {
    return {"memory",
            []() -> std::unique_ptr<machine_config> { return std::make_unique<memory_machine_config>(); },
            [](const machine_config& config, harness_context& context) -> std::unique_ptr<harness> {
                return std::make_unique<memory_harness>(
                    static_cast<const memory_machine_config&>(config).memory, context);
            }};
}

}  // namespace rastersim
