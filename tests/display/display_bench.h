#pragma once

#include <cstring>

#include "models/checker/protocol_checker.h"
#include "models/core/machine_config.h"
#include "models/core/simulation.h"
#include "platform/memory_system.h"
#include "testbench/run/monitor/monitor.h"
#include "testbench/run/monitor/video_source.h"

namespace rastersim::display_bench {

using settings = std::vector<std::pair<std::string, std::string>>;

struct board_config : machine_config {
    /// Starts from a small frame buffer and a mode to match: 64x48 visible of 80x52, at 100 Hz.
    explicit board_config(const settings& changes) {
        const settings small = {{"planes.width_pixels", "64"},
                                {"planes.height_pixels", "48"},
                                {"display.mode", "custom"},
                                {"display.custom_pixel_clock_mhz", "0.416"},
                                {"display.custom_width_pixels", "64"},
                                {"display.custom_height_pixels", "48"},
                                {"display.custom_h_front_pixels", "2"},
                                {"display.custom_h_sync_pixels", "6"},
                                {"display.custom_h_back_pixels", "8"},
                                {"display.custom_v_sync_lines", "1"},
                                {"display.custom_v_back_lines", "2"},
                                {"display.fifo_pixels", "128"}};
        for (const settings& list : {small, changes}) {
            for (const auto& [key, value] : list) set(key, value);
        }
        display.check();
    }
    const char* kind() const override { return "display"; }
    std::vector<const parameter_group*> groups() const override {
        std::vector<const parameter_group*> all = memories.groups();
        all.insert(all.end(), {&planes, &display});
        return all;
    }

    planes_config planes;
    memories_config memories;
    display_config display;
};

constexpr ps small_period = 10 * ps_per_ms;

/// Stands in for the raster engines: a script paints pixels and sends the display its messages.
class painter : public block, public command_sink {
public:
    using script = std::function<void(painter&)>;
    painter(const sc_core::sc_module_name& name, const frame_layout& planes, script steps)
        : block(name, "painter"), layout(planes), steps_(std::move(steps)) {}

    void write(const command& next) override { control.send(tag_of(next.code), next.words, next.size); }

    window_spec open(word id, int x, int y, int width, int height, const char* flags = "") {
        window_spec spec;
        spec.id = id, spec.x = x, spec.y = y, spec.width = width, spec.height = height;
        spec.double_buffered = std::strstr(flags, "double") != nullptr;
        spec.indexed = std::strstr(flags, "index") != nullptr;
        spec.stereo = std::strstr(flags, "stereo") != nullptr;
        spec.write_to(*this);
        return spec;
    }
    /// Stores whole pixels in a rectangle of the screen.
    void fill(const surface& surface_buffer, int left, int top, int width, int height, word pixel) {
        for (int row = top; row < top + height; ++row) {
            for (int x = left, count = 0; x < left + width; x += count) {
                count = std::min(left + width - x, surface_buffer.run_from(x));
                std::vector<byte> bytes(std::size_t{surface_buffer.pixel_bytes} * count);
                for (std::size_t i = 0; i < bytes.size(); ++i)
                    bytes[i] = static_cast<byte>(pixel >> (i % surface_buffer.pixel_bytes * 8));
                port.finish(port.write(surface_buffer.address(x, row), bytes.data(), bytes.size()));
            }
        }
    }
    void fill(const window_spec& window, word pixel, int buffer = 0) {
        fill(layout.color(window, buffer).buffer, window.x, window.y, window.width, window.height, pixel);
    }
    void await(word tag, std::vector<word> words = {}) {
        control.send(tag, words.data(), words.size());
        responses.receive();
    }
    void swap(word window, word buffer) { await(tag_of(op::show_buffer), {window, buffer}); }
    void frame_done() {
        simulation::current().get_recorder().end_frame(*this, 0, {});
        control.send(tag_of(op::frame_ended));
    }

    const frame_layout& layout;
    link_out control{this, "control"};
    link_in responses{this, "answers", 2};
    memory_port port{this, "port", 1};

private:
    void run() override {
        steps_(*this);
        frame_done();
        await(tag_of(op::end_of_stream));
        simulation::current().finish();
    }

    script steps_;
};

/// Every memory port and link is checked.
class board : public sc_core::sc_module {
public:
    board(const sc_core::sc_module_name& name, const settings& changes, painter::script steps,
          monitor::capture policy)
        : sc_module(name),
          config(changes),
          layout(config.planes),
          memories(memory_map(config.memories, layout, 1), checkers.hooks()),
          engine("painter", layout, std::move(steps)),
          display("display", config.display, layout, {}),
          studio("studio", config.display, display),
          screen("monitor", policy,
                 [this](std::size_t frame, const rgb_image& seen) { screens[frame] = seen; }) {
        checkers.bind(engine.control.socket, display.control.socket);
        checkers.bind(display.responses.socket, engine.responses.socket);
        memories.connect(engine.port, memory_role::color, "color", 0);
        memories.connect(display.port(0), memory_role::color, "display", 0);
        display.video.socket.bind(screen.socket);
    }

    board_config config;
    frame_layout layout;
    protocol_checkers checkers;
    memory_system memories;
    painter engine;
    display_controller display;
    video_source studio;
    monitor screen;
    std::map<std::size_t, rgb_image> screens;
};

struct outcome {
    run_record record;
    std::map<std::size_t, rgb_image> screens;

    std::uint64_t count(const std::string& name) const { return record.counters.at(name).total; }
    /// As stored in 24-bit planes: 0xBBGGRR.
    word at(int x, int y, std::size_t frame = 0) const {
        const byte* rgb = screens.at(frame).at(x, y);
        return rgb[0] | rgb[1] << 8 | rgb[2] << 16;
    }
};

inline outcome run(const settings& changes, painter::script steps,
                   monitor::capture policy = monitor::capture::every_frame) {
    board machine("board", changes, std::move(steps), policy);
    simulation::current().run();
    machine.checkers.check_finished();
    return {simulation::current().record(), machine.screens};
}

}  // namespace rastersim::display_bench
