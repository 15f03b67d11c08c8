/* A driver for the board's register interface. */
#pragma once

#include <rastersim_registers.h>

#include "memory_map.h"

#define BOARD(name) RASTERSIM_REGISTER(REGISTERS_BASE, RASTERSIM_REG_##name)
/* Submits a command. Floating-point operands go through to_word. */
#define SUBMIT(name, ...)                                                        \
    submit_command(RASTERSIM_CMD_##name, (const uint32_t[]){0, __VA_ARGS__} + 1, \
                   sizeof((const uint32_t[]){0, __VA_ARGS__}) / sizeof(uint32_t) - 1)

static inline uint32_t to_word(float value) {
    const union {
        float value;
        uint32_t bits;
    } both = {value};
    return both.bits;
}

void enable_interrupts(void);
/* Commands go to the FIFO port, except between these two calls. The second waits until the ring is empty. */
void start_ring(void);
void stop_ring(void);
void submit_command(uint32_t code, const uint32_t* operands, uint32_t operand_count);
/* Lets the board fetch what has been submitted. */
void flush_ring(void);

/* Each sleeps until an interrupt has reported the event. */
void wait_for_fence(uint32_t value);
void wait_for_retrace(void);
/* Returns the number of words in the next reply, which READBACK_PORT then gives. */
uint32_t wait_for_reply(void);

/* The low word of a performance counter's sum over all frames. */
uint32_t read_counter(const char* name);
uint32_t get_interrupt_count(void);
