#include "models/memory/banked_memory.h"
#include "models/small/fillrect/fill_engine.h"
#include "testbench/run/small/kinds.h"
#include "testbench/run/small/small_harness.h"
#include "testbench/run/small/tables.h"

namespace rastersim {
namespace {

class fillrect_harness : public small_harness {
public:
    fillrect_harness(const fillrect_config& config, harness_context& run_context)
        : small_harness(run_context),
          config_(config),
          engine_("fillrect", config),
          memory_("color_memory", config.memory, memory_bytes) {
        host_.bus.socket.bind(engine_.host.socket);
        engine_.memory.socket.bind(memory_.add_client("color"));
        if (!context.workload.empty())
            frames_ = read_fill_shapes(context.workload, read_workload(), config.circuit);
        workload_frames = frames_.size();
    }

private:
    static constexpr int side = fill_engine::screen_pixels;
    static constexpr word memory_bytes = side * side;

    void drive() {
        const word first = first_register(config_.circuit);
        const word bytes = fill_register::count - first;
        for (const std::vector<fill_registers>& frame : frames_) {
            for (const fill_registers& shape : frame) {
                host_.write(first, &shape[first], bytes, engine_.period() * config_.write_clocks * bytes);
                if (context.interrupted()) break;
            }
            engine_.end_frame();
            const word crc = extend_crc32(0, memory_.contents().data(), memory_bytes);
            if (!end_frame(host_, crc, [this] { return scan_out(); })) return;
        }
    }

    /// The post takes a display circuit for granted, so reading the image costs no time.
    rgb_image scan_out() {
        rgb_image screen(side, side);
        const bool grey = config_.palette == fill_palette::grey;
        byte* rgb = screen.rgb.data();
        for (word address = 0; address < memory_bytes; ++address) {
            const byte pixel = memory_.contents().data()[address];
            *rgb++ = grey ? pixel : (pixel >> 5) * 255 / 7;
            *rgb++ = grey ? pixel : (pixel >> 2 & 7) * 255 / 7;
            *rgb++ = grey ? pixel : (pixel & 3) * 85;
        }
        return screen;
    }

    const fillrect_config& config_;
    scripted_host host_{"host", frame_cut::by_stream, [this] { drive(); }};
    fill_engine engine_;
    banked_memory memory_;
    shapes_by_frame<fill_registers> frames_;
};

}  // namespace

machine_kind fillrect_kind() {
    return small_kind<fillrect_config, fillrect_harness>("fillrect");
}

}  // namespace rastersim
