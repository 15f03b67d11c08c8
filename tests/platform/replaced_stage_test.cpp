#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <format>

#include "models/checker/protocol_checker.h"
#include "models/geometry/geometry_engine.h"
#include "models/raster/raster_engine.h"
#include "platform/machine_file.h"
#include "platform/pipeline.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/results.h"
#include "testbench/workload/workload.h"
#include "tests/platform/scripted_initiator.h"
#include "tests/support/forked.h"
#include "tests/support/probe_log.h"

namespace rastersim {
namespace {

using sc_core::sc_time;
using testing_support::forked;

/// A user's stage with an unbounded queue, which accepts each message at once and handles it in its own
/// thread.
class queued_stage : public sc_core::sc_module {
public:
    using handler = std::function<void(const command&, command_sink&)>;

    queued_stage(const sc_core::sc_module_name& name, handler handle)
        : sc_module(name), output("output", [this, handle = std::move(handle)](command_sink& self) {
              for (;; messages_.pop_front()) {
                  while (messages_.empty()) wait(arrived_);
                  const auto& [code, words] = messages_.front();
                  handle({code, static_cast<word>(words.size()), words.data()}, self);
              }
          }) {
        input.register_b_transport(this, &queued_stage::accept);
    }

    tlm_utils::simple_target_socket<queued_stage> input{"input"};
    testing_support::scripted_initiator output;

private:
    void accept(tlm::tlm_generic_payload& payload, sc_time&) {
        const auto* words = reinterpret_cast<const word*>(payload.get_data_ptr());
        messages_.emplace_back(static_cast<op>(payload.get_address()),
                               std::vector(words, words + payload.get_data_length() / 4));
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        arrived_.notify();
    }

    std::deque<std::pair<op, std::vector<word>>> messages_;
    sc_core::sc_event arrived_;
};

/// A built-in block behind a delay that no counter shows.
template <class Block>
struct slow_stage : sc_core::sc_module {
    template <class... Arguments>
    explicit slow_stage(const sc_core::sc_module_name& name, Arguments&&... arguments)
        : sc_module(name), inner("inner", arguments...) {}

