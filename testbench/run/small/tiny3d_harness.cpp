
#include <cstring>
#include <format>
#include <utility>

#include "models/core/simulation.h"
#include "models/core/text.h"
#include "models/small/tiny3d/tiny3d_chip.h"
#include "testbench/run/small/kinds.h"
#include "testbench/run/small/small_harness.h"
#include "testbench/run/small/tables.h"

namespace rastersim {
namespace {

/// The VGA Pmod's resistor ladders, on a screen that has locked to the sync pulses.
class vga_adapter : public component {
public:
    explicit vga_adapter(const sc_core::sc_module_name& name) : component(name, "tiny3d") {
        socket.register_b_transport(this, &vga_adapter::take_pins);
    }

    tlm_utils::simple_target_socket<vga_adapter> socket{"socket"};

    /// Of the cycles since the last call.
    struct digest {
        word lit_pixels = 0;
        word crc32 = 0;
    };
    digest take_digest() {
        lit_pixels_ += digest_.lit_pixels;
        return std::exchange(digest_, {});
    }

    rgb_image decode() const {
        rgb_image screen(tiny3d_chip::visible_columns, tiny3d_chip::visible_rows);
        for (int y = 0; y < screen.height; ++y) {
            const byte* line = &raster_[std::size_t{1} * y * tiny3d_chip::line_cycles];
            if (!has_color(line, screen.width)) continue;
            for (int x = 0; x < screen.width; ++x) {
                for (int gun = 0; gun < 3; ++gun)
                    screen.at(x, y)[gun] = 170 * (line[x] >> gun & 1) + 85 * (line[x] >> (4 + gun) & 1);
            }
        }
        return screen;
    }

private:
    static bool has_color(const byte* pins, word cycles) {
        std::uint64_t any = 0;
        word done = 0;
        for (std::uint64_t eight = 0; done + sizeof eight <= cycles; done += sizeof eight, any |= eight)
            std::memcpy(&eight, pins + done, sizeof eight);
        while (done < cycles) any |= pins[done++];
        return (any & 0x0101010101010101ULL * tiny3d_chip::color_pins) != 0;
    }

    void take_pins(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
        const byte* pins = payload.get_data_ptr();
        const word cycles = payload.get_data_length();
        digest_.crc32 = extend_crc32(digest_.crc32, pins, cycles);
        if (has_color(pins, cycles))
            digest_.lit_pixels +=
                std::count_if(pins, pins + cycles, [](byte one) { return has_color(&one, 1); });
        if (payload.get_address() < raster_.size())
            std::memcpy(&raster_[payload.get_address()], pins, cycles);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    std::vector<byte> raster_ = std::vector<byte>(tiny3d_chip::frame_cycles);
    digest digest_;
    counter lit_pixels_{this, "lit_pixels", "Cycles with a colour pin high"};
};

class tiny3d_harness : public small_harness {
public:
    tiny3d_harness(const tiny3d_config& config, harness_context& run_context)
        : small_harness(run_context), chip_("tiny3d", config) {
        buttons_.bus.socket.bind(chip_.inputs.socket);
        chip_.vga.socket.bind(adapter_.socket);
        if (context.workload.empty()) return;
        changes_ = read_buttons(context.workload, read_workload());
        constexpr std::size_t frames_after_last_change = 60;
        workload_frames = context.frames.value_or(
            (changes_.empty() ? 0 : changes_.back().cycle / tiny3d_chip::frame_cycles) +
            frames_after_last_change);
        table_ = &context.open_output("frames.csv");
        *table_ << "frame,lit_pixels,crc32_uo_out,angle_x,angle_y,angle_z\n";
        chip_.on_frame = [this](const cube_angles& angles) { return take_frame(angles); };
    }

private:
    void press_buttons() {
        for (const input_change& change : changes_) {
            buttons_.stall_until(change.cycle * chip_.period(), stage_state::starved);
            buttons_.write(0, change.pins.data(), change.pins.size(), 0);
        }
    }

    bool take_frame(const cube_angles& angles) {
        const std::size_t frame = simulation::current().get_recorder().get_frame_count();
        const vga_adapter::digest seen = adapter_.take_digest();
        *table_ << std::format("{},{},{:08x},{}\n", frame, seen.lit_pixels, seen.crc32, join(angles, ","));
        return end_frame(chip_, seen.crc32, [this] { return adapter_.decode(); });
    }

    scripted_host buttons_{"host", frame_cut::by_time, [this] { press_buttons(); }};
    tiny3d_chip chip_;
    vga_adapter adapter_{"vga_adapter"};
    std::vector<input_change> changes_;
    std::ostream* table_ = nullptr;
};

}  // namespace

machine_kind tiny3d_kind() {
    return small_kind<tiny3d_config, tiny3d_harness>("tiny3d");
}

}  // namespace rastersim
