#pragma once

#include <deque>
#include <functional>

#include "models/small/clocked/clocked_block.h"
#include "models/small/clocked/host_port.h"
#include "models/small/clocked/output_port.h"
#include "models/small/tiny3d/vertex_unit.h"

namespace rastersim {

/// Kevin Qian's Tiny3D: six buttons turn a cube, whose corners show as dots on VGA pins.
class tiny3d_chip : public clocked_block {
public:
    static constexpr word line_cycles = 800;
    static constexpr word frame_cycles = 525 * line_cycles;
    static constexpr word visible_columns = 640;
    static constexpr word visible_rows = 480;
    /// The bits of uo_out that carry colour: R1, G1, B1 from bit 0, and R0, G0, B0 from bit 4.
    static constexpr byte color_pins = 0x77;

    tiny3d_chip(const sc_core::sc_module_name& name, const tiny3d_config& config);

    /// ui_in is at address 0, and rst_n at address 1. A write holds from the cycle in which it arrives.
    host_port inputs{this, "inputs"};
    /// uo_out, a byte for each cycle. The address is 800 * row + column, or `frame_cycles` while reset holds
    /// the raster still.
    output_port vga{"vga"};
    /// Called after every `frame_cycles`, with the angles as they were in the first cycle of row 480 by that
    /// count. The chip stops if it returns false.
    std::function<bool(const cube_angles&)> on_frame;

    void report(run_record& record) const override;

private:
    void run() override;
    void take_inputs();
    word run_cycles(word maximum);
    void draw(word cycles);
    void clock_registers();
    void sample_buttons();
    void show_pins(word cycles);
    void show_registers(ps time);

    const word sample_cycles_;
    vertex_unit vertices_;
    byte buttons_ = 0;
    bool in_reset_ = false;
    bool held_ = false;  ///< reset has cleared every register
    word column_ = 0;
    word row_ = 0;
    word prescaler_ = 0;
    cube_angles angles_{};
    std::array<byte, line_cycles> line_{};

    counter samples_{this, "samples", "Times that the buttons were sampled"};
    counter angle_steps_{this, "angle_steps", "Steps of an angle, either way"};
    counter vertices_done_{this, "vertices", "Vertices rotated about three axes and stored"};
    counter vertex_time_{this, "vertex_ps", "Time that the vertex state machine was at work"};
    counter vertex_error_{this, "vertex_error_millipixels",
                          "Distance from where real arithmetic puts a vertex, summed over the vertices"};
    counter mixed_passes_{this, "mixed_passes", "Passes over the cube in which an angle changed"};
    counter reset_cycles_{this, "reset_cycles", "Cycles with rst_n low"};

    signal rst_n_{this, "rst_n", 1};
    signal ui_in_{this, "ui_in", 8};
    signal uo_out_{this, "uo_out", 8};
    signal hsync_{this, "hsync", 1};
    signal vsync_{this, "vsync", 1};
    std::array<signal, 3> colors_{signal(this, "red", 2), signal(this, "green", 2), signal(this, "blue", 2)};
    signal column_signal_{this, "col", 10};
    signal row_signal_{this, "row", 10};
    signal vblank_{this, "vblank", 1};
    std::array<signal, 3> angle_signals_{signal(this, "angle_x", 8), signal(this, "angle_y", 8),
                                         signal(this, "angle_z", 8)};
    signal step_{this, "vertex_state", 4, vertex_unit::state_names};
    signal index_{this, "vertex_index", 3};
    std::deque<signal> engine_signals_;  ///< sine, cosine, x, y, z
    std::deque<signal> dot_signals_;     ///< sx0, sy0, sx1, ...
};

}  // namespace rastersim
