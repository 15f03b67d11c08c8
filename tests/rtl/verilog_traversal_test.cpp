#include "examples/verilog_traversal/verilog_traversal.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "models/core/text.h"
#include "platform/scoreboard/transaction_tap.h"
#include "platform/scoreboard/traversal_checker.h"
#include "testbench/results/bottleneck.h"
#include "testbench/waveform/waveform_recorder.h"
#include "tests/pipeline/random_design.h"
#include "tests/platform/scripted_initiator.h"
#include "tests/rtl/scene_runner.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using namespace testing_support;

stage_factories use_verilog(double clock_mhz) {
    stage_factories stages;
    stages.traversal = [=](const traversal_ports& ports) {
        return std::make_unique<verilog_traversal>("rtl", clock_mhz, ports);
    };
    return stages;
}

/// Small, huge, thin, level, degenerate and off-screen triangles, often with corners on pixel centres.
traversal_request make_random_request(std::mt19937& random) {
    const auto get_between = [&](int low, int high) {
        return std::uniform_int_distribution(low, high)(random);
    };
    const int radius = std::array{300, 3000, 30'000, 1 << 20, (1 << 28) - (1 << 16)}[random() % 5];
    const int grid = random() % 3 == 0 ? 128 : 1;
    std::array<std::pair<int, int>, 3> corners;  // y, x
    const std::pair center(get_between(-2000, 18'000), get_between(-2000, 18'000));
    for (auto& [y, x] : corners) {
        y = (center.first + get_between(-radius, radius)) / grid * grid;
        x = (center.second + get_between(-radius, radius)) / grid * grid;
    }
    switch (random() % 8) {
        case 0: corners[1].first = corners[0].first; break;
        case 1: corners[1].second = corners[0].second; break;
        case 2:
            corners[1] = {corners[0].first + get_between(-99, 99), corners[0].second + get_between(-99, 99)};
            break;
        case 3:
            corners[1] = {2 * center.first - corners[0].first, 2 * center.second - corners[0].second};
            break;
        default: break;
    }
    std::ranges::sort(corners);
    const int top = get_between(20, 64);
    return {{corners[0].second, corners[1].second, corners[2].second},
            {corners[0].first, corners[1].first, corners[2].first},
            get_between(0, 24),
            get_between(0, 24),
            get_between(20, 64),
            top,
            get_between(1, 4),
            top - 1 + get_between(0, 9)};
}

struct span_sink : sc_core::sc_module {
    explicit span_sink(const sc_core::sc_module_name& name) : sc_module(name) {
        socket.register_b_transport(this, &span_sink::accept);
    }
    void accept(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        const command output = to_command(payload);
        if (const auto mismatch = checker.check_output(output, {"rtl"})) ADD_FAILURE() << mismatch->what();
        pixel_count += output.u(2);
        end_count += output.code == op::traversal_end;
        delay += to_sc_time(pixel_count % 7 == 0 ? 25 * ps_per_ns : 0);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    tlm_utils::simple_target_socket_optional<span_sink> socket{"socket"};
    traversal_checker checker;
    std::uint64_t pixel_count = 0;
    int end_count = 0;
};

TEST(verilog_traversal, lists_the_built_in_pixels_of_any_triangle) {
    constexpr int triangle_count = 6000;
    span_sink sink("sink");
    scripted_initiator source("source", [&](scripted_initiator& self) {
        std::mt19937 random(GTEST_FLAG_GET(random_seed));
        for (int i = 0; i < triangle_count && !HasFailure(); ++i) {
            const traversal_request request = make_random_request(random);
            sink.checker.add_triangle(to_command(op::traverse, request));
            self.write(to_command(op::traverse, request));
        }
    });
    const pipeline_config config;
    const verilog_traversal rtl("rtl", 100, {config, 0, source.socket, sink.socket});
    sc_core::sc_start();
    EXPECT_EQ(sink.end_count, triangle_count);
    EXPECT_GT(sink.pixel_count, 300'000U);
}

const std::string extreme_triangles = R"(
disable polygon_smooth
enable scissor_test
scissor 7 5 61 43
begin triangles
color 1 0 0
vertex -900 -800
vertex 700 -0.3
vertex 0.2 5000
color 0 1 0
vertex -1 -1
vertex 1 0.99
vertex 1 1
vertex 2 2
vertex 3 2
vertex 2 3
end
swap_buffers
)";

TEST(verilog_traversal, gives_the_built_in_images_on_random_designs_and_equals_lockstep) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        const auto run = [&](const stage_factories& stages, bool lockstep) {
            return forked([&] {
                const run_record record =
                    run_scene(random_scene(seed) + extreme_triangles, stages, random_timing(seed), lockstep);
                return describe_checksums(record) + "\n" + describe(record);
            });
        };
        const std::string built_in = run({}, false);
        const std::string actual = run(use_verilog(37), false);
        EXPECT_EQ(actual.substr(0, actual.find('\n')), built_in.substr(0, built_in.find('\n')))
            << "seed " << seed;
        EXPECT_EQ(actual, run(add_scoreboards(use_verilog(37)), true)) << "seed " << seed;
    }
}