    queued_stage delay{"delay", [](const command& received, command_sink& output) {
                           sc_core::wait(sc_time(200, sc_core::SC_US));
                           output.write(received);
                       }};
    Block inner;
};

struct outcome {
    run_record record;
    std::string waveform;
};

outcome simulate(const stage_factories& stages, const std::vector<std::string>& overrides = {},
                 bool lockstep = false) {
    pipeline_config config;
    load_machine(config, "xz", overrides);
    const auto source =
        open_workload("synthetic:triangles,count=100,z,texture=bilinear,frames=2,no_clear", config.planes);
    protocol_checkers checkers;
    const pipeline gpu("gpu", config, source.get(), checkers.hooks(), stages);
    testing_support::probe_log log;
    simulation::current().waveform = &log;
    simulation::current().lockstep = lockstep;
    simulation::current().run();
    return {gpu.get_record(), log.checksums()};
}

std::string describe_images(const run_record& record) {
    return std::format("{:08x} {:08x}", record.frames[0].crc32, record.frames[1].crc32);
}

void expect_same_images_and_blame(const stage_factories& stages, const std::string& stage,
                                  const std::vector<std::string>& overrides = {}) {
    const std::string expected = forked([] { return describe_images(simulate({}).record); });
    const std::string in_lockstep =
        forked([&] { return std::to_string(simulate(stages, overrides, true).record.simulated); });
    const auto [record, waveform] = simulate(stages, overrides);
    EXPECT_EQ(describe_images(record), expected);
    EXPECT_EQ(std::to_string(record.simulated), in_lockstep);
    EXPECT_EQ(get_bottleneck(run_ranking(record)), stage);
    EXPECT_THAT(summary(record, {}), testing::HasSubstr("Limited by the " + stage));
    const auto& states = record.stages.at(stage);
    EXPECT_GT(states[0].total, record.simulated * 0.9);
    EXPECT_EQ(states[0].total + states[1].total + states[2].total + states[3].total, record.simulated);
    EXPECT_THAT(waveform, testing::HasSubstr("gpu." + stage + ".state"));
}

TEST(replaced_stage, geometry_is_blamed_for_its_time) {
    stage_factories stages;
    stages.geometry = [](const geometry_ports& ports) {
        auto stage = std::make_unique<slow_stage<geometry_engine>>(
            "own", ports.config.geometry, ports.config.planes, ports.config.raster.engines.get());
        ports.input.bind(stage->delay.input);
        stage->delay.output.socket.bind(stage->inner.batches.socket);
        stage->inner.replies.socket.bind(ports.replies);
        for (const auto [output, engine] : std::views::zip(stage->inner.outputs.get_sockets(), ports.raster))
            output->bind(*engine);
        return stage;
    };
    expect_same_images_and_blame(stages, "geometry", {"raster.engines=2"});
}

TEST(replaced_stage, raster_is_blamed_for_its_time_on_a_shared_memory) {
    const pipeline_config defaults;
    const frame_layout layout(defaults.planes);
    stage_factories stages;
    stages.raster = [&](const raster_ports& ports) {
        auto stage = std::make_unique<slow_stage<raster_engine>>(
            "own", ports.config.raster, ports.config.texture, ports.config.tiling, layout,
            raster_instance_config{ports.engine,
                                   {ports.texture_base, 1 << 20, ports.config.bus.get_dma_timing(), 1}});
        raster_engine& inner = stage->inner;
        ports.input.bind(stage->delay.input);
        stage->delay.output.socket.bind(inner.packets.socket);
        ports.releases.bind(inner.releases.socket);
        inner.to_sequencer.socket.bind(ports.sequencer);
        inner.color_port().socket.bind(ports.color_memory);
        inner.depth_port().socket.bind(ports.depth_memory);
        inner.texture_port().socket.bind(ports.texture_memory);
        return stage;
    };
    expect_same_images_and_blame(stages, "raster",
                                 {"memory.organization=shared", "shared_memory.width_bits=256"});
}

TEST(replaced_stage, traversal_is_blamed_for_its_time) {
    stage_factories stages;
    stages.traversal = [](const traversal_ports& ports) {
        auto stage = std::make_unique<queued_stage>("own", [](const command& received, command_sink& output) {
            traversal_request request{};
            std::memcpy(&request, received.words, sizeof request);
            primitive triangle{};
            triangle.x = request.x;
            triangle.y = request.y;
            scanner rows;
            rows.bounds = {request.left, request.bottom, request.right, request.top};
            rows.triangle(triangle);
            for (const span& row : rows) {
                sc_core::wait(sc_time(10, sc_core::SC_US));
                output.write(to_command(op::spans, row));
            }
            output.put(op::traversal_end);
        });
        ports.input.bind(stage->input);
        stage->output.socket.bind(ports.spans);
        return stage;
    };
    expect_same_images_and_blame(stages, "traversal", {"raster.engines=2"});
}

TEST(replaced_stage, a_display_paces_the_frames_and_reads_their_pixels) {
    stage_factories stages;
    std::array<byte, 3> pixel{};
    std::unique_ptr<testing_support::scripted_initiator> reader;
    stages.display = [&](const display_ports& ports) {
        reader = std::make_unique<testing_support::scripted_initiator>("reader", [](auto&) {});
        reader->socket.bind(*ports.color_memory[0]);
        auto stage =
            std::make_unique<queued_stage>("own", [&](const command& received, command_sink& output) {
                if (received.code == op::show_buffer) {
                    reader->transport(tlm::TLM_READ_COMMAND, 0, pixel.data(), 3, 3);
                    sc_core::wait(sc_time(100, sc_core::SC_MS));
                }
                if (received.code == op::show_buffer || received.code == op::end_of_stream)
                    output.put(op::display_done);
            });
        ports.input.bind(stage->input);
        stage->output.socket.bind(ports.responses);
        return stage;
    };
    const pipeline_config config;
    const auto source = open_trace_text(
        "rastersim-trace 1\nwindow 8 8 double\ndraw_buffer front_and_back\nclear_color 1 1 1 1\n"
        "clear color_buffer_bit\nswap_buffers\n",
        config.planes);
    const pipeline gpu("gpu", config, source.get(), {}, stages);
    simulation::current().run();
    EXPECT_THAT(pixel, testing::ElementsAre(255, 255, 255));
    EXPECT_NEAR(to_seconds(gpu.get_record().simulated), 0.1, 0.001);
    EXPECT_EQ(get_bottleneck(run_ranking(gpu.get_record())), "display");
}

}  // namespace
}  // namespace rastersim
