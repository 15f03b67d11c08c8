#include <GL/gl.h>
#include <gtest/gtest.h>

#include <random>

#include "models/checker/protocol_checker.h"
#include "models/command/command_engine.h"
#include "models/command/command_fifo.h"
#include "models/core/link.h"
#include "models/core/machine_config.h"
#include "models/core/probe.h"
#include "models/core/simulation.h"
#include "models/geometry/geometry_engine.h"
#include "models/host/bus.h"
#include "models/host/host.h"
#include "platform/pipeline_config.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using settings = std::vector<std::pair<std::string, std::string>>;
using testing_support::forked;

/// Stands in for a raster engine: each primitive takes a fixed time, and a frame's CRC is a hash of its
/// messages.
class raster_stand_in : public block {
public:
    raster_stand_in(const sc_core::sc_module_name& name, ps primitive_time)
        : block(name, "raster"), primitive_time_(primitive_time) {}

    link_in input{this, "input", 4};
    link_out replies{this, "replies"};

private:
    void run() override {
        word hash = 0;
        for (message next = input.receive(); next.tag != tag_of(op::end_of_stream); next = input.receive()) {
            const op code = static_cast<op>(next.tag);
            hash = hash * 31 + next.tag;
            for (word i = 0; i < next.size; ++i) hash = hash * 31 + next.words[i];
            if (code == op::primitive) work(primitive_time_);
            if ((get_flags(code) & command_flags::reply) != 0) {
                const std::vector<word> words(code == op::read_pixels ? next.words[2] * next.words[3] : 0);
                replies.send(tag_of(op::reply), words.data(), static_cast<word>(words.size()));
            }
            if (code != op::swap_buffers) continue;
            end_frame();
            simulation::current().get_recorder().end_frame(*this, hash, [] { return rgb_image(); });
        }
        simulation::current().finish();
    }

    ps primitive_time_;
};

run_record simulate_source(command_source& commands, const settings& changes = {}, ps primitive_time = 0) {
    pipeline_config config;
    for (const auto& [key, value] : changes) config.set(key, value);
    const geometry_config& geometry = config.geometry;
    host cpu("host", config.host, geometry, config.planes, config.command.fifo_words, commands);
    bus host_bus("bus", config.bus, config.host.transfer, geometry.is_on_host());
    command_fifo fifo("command_fifo", config.command);
    command_engine decoder(
        "command", config.command,
        {geometry.is_on_host(), geometry.get_lane_count(), to_word(geometry.vertex_cache.get()), 1});
    std::optional<geometry_engine> engines;
    if (!geometry.is_on_host()) engines.emplace("geometry", geometry, config.planes, 1);
    raster_stand_in raster("raster", primitive_time);

    protocol_checkers checkers;
    checkers.bind(cpu.to_bus.socket, host_bus.from_host);
    checkers.bind(host_bus.to_fifo, fifo.get_input());
    checkers.bind(decoder.fifo->socket, fifo.get_output());
    if (engines) {
        checkers.bind(decoder.to_geometry->socket, engines->batches.socket);
        checkers.bind(engines->replies.socket, cpu.geometry_replies->socket);
    }
    checkers.bind(*(engines ? engines->outputs : decoder.to_raster).get_sockets()[0], raster.input.socket);
    checkers.bind(raster.replies.socket, cpu.replies.socket);
    simulation::current().run();
    return simulation::current().record();
}

run_record simulate(command_list commands, const settings& changes = {}, ps primitive_time = 0) {
    return simulate_source(commands, changes, primitive_time);
}

/// A counter's total, or with no name the simulated time, from a simulation in a child process.
double measure(const command_list& commands, const settings& changes = {}, const std::string& counter = "") {
    return std::stod(forked([&] {
        const run_record record = simulate(commands, changes);
        return std::to_string(counter.empty() ? record.simulated : record.counters.at(counter).total);
    }));
}

double share(const run_record& record, const char* stage, stage_state state) {
    return static_cast<double>(record.stages.at(stage)[static_cast<int>(state)].total) /
           static_cast<double>(record.simulated);
}

command_list opened() {
    command_list commands;
    commands.put(op::window, 100, 100);
    return commands;
}

/// `size` is the number of operands of each vertex.
command_list zigzag(word mode, int vertices, op format = op::vertex, word size = 3) {
    command_list commands = opened();
    commands.put(op::begin, mode);
    for (int i = 0; i < vertices; ++i) {
        const word operands[6] = {to_word(i % 100 / 128.0), to_word(i % 2 / 2.0)};
        commands.write({format, size, operands});
    }
    commands.put(op::end);
    return commands;
}

