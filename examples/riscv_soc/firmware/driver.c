#include "driver.h"

#include "system.h"

#define RING_BYTES 0x40000u
#define MSTATUS_INTERRUPTS_ON 0x8u
#define MIE_EXTERNAL 0x800u

/* Interrupts are off between the test and the sleep, or one could be missed. wfi still wakes on it. */
#define SLEEP_UNTIL(condition)                                                          \
    for (int is_met = 0; !is_met;) {                                                    \
        __asm__ volatile("csrc mstatus, %0" : : "r"(MSTATUS_INTERRUPTS_ON) : "memory"); \
        is_met = (condition);                                                           \
        if (!is_met) __asm__ volatile("wfi");                                           \
        __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_INTERRUPTS_ON) : "memory"); \
    }

static volatile uint32_t completed_fence;
static volatile uint32_t retrace_count;
static volatile uint32_t interrupt_count;
static int uses_ring;
static uint32_t write_offset;
static uint32_t known_read_offset;

__attribute__((interrupt, aligned(4))) static void handle_interrupt(void) {
    const uint32_t sources = BOARD(INTERRUPT_STATUS);
    BOARD(INTERRUPT_STATUS) = sources;
    require((sources & RASTERSIM_INTERRUPT_ERROR) == 0, "the board must report no error");
    if (sources & RASTERSIM_INTERRUPT_FENCE) completed_fence = BOARD(FENCE);
    if (sources & RASTERSIM_INTERRUPT_RETRACE) ++retrace_count;
    ++interrupt_count;
}

void enable_interrupts(void) {
    BOARD(INTERRUPT_ENABLE) = RASTERSIM_INTERRUPT_FENCE | RASTERSIM_INTERRUPT_RETRACE |
                              RASTERSIM_INTERRUPT_READBACK | RASTERSIM_INTERRUPT_ERROR;
    __asm__ volatile("csrw mtvec, %0" : : "r"(handle_interrupt));
    __asm__ volatile("csrs mie, %0" : : "r"(MIE_EXTERNAL));
    __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_INTERRUPTS_ON));
}

void start_ring(void) {
    BOARD(RING_BASE_LOW) = DRAM_RING_OFFSET;
    BOARD(RING_SIZE) = RING_BYTES;
    BOARD(RING_ENABLE) = 1;
    write_offset = known_read_offset = 0;
    uses_ring = 1;
}

void stop_ring(void) {
    flush_ring();
    while (BOARD(STATUS) & RASTERSIM_STATUS_RING_BUSY) continue;
    BOARD(RING_ENABLE) = 0;
    uses_ring = 0;
}

void flush_ring(void) {
    BOARD(RING_WRITE_OFFSET) = write_offset;
}

static void submit_word(uint32_t value) {
    if (!uses_ring) {
        BOARD(FIFO_PORT) = value;
        return;
    }
    /* One word stays free, since equal offsets mean an empty ring. */
    const uint32_t next_offset = (write_offset + sizeof value) % RING_BYTES;
    while (next_offset == known_read_offset) {
        flush_ring();
        known_read_offset = BOARD(RING_READ_OFFSET);
    }
    *(volatile uint32_t*)(DRAM_BASE + DRAM_RING_OFFSET + write_offset) = value;
    write_offset = next_offset;
}

void submit_command(uint32_t code, const uint32_t* operands, uint32_t operand_count) {
    submit_word(RASTERSIM_HEADER(code, operand_count));
    for (uint32_t i = 0; i < operand_count; ++i) submit_word(operands[i]);
}

void wait_for_fence(uint32_t value) {
    SLEEP_UNTIL(completed_fence >= value);
}

void wait_for_retrace(void) {
    const uint32_t earlier_count = retrace_count;
    SLEEP_UNTIL(retrace_count != earlier_count);
}

uint32_t wait_for_reply(void) {
    SLEEP_UNTIL(BOARD(READBACK_LEVEL) > 0);
    return BOARD(READBACK_PORT);
}

static int is_counter_selected(const char* name) {
    for (uint32_t i = 0;; ++i) {
        const uint32_t letters = RASTERSIM_REGISTER(REGISTERS_BASE, RASTERSIM_REG_COUNTER_NAME + i / 4 * 4);
        if ((char)(letters >> i % 4 * 8) != name[i]) return 0;
        if (name[i] == '\0') return 1;
    }
}

uint32_t read_counter(const char* name) {
    const uint32_t counter_count = BOARD(COUNTER_COUNT);
    for (uint32_t index = 0; index < counter_count; ++index) {
        BOARD(COUNTER_SELECT) = index;
        if (is_counter_selected(name)) return BOARD(COUNTER_TOTAL_LOW);
    }
    require(0, "read_counter: name must be that of a counter");
    return 0;
}

uint32_t get_interrupt_count(void) {
    return interrupt_count;
}
