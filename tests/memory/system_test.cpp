#include <gtest/gtest.h>

#include <format>

#include "models/checker/protocol_checker.h"
#include "tests/memory/memory_bench.h"
#include "tests/support/forked.h"
#include "tests/support/random_stall_target.h"

namespace rastersim::memory_bench {
namespace {

using testing_support::forked;
using client = bench::client;

/// Reads `count` bursts of `bytes`, round and round the first `range` bytes.
client::script reads(int count, word bytes, word range = 1 << 20) {
    return [=](client& self) {
        std::vector<byte> data(bytes);
        for (int i = 0; i < count; ++i) self.port.read(i * bytes % range, data.data(), bytes);
        self.port.finish_all();
    };
}

/// Random reads and writes of alternate 24-byte tiles, checked against a plain array.
client::script checked_traffic(int channel, unsigned seed) {
    return [=](client& self) {
        constexpr word tile = 24;
        std::mt19937 random(seed);
        std::vector<byte> expected(std::size_t{200} * tile);
        std::deque<std::pair<std::vector<byte>, std::vector<byte>>>
            moved;  // each access's bytes, and the right ones
        for (int i = 0; i < 400; ++i) {
            const word offset = random() % tile;
            const word address = (2 * (random() % 6 * random() % 100) + channel) * tile + offset;
            auto& [data, right] =
                moved.emplace_back(std::vector<byte>(1 + random() % (tile - offset)), std::vector<byte>());
            if (random() % 2 == 0) {
                for (byte& value : data) value = static_cast<byte>(random());
                std::copy(data.begin(), data.end(), &expected[address]);
                self.port.write(address, data.data(), data.size(),
                                i % 4 == 0 ? access_hint::block_write : access_hint::plain);
            } else {
                self.port.read(address, data.data(), data.size());
            }
            right.assign(&expected[address], &expected[address] + data.size());
            self.work(random() % 8 * 10 * ps_per_ns);
        }
        self.port.finish_all();
        for (const auto& [data, right] : moved) ASSERT_EQ(data, right);
        const auto compare_contents = [&] {
            for (word address = channel * tile; address < expected.size(); address += 2 * tile) {
                byte stored[tile];
                peek(self.port.socket, address, stored, tile);
                ASSERT_TRUE(std::equal(stored, stored + tile, &expected[address])) << address;
            }
        };
        compare_contents();
        self.port.flush();
        compare_contents();
    };
}

settings random_system(unsigned seed) {
    std::mt19937 random(seed);
    const auto one_of = [&](std::vector<const char*> values) { return values[random() % values.size()]; };
    return {{"memory.organization", one_of({"shared", "shared", "shared_frame_buffer", "separate"})},
            {"memory.arbitration", one_of({"fixed_priority", "round_robin", "display_first"})},
            {"shared_memory.kind",
             one_of({"vram", "dram", "edo", "sdram", "ddr", "sram", "ddr3", "ddr4", "rdram"})},
            {"shared_memory.scheduler", one_of({"in_order", "fr_fcfs"})},
            {"color_cache.size_bytes", one_of({"0", "512", "2048"})},
            {"color_cache.ways", one_of({"1", "2", "4"})},
            {"color_cache.line_bytes", one_of({"4", "32", "128"})},
            {"color_cache.hit_ns", one_of({"0", "7.3"})}};
}

void add_two_engines_and_a_display(bench& home) {
    home.add("first", memory_role::color, 0, 4, checked_traffic(0, 1));
    home.add("second", memory_role::color, 1, 1, checked_traffic(1, 2));
    home.add("display", memory_role::color, 0, 2, reads(40, 200, 1 << 12));
}

TEST(memory_system, keeps_data_conserves_counts_and_equals_lockstep_under_random_settings) {
    for (unsigned seed = 0; seed < 48; ++seed) {
        const auto run = [seed](bool lockstep) {
            simulation::current().lockstep = lockstep;
            protocol_checkers checkers;
            bench machine("bench", random_system(seed), add_two_engines_and_a_display, checkers.hooks());
            const run_record record = machine.run();
            checkers.check_finished();
            const std::string memory = machine.system.get_name(memory_role::color);
            for (const char* name :
                 {".bytes_read", ".bytes_written", ".page_hits", ".page_misses", ".busy_ps"}) {
                std::uint64_t sum =
                    std::string(name) == ".busy_ps" ? record.counters.at(memory + ".refresh_ps").total : 0;
                for (const char* user : {".first", ".second", ".display"})
                    sum += record.counters.at(memory + user + name).total;
                EXPECT_EQ(sum, record.counters.at(memory + name).total) << name;
            }
            return testing_support::describe(record);
        };
        ASSERT_EQ(forked([&] { return run(false); }), forked([&] { return run(true); })) << "seed " << seed;
    }
}

TEST(memory_system, ports_and_caches_work_with_a_target_that_stalls_and_reorders) {
    std::uint64_t reordered = 0;
    for (unsigned seed = 0; seed < 12; ++seed) {
        reordered += std::stoull(forked([seed] {
            protocol_checkers checkers;
            testing_support::random_stall_memories random_stalls(seed);
            wiring_hooks hooks = checkers.hooks();
            hooks.own_memory = std::ref(random_stalls);
            bench machine("bench", random_system(seed), add_two_engines_and_a_display, hooks);
            machine.run();
            checkers.check_finished();
            return std::to_string(random_stalls.reordered());
        }));
    }
    EXPECT_GT(reordered, 100U);
}

TEST(memory_system, throughput_follows_latency_and_requests_in_flight) {
    constexpr double service_ns = 40;
    for (const int latency_ns : {0, 100, 600}) {
        for (const int in_flight : {1, 2, 5, 16}) {
            const double seconds = std::stod(forked([&] {
                const settings sram = {{"depth_memory.kind", "sram"},
                                       {"depth_memory.banks", "1"},
                                       {"depth_memory.extra_latency_ns", std::to_string(latency_ns)}};
                bench machine("bench", sram, [&](bench& home) {
                    home.add("depth", memory_role::depth, 0, in_flight, reads(2000, 12));
                });
                return std::format("{}", to_seconds(machine.run().simulated));
            }));
            const double expected = 1e9 * std::min(1 / service_ns, in_flight / (service_ns + latency_ns));
            EXPECT_NEAR(2000 / seconds / expected, 1, 0.01)
                << in_flight << " in flight, latency " << latency_ns;
        }
    }
}

TEST(memory_system, arbitration_decides_how_long_the_display_waits) {
    // Two engines and the display all want 100 bursts of 80 ns at once.
    const auto display_finishes_after = [](const char* rule) {
        return std::stod(forked([rule] {
            ps finished = 0;
            bench machine("bench",
                          {{"memory.organization", "shared"},
                           {"shared_memory.kind", "sram"},
                           {"memory.arbitration", rule}},
                          [&](bench& home) {
                              home.add("color", memory_role::color, 0, 4, reads(100, 64));
                              home.add("depth", memory_role::depth, 1, 4, reads(100, 64));
                              home.add("display", memory_role::color, 0, 4, [&](client& self) {
                                  reads(100, 64)(self);
                                  finished = self.now();
                              });
                          });
            EXPECT_EQ(machine.run().simulated, ps_per_ns * 300 * 80);
            return std::to_string(finished / (80 * ps_per_ns));
        }));
    };
    EXPECT_EQ(display_finishes_after("display_first"), 100);
    EXPECT_NEAR(display_finishes_after("round_robin"), 300, 2);
    EXPECT_EQ(display_finishes_after("fixed_priority"), 300);
}

TEST(memory_system, a_split_datapath_moves_colour_and_depth_at_once_and_the_display_at_full_width) {
    // 100 reads of 64 bytes for each client, from a 64-bit memory with a cycle of 10 ns.
    const auto count_cycles = [](const std::vector<const char*>& clients) {
        return std::stod(forked([&] {
            bench machine("bench",
                          {{"memory.organization", "shared"},
                           {"shared_memory.kind", "sram"},
                           {"shared_memory.split_datapath", "true"},
                           {"memory.arbitration", "round_robin"}},
                          [&](bench& home) {
                              for (const std::string name : clients)
                                  home.add(name.c_str(),
                                           name == "depth" ? memory_role::depth : memory_role::color, 0, 4,
                                           reads(100, 64));
                          });
            return std::to_string(machine.run().simulated / (10 * ps_per_ns));
        }));
    };
    EXPECT_EQ(count_cycles({"color"}), 1600);
    EXPECT_NEAR(count_cycles({"color", "depth"}), 1600, 16);
    EXPECT_EQ(count_cycles({"display"}), 800);
    EXPECT_EQ(count_cycles({"color", "display"}), 2400);
}

std::string cache_counts(settings changes, const client::script& steps) {
    changes.emplace_back("depth_memory.width_bits", "32");  // so that lines are whole words
    return forked([&] {
        bench machine("bench", changes, [&](bench& home) {
            home.add("depth", memory_role::depth, 0, 4, [&](client& self) {
                steps(self);
                self.port.flush();
            });
        });
        auto counters = machine.run().counters;
        return std::format("{} hits, {} misses, {} read, {} written", counters["depth_cache.hits"].total,
                           counters["depth_cache.misses"].total, counters["depth_memory.bytes_read"].total,
                           counters["depth_memory.bytes_written"].total);
    });
}

TEST(cache, size_and_line_save_what_arithmetic_predicts) {
    const client::script ten_passes = reads(10 * 256, 16, 4096);
    EXPECT_EQ(cache_counts({}, ten_passes), "0 hits, 0 misses, 40960 read, 0 written");
    EXPECT_EQ(cache_counts({{"depth_cache.size_bytes", "4096"}}, ten_passes),
              "2496 hits, 64 misses, 4096 read, 0 written");
    EXPECT_EQ(cache_counts({{"depth_cache.size_bytes", "2048"}}, ten_passes),
              "1920 hits, 640 misses, 40960 read, 0 written");
    EXPECT_EQ(
        cache_counts({{"depth_cache.size_bytes", "2048"}, {"depth_cache.line_bytes", "256"}}, ten_passes),
        "2400 hits, 160 misses, 40960 read, 0 written");
}

TEST(cache, ways_end_conflicts_and_only_dirty_bytes_are_written_back) {
    const client::script two_rivals = [](client& self) {
        static const byte data[8] = {};
        for (word i = 0; i < 100; ++i) self.port.write(i % 2 * 1024ULL, data, sizeof data);
    };
    EXPECT_EQ(cache_counts({{"depth_cache.size_bytes", "1024"}, {"depth_cache.ways", "1"}}, two_rivals),
              "0 hits, 100 misses, 0 read, 800 written");
    EXPECT_EQ(cache_counts({{"depth_cache.size_bytes", "1024"}, {"depth_cache.ways", "2"}}, two_rivals),
              "98 hits, 2 misses, 0 read, 16 written");
}

TEST(cache, charges_its_misses_to_the_port_in_front) {
    ps stalled = 0;
    ps service = 0;
    const settings slow = {{"texture_cache.size_bytes", "4096"}, {"texture_memory.kind", "sram"}};
    bench machine("bench", slow, [&](bench& home) {
        home.add("texture", memory_role::texture, 0, 1, [&](client& self) {
            reads(1000, 16, 4096)(self);
            stalled = self.port.get_stall_time().value();
            service = self.port.get_service_time().value();
        });
    });
    EXPECT_EQ(machine.run().simulated, ps_per_ns * 64 * 40);
    EXPECT_EQ(stalled, ps_per_ns * 64 * 40);
    EXPECT_EQ(service, stalled);
}

TEST(memory_system, gives_each_engine_its_own_textures_only_in_a_shared_memory) {
    const memories apart;
    const memories together(settings{{"memory.organization", "shared"}});
    const planes_config planes;
    const frame_layout layout(planes);
    EXPECT_EQ(memory_map(apart, layout, 2).get_texture_base(1), layout.end());
    const memory_map shared(together, layout, 2);
    EXPECT_EQ(shared.get_texture_base(1), layout.end() + shared.get_texture_bytes());
}

}  // namespace
}  // namespace rastersim::memory_bench