const settings fast_geometry{{"geometry.clock_mhz", "10000"}};

TEST(host, stores_send_the_estimated_vertex_rate) {
    const run_record record = simulate(zigzag(GL_POINTS, 4000), fast_geometry);
    EXPECT_NEAR(4000 / to_seconds(record.simulated), 1.64e6, 0.02e6);
    EXPECT_GT(share(record, "host", stage_state::busy), 0.99);
    EXPECT_GT(share(record, "geometry", stage_state::starved), 0.99);
    EXPECT_EQ(record.counters.at("bus.bytes").total, 4 * (3 * 4000 + 3U));
}

TEST(host, vertex_dma_sends_the_estimated_vertex_rate) {
    const run_record record =
        simulate(zigzag(GL_POINTS, 4000), {fast_geometry[0], {"host.transfer", "vertex_dma"}});
    EXPECT_NEAR(4000 / to_seconds(record.simulated), 909e3, 18e3);
    EXPECT_GT(share(record, "bus", stage_state::busy), 0.99);
    EXPECT_EQ(record.counters.at("bus.dma_starts").total, 4000U);
}

TEST(host, burst_dma_nears_the_peak_of_the_bus) {
    const run_record record = simulate(zigzag(GL_POINTS, 20000), {fast_geometry[0],
                                                                  {"host.transfer", "burst_dma"},
                                                                  {"host.call_clocks", "0"},
                                                                  {"command.clock_mhz", "100"}});
    const double rate =
        static_cast<double>(record.counters.at("bus.bytes").total) / to_seconds(record.simulated);
    EXPECT_NEAR(rate / 132e6, 1024.0 / (1024 + 33), 0.005);
}

TEST(host, each_coordinate_format_has_its_own_fifo_cost) {
    const auto words = [](op format, word size) {
        return measure(zigzag(GL_POINTS, 10, format, size), {}, "command.words") - 3;
    };
    EXPECT_EQ(words(op::vertex_short, 2), 10);
    EXPECT_EQ(words(op::vertex_short, 3), 20);
    EXPECT_EQ(words(op::vertex_int, 3), 30);
    EXPECT_EQ(words(op::vertex_double, 6), 60);
}

TEST(host, images_cross_the_bus_in_both_directions) {
    command_list commands = opened();
    std::vector<word> image{100, 100, GL_RGBA, GL_UNSIGNED_BYTE};
    image.resize(image.size() + 10000);
    commands.write({op::draw_pixels, static_cast<word>(image.size()), image.data()});
    commands.put(op::read_pixels, 0, 0, 100, 100, GL_RGBA, GL_UNSIGNED_BYTE);
    const run_record record = simulate(commands);
    EXPECT_EQ(record.counters.at("bus.bytes_to_host").total, 40000U);
    EXPECT_NEAR(80000 / to_seconds(record.simulated) / 132e6, 0.96, 0.02);
}

TEST(host, its_own_work_takes_time_and_the_first_window_none) {
    command_list commands = opened();
    const double empty = measure(commands);
    EXPECT_LT(empty, 1e6);
    commands.put(op::host_work, 1000);
    EXPECT_EQ(measure(commands) - empty, 1000 * 4 * 10000);
}

TEST(host, reads_on_only_when_the_kernel_has_reached_the_end_of_long_work) {
    struct timed_source : command_source {
        bool next(command& out) override {
            last_read = kernel_time();
            return commands.next(out);
        }
        command_list commands = opened();
        ps last_read = 0;
    } source;
    source.commands.put(op::host_work, 10'000'000);
    simulate_source(source);
    EXPECT_GE(source.last_read, 400 * ps_per_ms);
}

TEST(command_fifo, the_high_water_mark_stops_the_host_until_the_low_one) {
    const run_record record =
        simulate(zigzag(GL_TRIANGLE_STRIP, 2000), {{"host.queued_stores", "1"}}, 10 * ps_per_us);
    // From 42 words, the first level above 40, down to 15, and up again.
    EXPECT_NEAR(record.counters.at("command.high_water_stalls").total, 2000 / 12.0, 15);
    const auto& levels = record.queues.at("command.fifo").time_at_level;
    for (std::size_t level = 44; level < levels.size(); ++level) EXPECT_EQ(levels[level], 0U);
    for (const char* stage : {"host", "bus", "command", "geometry"}) {
        EXPECT_GT(share(record, stage, stage_state::blocked), 0.7) << stage;
    }
}

