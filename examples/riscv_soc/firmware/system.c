#include "system.h"

#include "memory_map.h"

#define CONSOLE(offset) (*(volatile uint32_t*)(CONSOLE_BASE + (offset)))
#define MSTATUS_FPU_ON 0x2000u

int main(void);

__attribute__((used)) static void run_main(void) {
    __asm__ volatile("csrs mstatus, %0" : : "r"(MSTATUS_FPU_ON));
    CONSOLE(CONSOLE_EXIT) = (uint32_t)main();
}

__attribute__((naked, section(".text.reset"))) void reset_handler(void) {
    __asm__ volatile("li sp, %0\n j run_main" : : "i"(SRAM_BYTES));
}

void print_text(const char* text) {
    while (*text != '\0') CONSOLE(CONSOLE_CHARACTER) = (uint8_t)*text++;
}

void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    CONSOLE(CONSOLE_CHARACTER) = '0' + number % 10;
}

void require(int is_met, const char* rule) {
    if (is_met) return;
    print_text(rule);
    print_text("\n");
    CONSOLE(CONSOLE_EXIT) = 1;
}
