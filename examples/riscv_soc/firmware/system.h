/* Start-up and console. */
#pragma once

#include <stdint.h>

void print_text(const char* text);
void print_number(uint32_t number);
/* Unless `is_met`, prints `rule` and stops with status 1. */
void require(int is_met, const char* rule);