/// Each triangle has 32 rows, a vertical edge, and an edge that moves a column in each row.
const std::string right_triangles =
    "window 64 64\northo 0 64 0 64 -1 1\nrepeat 50\nbegin triangles\nvertex 8 8\nvertex 8 40\nvertex 40.25 "
    "40\n"
    "end\nend_repeat\nswap_buffers\n";

TEST(verilog_traversal, its_clocks_set_the_frame_time) {
    for (const double clock_mhz : {0.5, 1.0}) {
        forked([&] {
            const run_record record = run_scene(right_triangles, use_verilog(clock_mhz));
            const std::uint64_t clock_count = record.counters.at("rtl.clocks").total;
            EXPECT_EQ(clock_count, 50 * (4 + 32 + 32));
            // Between two triangles the clock stops until the next edge.
            EXPECT_GE(record.simulated, clock_count * get_period(clock_mhz));
            EXPECT_LE(record.simulated, (clock_count + 50) * get_period(clock_mhz) + 30 * ps_per_us);
            EXPECT_EQ(get_bottleneck(run_ranking(record)), "traversal");
            return "";
        });
    }
}

TEST(verilog_traversal, its_signals_are_in_the_boards_waveform_and_layout) {
    output_set outputs;
    waveform_options options;
    options.vcd = "rtl_waves.vcd";
    struct self_finishing_recorder : waveform_recorder {
        using waveform_recorder::waveform_recorder;
        void close() override { finish(); }  // while the board exists
    } waveform(options, outputs);
    simulation::current().waveform = &waveform;
    const run_record record = run_scene(right_triangles, use_verilog(10));
    outputs.commit();

    std::ifstream layout("rtl_waves.gtkw");
    EXPECT_THAT(std::string(std::istreambuf_iterator(layout), {}),
                testing::AllOf(testing::HasSubstr("gpu.raster.state"),
                               testing::HasSubstr("gpu.traversal.rtl.span_valid"),
                               testing::HasSubstr("walker.distance[63:0]")));

    // The identifier of each variable in the scope `rtl`, and then its values.
    std::map<std::string, std::string> identifiers;
    std::map<std::string, std::vector<std::uint64_t>> values;
    std::ifstream vcd("rtl_waves.vcd");
    bool is_in_rtl = false;
    for (std::string line; std::getline(vcd, line);) {
        const std::vector<std::string> fields = split(line, ' ');
        if (fields[0] == "$scope") is_in_rtl = fields[2] == "rtl";
        if (fields[0] == "$var" && is_in_rtl) identifiers[fields[4]] = fields[3];
        if (line[0] == '0' || line[0] == '1') values[line.substr(1)].push_back(line[0] - '0');
        if (line[0] == 'b') values[fields[1]].push_back(std::stoull(fields[0].substr(1), nullptr, 2));
    }
    EXPECT_EQ(std::ranges::count(values[identifiers.at("clock")], 1), record.counters.at("rtl.clocks").total);
    EXPECT_EQ(std::ranges::count(values[identifiers.at("row")], 39), 50);
    EXPECT_THAT(values[identifiers.at("triangle_data_3")], testing::Contains(8 * 256));
}

}  // namespace
}  // namespace rastersim
