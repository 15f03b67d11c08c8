#include <cstring>

#include "models/memory/banked_memory.h"
#include "models/small/zchip/z_buffer_chip.h"
#include "testbench/run/small/exact_image.h"
#include "testbench/run/small/kinds.h"
#include "testbench/run/small/small_harness.h"
#include "testbench/run/small/tables.h"

namespace rastersim {
namespace {

/// Gathers what the chip shows on its eight LEDs into an image.
class led_reader : public component {
public:
    led_reader(const sc_core::sc_module_name& name, int plane_pixels)
        : component(name, "zchip"), plane_(plane_pixels), greys_(std::size_t{1} * plane_ * plane_) {
        socket.register_b_transport(this, &led_reader::take_row);
    }

    tlm_utils::simple_target_socket<led_reader> socket{"socket"};

    void check_against(const std::vector<byte>& exact) {
        for (std::size_t i = 0; i < greys_.size(); ++i) wrong_pixels_ += greys_[i] != exact[i] ? 1 : 0;
    }
    word crc32() const { return extend_crc32(0, greys_.data(), greys_.size()); }
    rgb_image decode() const {
        rgb_image screen(plane_, plane_);
        for (std::size_t i = 0; i < screen.rgb.size(); ++i) screen.rgb[i] = greys_[i / 3];
        return screen;
    }

private:
    void take_row(tlm::tlm_generic_payload& row, sc_core::sc_time&) {
        std::memcpy(&greys_[row.get_address() * plane_], row.get_data_ptr(), row.get_data_length());
        row.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    int plane_;
    std::vector<byte> greys_;
    counter wrong_pixels_{this, "wrong_pixels", "Pixels that differ from the picture in rational arithmetic"};
};

class zchip_harness : public small_harness {
public:
    zchip_harness(const zchip_config& config, harness_context& run_context)
        : small_harness(run_context),
          plane_(config.plane_pixels),
          avoid_overflow_(config.avoid_overflow),
          evaluator_(config.operand_bits, plane_),
          chip_("zchip", config),
          depths_("depth_memory", config.depth_memory, 2ULL * plane_ * plane_),
          greys_("color_memory", config.grey_memory, 1ULL * plane_ * plane_),
          leds_("leds", plane_) {
        host_.bus.socket.bind(chip_.host.socket);
        chip_.depth.socket.bind(depths_.add_client("depth"));
        chip_.grey.socket.bind(greys_.add_client("color"));
        chip_.pixels.socket.bind(leds_.socket);
        if (!context.workload.empty()) frames_ = read_triangles(context.workload, read_workload(), plane_);
        workload_frames = frames_.size();
    }

private:
    void drive() {
        const std::uint16_t strobe = 1;
        const auto write = [&](word address, const auto& value) {
            host_.write(address, &value, sizeof value, sizeof value / 2 * chip_.period());
        };
        for (std::vector<shaded_triangle>& frame : frames_) {
            write(z_buffer_chip::reset_address, strobe);
            for (std::size_t i = 0; i < frame.size(); ++i) {
                write(z_buffer_chip::triangle_address, evaluator_.constants_for(frame[i], avoid_overflow_));
                if (context.interrupted()) frame.resize(i + 1);
            }
            write(z_buffer_chip::read_out_address, strobe);
            leds_.check_against(exact_image(frame, plane_));
            if (!end_frame(host_, leds_.crc32(), [this] { return leds_.decode(); })) return;
        }
    }

    const int plane_;
    const bool avoid_overflow_;
    const linear_evaluator evaluator_;
    scripted_host host_{"host", frame_cut::by_stream, [this] { drive(); }};
    z_buffer_chip chip_;
    banked_memory depths_;
    banked_memory greys_;
    led_reader leds_;
    shapes_by_frame<shaded_triangle> frames_;
};

}  // namespace

machine_kind zchip_kind() {
    return small_kind<zchip_config, zchip_harness>("zchip");
}

}  // namespace rastersim
