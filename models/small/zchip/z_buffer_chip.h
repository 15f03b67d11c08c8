#pragma once

#include "models/core/memory_port.h"
#include "models/small/clocked/clocked_block.h"
#include "models/small/clocked/host_port.h"
#include "models/small/clocked/output_port.h"
#include "models/small/zchip/evaluator.h"
#include "models/small/zchip/zchip_config.h"

namespace rastersim {

/// The Z-buffer chip of the University of Alberta's EE 552: it scans the whole plane for each triangle.
class z_buffer_chip : public clocked_block {
public:
    /// Each write is answered when the work that it starts has ended.
    enum address : word {
        reset_address = 0,     ///< pulses the reset pin, which clears both buffers
        read_out_address = 2,  ///< shows the grey buffer on the output pins, then raises done
        triangle_address = 4   ///< takes a whole `triangle_constants`, 16 bits a clock
    };

    z_buffer_chip(const sc_core::sc_module_name& name, const zchip_config& config);

    host_port host{this, "host"};
    memory_port depth{this, "depth", 1};
    memory_port grey{this, "grey", 1};
    /// The output bus: a write for each row, whose address is the row's number.
    output_port pixels{"pixels"};

    void report(run_record& record) const override;

private:
    enum class phase { idle, clear, load, scan, read_out };

    void run() override;
    tlm::tlm_response_status execute_command(const tlm::tlm_generic_payload& access);
    void take_write(word bytes);
    void clear();
    void scan_row(const triangle_constants& triangle, word y);
    void write_winners(word y);
    void read_out();
    void start_row(word y, int clocks_per_pixel, counter& time);
    void end_row();
    byte* depth_bytes(word x) { return reinterpret_cast<byte*>(&depths_[x]); }

    const linear_evaluator evaluator_;
    const word plane_;
    const int clocks_per_pixel_;
    std::vector<std::uint16_t> depths_;
    std::vector<byte> greys_;
    std::vector<byte> wins_;

    counter triangles_{this, "triangles", "Triangles scanned"};
    counter scanned_{this, "pixels_scanned", "Pixels evaluated: the whole plane for each triangle"};
    counter inside_{this, "pixels_inside", "Pixels at which no edge was negative"};
    counter written_{this, "pixels_written", "Pixels inside, and nearer than the depth buffer"};
    counter overflows_{this, "overflows",
                       "Results that wrapped round: of an edge anywhere, of the depth inside"};
    counter clear_time_{this, "clear_ps", "Time to clear the buffers"};
    counter scan_time_{this, "scan_ps", "Time to scan the plane"};
    counter read_out_time_{this, "read_out_ps", "Time to show the picture on the output pins"};

    signal reset_{this, "reset", 1};
    signal done_{this, "done", 1};
    signal pace_{this, "pace", 1};
    signal test_out_{this, "test_out", 8};
    signal phase_{this, "phase", 3, "idle clear load scan read_out"};
    signal x_{this, "x", 10};
    signal y_{this, "y", 10};
    std::array<signal, 4> results_;
    signal inside_signal_{this, "inside", 1};
    signal stored_depth_{this, "stored_depth", 16};
    signal write_{this, "write", 1};
    signal grey_signal_{this, "grey_level", 8};
};

}  // namespace rastersim
