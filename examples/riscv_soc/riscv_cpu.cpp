#include "riscv_cpu.h"

#include <cstdio>
#include <format>
#include <fstream>
#include <utility>

#include "firmware/memory_map.h"
#include "models/core/simulation.h"

namespace {

constexpr std::uint32_t wfi_instruction = 0x10500073;
constexpr std::uint32_t mstatus_mie = 1 << 3;
constexpr std::uint32_t mstatus_mpie = 1 << 7;
constexpr std::uint32_t mstatus_mpp_machine = 3 << 11;
constexpr std::uint32_t external_interrupt = 11;

void check_unicorn(uc_err error, const std::string& operation) {
    if (error != UC_ERR_OK) throw std::runtime_error(std::format("{}: {}", operation, uc_strerror(error)));
}

}  // namespace

riscv_cpu::riscv_cpu(const sc_core::sc_module_name& name, double clock_mhz, const std::string& firmware_path)
    : sc_module(name), sram_(SRAM_BYTES / 4), period_(1 / clock_mhz, sc_core::SC_US) {
    std::ifstream firmware(firmware_path, std::ios::binary);
    firmware.read(reinterpret_cast<char*>(sram_.data()), SRAM_BYTES);
    if (firmware.gcount() == 0 || !firmware.eof())
        throw std::runtime_error(
            std::format("{} must be a file of 1 to {} bytes", firmware_path, SRAM_BYTES - 1));
    check_unicorn(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, std::out_ptr(engine_)), "uc_open");
    check_unicorn(uc_mem_map_ptr(engine_.get(), 0, SRAM_BYTES, UC_PROT_ALL, sram_.data()), "uc_mem_map_ptr");

    const auto on_console = [](uc_engine*, std::uint64_t offset, unsigned, std::uint64_t value, void* cpu) {
        static_cast<riscv_cpu*>(cpu)->write_console(offset, value);
    };
    check_unicorn(uc_mmio_map(engine_.get(), CONSOLE_BASE, 0x1000, nullptr, nullptr, on_console, this),
                  "uc_mmio_map");
    const uc_cb_hookcode_t on_instruction = [](uc_engine*, std::uint64_t address, std::uint32_t, void* cpu) {
        static_cast<riscv_cpu*>(cpu)->start_instruction(address);
    };
    uc_hook hook{};
    check_unicorn(uc_hook_add(engine_.get(), &hook, UC_HOOK_CODE, reinterpret_cast<void*>(on_instruction),
                              this, std::uint64_t{0}, std::uint64_t{SRAM_BYTES - 1}),
                  "uc_hook_add");
    SC_THREAD(run);
    set_stack_size(std::size_t{8} << 20);
}

tlm::tlm_initiator_socket<>& riscv_cpu::add_region(std::uint32_t base, std::uint32_t bytes) {
    const auto on_load = [](uc_engine*, std::uint64_t offset, unsigned size, void* data) -> std::uint64_t {
        region& target = *static_cast<region*>(data);
        return target.cpu->access(target, tlm::TLM_READ_COMMAND, offset, size, 0);
    };
    const auto on_store = [](uc_engine*, std::uint64_t offset, unsigned size, std::uint64_t value,
                             void* data) {
        region& target = *static_cast<region*>(data);
        target.cpu->access(target, tlm::TLM_WRITE_COMMAND, offset, size, value);
    };
    region& added = regions_.emplace_back(this);
    check_unicorn(uc_mmio_map(engine_.get(), base, bytes, on_load, &added, on_store, &added), "uc_mmio_map");
    return added.socket;
}

/// Unicorn has no interrupt input, so it is stopped for each trap and each wfi.
void riscv_cpu::run() {
    rastersim::simulation::current().guard([this] {
        for (;;) {
            const uc_err error = uc_emu_start(engine_.get(), program_counter_, SRAM_BYTES, 0, 0);
            if (error != UC_ERR_OK || !bus_error_.empty()) {
                throw std::runtime_error(std::format("{}: {} at pc {:#x}", name(),
                                                     bus_error_.empty() ? uc_strerror(error) : bus_error_,
                                                     program_counter_));
            }
            synchronize();
            if (exit_status_.value_or(0) != 0)
                throw std::runtime_error(std::format("the firmware exited with status {}", *exit_status_));
            if (exit_status_) return;
            if (sram_[program_counter_ / 4] == wfi_instruction) {
                while (!interrupt.read()) wait(interrupt.posedge_event());
                program_counter_ += 4;
            }
            if (takes_interrupt()) enter_trap();
        }
    });
}

void riscv_cpu::start_instruction(std::uint32_t address) {
    program_counter_ = address;
    if (lead_ >= quantum_) synchronize();
    if (sram_[address / 4] == wfi_instruction || takes_interrupt()) {
        uc_emu_stop(engine_.get());
        return;
    }
    lead_ += period_;
    ++instruction_count_;
}

bool riscv_cpu::takes_interrupt() const {
    return interrupt.read() && (read_register(UC_RISCV_REG_MSTATUS) & mstatus_mie) != 0 &&
           (read_register(UC_RISCV_REG_MIE) >> external_interrupt & 1) != 0;
}

void riscv_cpu::enter_trap() {
    write_register(UC_RISCV_REG_MEPC, program_counter_);
    write_register(UC_RISCV_REG_MCAUSE, 1U << 31 | external_interrupt);
    write_register(UC_RISCV_REG_MSTATUS,
                   (read_register(UC_RISCV_REG_MSTATUS) & ~mstatus_mie) | mstatus_mpie | mstatus_mpp_machine);
    program_counter_ = read_register(UC_RISCV_REG_MTVEC) & ~3U;
}

std::uint32_t riscv_cpu::access(region& target, tlm::tlm_command command, std::uint64_t offset,
                                unsigned bytes, std::uint32_t value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(std::min<unsigned>(bytes, sizeof value));
    payload.set_streaming_width(payload.get_data_length());
    target.socket->b_transport(payload, lead_);
    // Whether a target waits or adds to the delay must not move the instant at which an interrupt is seen.
    synchronize();
    if (!payload.is_response_ok()) {
        bus_error_ = std::format("{} for offset {:#x} of {}", payload.get_response_string(), offset,
                                 target.socket.name());
        uc_emu_stop(engine_.get());
    }
    return value;
}

void riscv_cpu::write_console(std::uint64_t offset, std::uint32_t value) {
    if (offset == CONSOLE_CHARACTER) std::putchar(static_cast<int>(value));
    if (offset != CONSOLE_EXIT) return;
    exit_status_ = value;
    uc_emu_stop(engine_.get());
}

/// It also lets the interrupt line take any value that it gets at this instant.
void riscv_cpu::synchronize() {
    wait(std::exchange(lead_, sc_core::SC_ZERO_TIME));
    rastersim::simulation::current().settle(rastersim::simulation::sampling_rank);
}

std::uint32_t riscv_cpu::read_register(int id) const {
    std::uint64_t value = 0;
    uc_reg_read(engine_.get(), id, &value);
    return static_cast<std::uint32_t>(value);
}

void riscv_cpu::write_register(int id, std::uint32_t value) {
    const std::uint64_t wide = value;
    uc_reg_write(engine_.get(), id, &wide);
}