TEST(geometry_timing, simd_time_is_serial_transfer_plus_compute_over_engines) {
    const command_list strip = zigzag(GL_TRIANGLE_STRIP, 4002);
    const double transfer = measure(strip, {}, "geometry.transfer_ps");
    const double compute = measure(strip, {}, "geometry.instructions") * 62500;
    EXPECT_NEAR(transfer / 4000, (3 * 4.34 * 4002 / 4000 + 11) * 31250, 200);
    for (const int engines : {1, 2, 8}) {
        const double time = measure(strip, {{"geometry.engines", std::to_string(engines)}});
        EXPECT_NEAR(time / (transfer + compute / engines), 1, 0.01) << engines;
    }
}

TEST(geometry_timing, independent_engines_compute_while_others_transfer) {
    const command_list strip = zigzag(GL_TRIANGLE_STRIP, 4002);
    const double transfer = measure(strip, {}, "geometry.transfer_ps");
    const double compute = measure(strip, {}, "geometry.instructions") * 62500;
    for (const int engines : {1, 4, 16}) {
        const double time = measure(
            strip, {{"geometry.engines", std::to_string(engines)}, {"geometry.sequencing", "independent"}});
        EXPECT_NEAR(time / std::max(transfer, (transfer + compute) / engines), 1, 0.01) << engines;
    }
}

TEST(geometry_timing, a_batch_waits_for_its_slowest_member_and_closes_at_a_state_change) {
    const auto triangles = [](int clipped_of_four, bool flushes) {
        command_list commands = opened();
        for (int i = 0; i < 400; ++i) {
            commands.put(op::begin, GL_TRIANGLES);
            commands.put(op::vertex, i % 4 < clipped_of_four ? 2.0 : 0.5, 0.0);
            commands.put(op::vertex, 0.0, 0.5);
            commands.put(op::vertex, 0.0, 0.0);
            commands.put(op::end);
            if (flushes) commands.put(op::flush);
        }
        return commands;
    };
    const double one_clipped = measure(triangles(1, false), {}, "geometry.compute_ps");
    EXPECT_GT(one_clipped, 1.3 * measure(triangles(0, false), {}, "geometry.compute_ps"));
    EXPECT_EQ(one_clipped, measure(triangles(4, false), {}, "geometry.compute_ps"));
    EXPECT_EQ(measure(triangles(0, false), {}, "geometry.idle_lanes"), 0);
    EXPECT_EQ(measure(triangles(0, true), {}, "geometry.idle_lanes"), 3 * 400);
}

TEST(geometry_timing, a_vertex_cache_makes_an_indexed_mesh_about_as_cheap_as_a_strip) {
    command_list indexed = opened();
    indexed.put(op::begin, GL_TRIANGLES);
    for (int i = 0; i < 3 * 2000; ++i) {
        const int id = i / 3 + i % 3;
        indexed.put(op::vertex_id, id);
        indexed.put(op::vertex, id % 100 / 128.0, id % 2 / 2.0, 0.0);
    }
    indexed.put(op::end);
    const settings cache{{"geometry.vertex_cache_entries", "4"}, {"geometry.engines", "1"}};
    const double strip = measure(zigzag(GL_TRIANGLE_STRIP, 2002), cache);
    EXPECT_EQ(measure(indexed, cache, "geometry.vertex_cache_hits"), 2 * 2000 - 2);
    constexpr double input_word_ps = 4.34 * 31250;
    // A hit costs one word in place of three words and 28 instructions.
    EXPECT_NEAR(measure(indexed, cache) / (strip + 2 * 2000 * input_word_ps), 1, 0.01);
    EXPECT_NEAR(measure(indexed, {cache[1]}) / (strip + 2 * 2000 * (3 * input_word_ps + 28 * 62500)), 1,
                0.01);
}

TEST(geometry_timing, on_the_host_it_takes_cpu_time_and_sends_set_up_triangles) {
    const run_record record = simulate(zigzag(GL_TRIANGLE_STRIP, 2002),
                                       {{"geometry.location", "host"}, {"geometry.full_packets", "false"}});
    const auto count = [&](const char* name) { return static_cast<double>(record.counters.at(name).total); };
    EXPECT_NEAR(count("bus.bytes"), 4 * 11 * count("geometry.triangles_out"), 4);
    const double clocks =
        25 * count("host.commands") + 4 * count("geometry.instructions") + 3 * count("bus.bytes");
    EXPECT_NEAR(clocks * 10000 / static_cast<double>(record.simulated), 1, 0.01);
}

