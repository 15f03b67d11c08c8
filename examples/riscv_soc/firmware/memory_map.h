/* The SoC's addresses, for the firmware and the platform. */
#pragma once

#define SRAM_BYTES 0x20000u /* at address 0: code, data and stack */
#define CONSOLE_BASE 0x10000000u
#define CONSOLE_CHARACTER 0x0u
#define CONSOLE_EXIT 0x4u /* takes the exit status, and stops the CPU */
#define REGISTERS_BASE 0x20000000u
#define APERTURE_BASE 0x30000000u
#define DRAM_BASE 0x80000000u
#define DRAM_BYTES 0x2000000u

/* Offsets in the DRAM. The board's buffers and textures start at 0. */
#define DRAM_CPU_OFFSET 0x1800000u
#define DRAM_RING_OFFSET DRAM_CPU_OFFSET
#define DRAM_MESH_OFFSET (DRAM_CPU_OFFSET + 0x100000u)
