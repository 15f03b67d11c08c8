#include <iostream>

#include "models/protocol/register_map.h"

/// Prints rastersim_registers.h.
int main() {
    rastersim::write_register_header(std::cout);
    return std::cout.flush() ? 0 : 1;
}
