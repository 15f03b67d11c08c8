#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <unicorn/unicorn.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

/// An RV32IMF core under Unicorn, in machine mode, that takes a clock for each instruction. It runs from an
/// SRAM of its own at address 0, and has no cache: every other load and store is a blocking transaction.
class riscv_cpu : public sc_core::sc_module {
public:
    /// The firmware is a flat image of the SRAM.
    riscv_cpu(const sc_core::sc_module_name& name, double clock_mhz, const std::string& firmware_path);

    /// The machine external interrupt.
    sc_core::sc_in<bool> interrupt{"interrupt"};

    /// Returns a socket for `bytes` of the address space. Its addresses count from `base`.
    tlm::tlm_initiator_socket<>& add_region(std::uint32_t base, std::uint32_t bytes);

    /// Empty until the firmware has written to CONSOLE_EXIT.
    std::optional<std::uint32_t> get_exit_status() const { return exit_status_; }
    std::uint64_t get_instruction_count() const { return instruction_count_; }

private:
    SC_HAS_PROCESS(riscv_cpu);

    struct region {
        explicit region(riscv_cpu* owner) : cpu(owner), socket(sc_core::sc_gen_unique_name("region")) {}

        riscv_cpu* cpu;
        tlm_utils::simple_initiator_socket<riscv_cpu> socket;
    };

    void run();
    void start_instruction(std::uint32_t address);
    bool takes_interrupt() const;
    void enter_trap();
    std::uint32_t access(region& target, tlm::tlm_command command, std::uint64_t offset, unsigned bytes,
                         std::uint32_t value);
    void write_console(std::uint64_t offset, std::uint32_t value);
    void synchronize();
    std::uint32_t read_register(int id) const;
    void write_register(int id, std::uint32_t value);

    std::unique_ptr<uc_engine, decltype(&uc_close)> engine_{nullptr, uc_close};
    std::vector<std::uint32_t> sram_;
    std::deque<region> regions_;
    sc_core::sc_time period_;
    sc_core::sc_time quantum_{1, sc_core::SC_US};
    sc_core::sc_time lead_;  ///< over the kernel
    std::uint32_t program_counter_ = 0;
    std::uint64_t instruction_count_ = 0;
    std::optional<std::uint32_t> exit_status_;
    std::string bus_error_;
};
