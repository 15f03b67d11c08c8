#pragma once

#include <deque>

#include "models/core/memory_port.h"
#include "models/small/clocked/clocked_block.h"
#include "models/small/clocked/host_port.h"
#include "models/small/fillrect/fill_registers.h"

namespace rastersim {

/// The FillRect circuit of Big Mess o' Wires: it writes a pixel on every clock, at address 256 * y + x.
class fill_engine : public clocked_block {
public:
    static constexpr int screen_pixels = 256;

    fill_engine(const sc_core::sc_module_name& name, const fillrect_config& config);

    host_port host{this, "host"};
    memory_port memory{this, "memory", 1};

private:
    void run() override;
    void write_register(word address, byte value);
    void fill();
    void write_row(byte y, byte first, word pixels, word rows_below);
    void show_row(byte y, byte first, word pixels, word rows_below);
    word slope(word address) const;

    const fill_circuit circuit_;
    const ps write_time_;
    fill_registers registers_{};
    std::array<byte, screen_pixels> colors_{};

    counter shapes_{this, "shapes", "Starts: rectangles and triangles"};
    counter rows_{this, "rows", "Times that X was loaded from the left edge"};
    counter writes_{this, "writes", "Pixels written, one to a clock"};
    counter register_writes_{this, "register_writes", "Bytes that the host wrote, start included"};

    std::array<signal*, fill_register::count> register_signals_{};
    std::deque<signal> circuit_signals_;
    // Comparators in the bounds and triangle circuits; zero detectors and down counters in the size circuit
    signal* row_ends_;
    signal* last_row_;
    signal* columns_left_ = nullptr;
    signal* rows_left_ = nullptr;
    signal start_{this, "start", 1};
    signal run_{this, "run", 1};
    signal x_{this, "x", 8};
    signal y_{this, "y", 8};
    signal address_{this, "address", 16};
    signal write_{this, "write", 1};
};

}  // namespace rastersim
