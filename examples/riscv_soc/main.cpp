// A RISC-V CPU and a graphics board that share one DRAM. The CPU runs firmware/, which drives the board's
// registers. Usage: riscv_soc [--lockstep] [KEY=VALUE...]
#include <iostream>
#include <print>

#include "firmware/memory_map.h"
#include "models/memory/banked_memory.h"
#include "platform/machine_file.h"
#include "platform/register_board/register_board.h"
#include "riscv_cpu.h"
#include "testbench/output/output_set.h"
#include "testbench/output/png.h"
#include "testbench/results/results.h"

using namespace rastersim;

class soc : public sc_core::sc_module {
public:
    soc(const sc_core::sc_module_name& name, const pipeline_config& config)
        : sc_module(name),
          dram("dram", config.memories.shared_memory, DRAM_BYTES),
          board("gpu", config, {.has_aperture = true},
                {.own_memory = std::bind_front(&soc::connect_dram, this)}),
          cpu("cpu", 200, FIRMWARE_PATH) {
        cpu.add_region(DRAM_BASE, DRAM_BYTES).bind(dram.add_client("cpu"));
        cpu.add_region(REGISTERS_BASE, 0x4000).bind(board.get_register_socket());
        cpu.add_region(APERTURE_BASE, 0x10000000).bind(board.get_aperture_socket());
        cpu.interrupt.bind(board.get_interrupt());
        board.get_dma_socket().bind(dram.add_client("ring"));
    }

    banked_memory dram;
    register_board board;
    riscv_cpu cpu;

private:
    any_target_socket* connect_dram(const memory_connection& connection) {
        if (connection.bytes > DRAM_CPU_OFFSET) {
            throw std::invalid_argument(std::format("the board must need at most {} bytes of DRAM, got {}",
                                                    DRAM_CPU_OFFSET, connection.bytes));
        }
        return &dram.add_client(connection.client);
    }
};

int sc_main(int argc, char* argv[]) try {
    std::vector<std::string> overrides{"memory.organization=shared", "memory.texture_size_kib=4096",
                                       "planes.width_pixels=640", "planes.height_pixels=480",
                                       "display.mode=640x480_60"};
    overrides.insert(overrides.end(), argv + 1, argv + argc);
    simulation::current().lockstep = std::erase(overrides, "--lockstep") > 0;
    run_info info;
    pipeline_config config;
    load_machine(config, info.machine = "generic", overrides);
    soc chip("soc", config);

    output_set outputs;
    chip.board.get_recorder().on_frame = [&](std::size_t frame, const run_recorder::image_decoder& decode) {
        outputs.write(std::format("torus-{:04}.png", frame), encode_png(decode()));
    };
    simulation::current().run();
    outputs.commit();

    info.workload = "RISC-V firmware";
    info.kind = config.kind();
    info.settings = settings_of(config);
    std::println("\n{}\nThe CPU executed {} instructions. Images: torus-*.png",
                 summary(chip.board.get_record(), info), chip.cpu.get_instruction_count());
    return chip.cpu.get_exit_status() == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