command_list random_scene(std::mt19937& random) {
    std::uniform_real_distribution<float> coordinate(-1.3F, 1.3F);
    command_list commands = opened();
    for (int draw = 0; draw < 60; ++draw) {
        const word switched[] = {GL_LIGHTING, GL_CULL_FACE, GL_FOG, GL_TEXTURE_2D};
        switch (random() % 12) {
            case 0: commands.put(op::enable, switched[random() % 4]); break;
            case 1: commands.put(op::disable, switched[random() % 4]); break;
            case 2: commands.put(op::swap_buffers); break;
            case 3: commands.put(random() % 2 == 0 ? op::finish : op::get_raster_pos); break;
            case 4: commands.put(op::host_transfer, random() % 3); break;
            case 5: commands.put(op::bitmap, 8, 4, 0.0, 0.0, 8.0, 0.0, random()); break;
            default: break;
        }
        commands.put(op::begin, random() % 10);
        for (word left = random() % 30; left > 0; --left) {
            if (random() % 2 == 0) commands.put(op::color_packed, random());
            if (random() % 30 == 0) commands.put(op::material, GL_FRONT, GL_EMISSION, coordinate(random));
            commands.put(op::vertex_id, random() % 8);
            commands.put(op::vertex, coordinate(random), coordinate(random), coordinate(random));
        }
        commands.put(op::end);
    }
    return commands;
}

/// Every change of every probe, checked against the rule that none lies before kernel time.
class probe_log : public probe_sink {
public:
    void open(const std::vector<probe*>& probes) override {
        probes_ = probes;
        for (probe* each : probes) each->start_recording();
        texts_.resize(probes.size());
    }
    void take_before(ps time) override {
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            auto& changes = probes_[i]->changes();
            for (; !changes.empty() && changes[0].time < time; changes.erase(changes.begin())) {
                EXPECT_GE(changes[0].time, taken_) << probes_[i]->scope() << '.' << probes_[i]->name();
                texts_[i] += std::to_string(changes[0].time) + '=' + std::to_string(changes[0].value) + ' ';
            }
        }
        taken_ = time;
    }
    void end_frame(ps time) override {
        take_before(time);
        text.clear();
        for (const std::string& each : texts_) text += std::to_string(std::hash<std::string>{}(each)) + '\n';
    }
    void close() override {}

    std::string text;

private:
    std::vector<probe*> probes_;
    std::vector<std::string> texts_;
    ps taken_ = 0;
};

TEST(front_end, lockstep_changes_nothing_and_settings_change_only_time) {
    for (word seed = 0; seed < 24; ++seed) {
        std::mt19937 random(seed);
        const command_list scene = random_scene(random);
        const auto pick = [&](std::vector<const char*> values) { return values[random() % values.size()]; };
        const settings changes{{"command.fifo_words", pick({"1", "7", "64"})},
                               {"host.queued_stores", pick({"1", "15"})},
                               {"geometry.engines", pick({"1", "3", "8"})},
                               {"geometry.sequencing", pick({"simd", "independent"})},
                               {"geometry.location", pick({"card", "card", "host"})},
                               {"geometry.queue_entries", pick({"1", "5"})},
                               {"geometry.vertex_cache_entries", pick({"0", "4"})},
                               {"geometry.clock_mhz", pick({"17.3", "400"})},
                               {"bus.clock_mhz", pick({"3.1", "33"})}};
        const ps primitive_time = random() % (3 * ps_per_us);
        const auto everything = [&](bool lockstep) {
            return forked([&] {
                probe_log log;
                simulation::current().lockstep = lockstep;
                simulation::current().waveform = &log;
                const std::string metrics =
                    testing_support::describe(simulate(scene, changes, primitive_time));
                return metrics + log.text;
            });
        };
        const auto output = [&](const settings& used) {
            return forked([&] { return std::to_string(simulate(scene, used).frames.back().crc32); });
        };
        ASSERT_EQ(everything(false), everything(true)) << "seed " << seed;
        ASSERT_EQ(output(changes), output({})) << "seed " << seed;
    }
}

}  // namespace
}  // namespace rastersim
