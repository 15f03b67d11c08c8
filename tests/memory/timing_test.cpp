#include <gtest/gtest.h>

#include <format>

#include "models/core/error.h"
#include "tests/memory/memory_bench.h"
#include "tests/memory/naive_memory.h"

namespace rastersim::memory_bench {
namespace {

using tlm::TLM_READ_COMMAND;
using tlm::TLM_WRITE_COMMAND;

TEST(banked_memory, agrees_with_the_naive_model_to_the_cycle) {
    using action = naive_memory::action;
    constexpr int tick_ns = 10;
    const char* const kinds[] = {"vram", "dram", "edo", "sram"};
    std::mt19937 random(1);
    const auto pick = [&](int minimum, int maximum) {
        return minimum + static_cast<int>(random() % (maximum - minimum + 1));
    };
    for (int trial = 0; trial < 90; ++trial) {
        memories config;
        const auto set = [&](const char* key, auto value) {
            config.set(std::format("color_memory.{}", key), std::format("{}", value));
        };
        const int page_ns = tick_ns * pick(1, 3);
        set("kind", kinds[trial % 4]);
        set("width_bits", 8 * pick(1, 8));
        set("banks", pick(1, 6));
        set("page_words", 8 * pick(1, 4));
        set("open_pages", pick(1, 4));
        set("pages_in_sequence", pick(1, 3));
        set("burst_words", 1 << pick(0, 2));
        set("block_write_columns", pick(2, 4));
        set("page_cycle_ns", page_ns);
        set("row_cycle_ns", page_ns + tick_ns * pick(0, 8));
        set("modify_cycle_ns", page_ns + tick_ns * pick(1, 4));
        set("turnaround_ns", tick_ns * pick(0, 3));
        set("extra_latency_ns", tick_ns * pick(0, 5));
        set("refresh_interval_us", pick(1, 4) * 0.5);
        config.check();
        const memory_device part = config.color_memory.get_device();

        std::vector<naive_memory::request> requests;
        for (ps time = 0; requests.size() < 80;
             time += ps_per_ns * tick_ns * (pick(0, 20) == 0 ? pick(0, 500) : pick(0, 12))) {
            const auto what = static_cast<action>(pick(0, part.is_video ? 4 : 3));
            requests.push_back(
                {time, what, word(pick(0, 7 * part.get_page_bytes())), word(pick(1, 12 * part.word_bytes))});
        }
        naive_memory oracle(part, tick_ns * ps_per_ns);
        oracle.run(requests);

        direct_memory real(config.color_memory);
        for (const naive_memory::request& expected : requests) {
            const access_hint hints[] = {access_hint::plain, access_hint::plain,
                                         access_hint::read_modify_write, access_hint::block_write,
                                         access_hint::scan_out};
            const bool read = expected.what == action::read || expected.what == action::transfer;
            const ps done =
                real.access(expected.arrival, read ? TLM_READ_COMMAND : TLM_WRITE_COMMAND, expected.address,
                            expected.bytes, hints[static_cast<int>(expected.what)]);
            ASSERT_EQ(std::pair(real.last.accepted, done), std::pair(expected.accepted, expected.done))
                << "trial " << trial << ", request " << &expected - requests.data();
        }
        EXPECT_EQ(get_total(real.memory, "page_misses"), oracle.page_misses);
    }
}

TEST(banked_memory, streams_at_the_closed_form_bandwidth_of_each_page_mode_kind) {
    struct expectation {
        const char* kind;
        double cycle_ns;
        double bytes_per_cycle;
        double lost_ns_per_page;
        double lost_ns_per_refresh;
    };
    constexpr double page_bytes = 2 * 4 * 512;
    for (const expectation& part : {expectation{"vram", 50, 8, 100, 250},
                                    {"dram", 50, 8, 100, 250},
                                    {"edo", 20, 8, 64, 148},
                                    {"sram", 10, 8, 0, 0}}) {
        const memories config({{"color_memory.kind", part.kind},
                               {"color_memory.width_bits", "32"},
                               {"color_memory.banks", "2"}});
        direct_memory memory(config.color_memory);
        constexpr word bytes = 1 << 21;
        ps done = 0;
        for (word address = 0; address < bytes; address += 256)
            done = memory.access(0, TLM_READ_COMMAND, address, 256);

        const double peak = 1e9 * part.bytes_per_cycle / part.cycle_ns;
        const double expected = page_bytes / (page_bytes / peak + 1e-9 * part.lost_ns_per_page) *
                                (1 - part.lost_ns_per_refresh / 15625);
        EXPECT_DOUBLE_EQ(config.color_memory.get_device().get_peak_bytes_per_second(), peak);
        EXPECT_NEAR(bytes / to_seconds(done) / expected, 1, 0.002) << part.kind;
        EXPECT_NEAR(bytes / to_seconds(done) / peak, 1, 0.022) << part.kind;
    }
}

TEST(banked_memory, xz_parts_take_their_data_sheet_cycles) {
    const memories config;
    const auto service_ns = [](direct_memory& memory, tlm::tlm_command command, word pixel, word pixels,
                               access_hint hint) {
        const ps start = memory.last.free;
        return (memory.access(start, command, 3ULL * pixel, 3 * pixels, hint) - start) / ps_per_ns;
    };
    direct_memory color(config.color_memory);
    EXPECT_EQ(service_ns(color, TLM_WRITE_COMMAND, 0, 1, access_hint::plain), 150U);
    EXPECT_EQ(service_ns(color, TLM_WRITE_COMMAND, 3, 5, access_hint::plain), 50U);
    EXPECT_EQ(service_ns(color, TLM_WRITE_COMMAND, 0, 6, access_hint::plain), 100U);
    EXPECT_EQ(service_ns(color, TLM_WRITE_COMMAND, 0, 20, access_hint::block_write), 50U);

    EXPECT_EQ(service_ns(color, TLM_READ_COMMAND, 0, 1280, access_hint::scan_out), 150U);
    EXPECT_EQ(service_ns(color, TLM_READ_COMMAND, 0, 1, access_hint::plain), 150U);

    direct_memory depth(config.depth_memory);
    EXPECT_EQ(service_ns(depth, TLM_READ_COMMAND, 0, 10, access_hint::plain), 150U);
    EXPECT_EQ(service_ns(depth, TLM_READ_COMMAND, 0, 10, access_hint::read_modify_write), 50U);
    EXPECT_EQ(service_ns(depth, TLM_WRITE_COMMAND, 0, 10, access_hint::read_modify_write), 115U - 50U);
}

TEST(banked_memory, rdram_takes_its_latencies_gaps_overheads_and_miss_times) {
    for (const ps overhead_ns : {0, 100}) {
        const memories config({{"shared_memory.part", "rdram_500_x9"},
                               {"shared_memory.burst_overhead_ns", std::to_string(overhead_ns)}});
        direct_memory memory(config.shared_memory, 8 << 20);
        const auto get_service_ns = [&](tlm::tlm_command command, std::uint64_t address, word bytes) {
            const ps start = memory.last.free;
            memory.access(start, command, address, bytes);
            return (memory.last.free - start) / ps_per_ns;
        };
        const ps read_ns = overhead_ns + 40 + 2 * 64 + 8;
        const ps write_ns = overhead_ns + 16 + 2 * 64 + 16;
        EXPECT_EQ(get_service_ns(TLM_READ_COMMAND, 0, 64), read_ns + 88);
        EXPECT_EQ(get_service_ns(TLM_READ_COMMAND, 2048, 64), read_ns + 88) << "closes a clean page";
        EXPECT_EQ(get_service_ns(TLM_WRITE_COMMAND, 2048, 64), write_ns);
        EXPECT_EQ(get_service_ns(TLM_READ_COMMAND, 1 << 20, 64), read_ns + 88) << "another bank";
        EXPECT_EQ(get_service_ns(TLM_READ_COMMAND, 0, 64), read_ns + 120) << "closes a dirty page";
        EXPECT_EQ(get_service_ns(TLM_READ_COMMAND, 0, 256), 2 * (read_ns + 2 * 64)) << "two bursts";
        const ps after_refresh = 70'000 * ps_per_ns;
        memory.access(after_refresh, TLM_READ_COMMAND, 0, 64);
        EXPECT_EQ(memory.last.free - after_refresh, read_ns * ps_per_ns) << "refresh leaves the page open";
    }
}

TEST(banked_memory, more_open_pages_end_the_misses_of_two_alternating_buffers) {
    for (const auto& [open_pages, misses] : {std::pair{"1", 200U}, {"2", 2U}}) {
        const memories config({{"shared_memory.open_pages", open_pages},
                               {"shared_memory.pages_in_sequence", "150"},
                               {"shared_memory.refresh_interval_us", "0"}});
        direct_memory memory(config.shared_memory);
        for (word i = 0; i < 200; ++i) memory.access(0, TLM_READ_COMMAND, i % 2 * 614400 + 8 * i, 8);
        EXPECT_EQ(get_total(memory.memory, "page_misses"), misses);
    }
}

TEST(banked_memory, serves_byte_enables_and_debug_transport_and_refuses_bad_requests) {
    const memories config;
    direct_memory memory(config.depth_memory, 1000);
    const auto send = [&] {
        sc_core::sc_time delay;
        memory.calls.b_transport(memory.payload, delay);
        return memory.payload.get_response_status();
    };
    byte enables[] = {TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
    memory.data = {1, 2, 3, 4};
    memory.prepare(TLM_WRITE_COMMAND, 996);
    memory.payload.set_byte_enable_ptr(enables);
    EXPECT_EQ(send(), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    memory.payload.set_byte_enable_length(2);
    EXPECT_EQ(send(), tlm::TLM_OK_RESPONSE);
    memory.payload.set_streaming_width(2);
    EXPECT_EQ(send(), tlm::TLM_BURST_ERROR_RESPONSE);
    memory.prepare(TLM_WRITE_COMMAND, 997);
    EXPECT_EQ(send(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    memory.prepare(TLM_READ_COMMAND, ~std::uint64_t{0});
    EXPECT_EQ(send(), tlm::TLM_ADDRESS_ERROR_RESPONSE);

    memory.data.assign(6, 9);
    memory.prepare(TLM_READ_COMMAND, 996);
    EXPECT_EQ(memory.calls.transport_dbg(memory.payload), 4U);
    EXPECT_EQ(memory.data, (std::vector<byte>{1, 0, 3, 0, 9, 9}));
    EXPECT_EQ(get_total(memory.memory, "bytes_read"), 0U);
}

TEST(memory_config, names_the_key_that_contradicts_the_others) {
    const settings bad = {{"depth_memory.width_bits", "20"},
                          {"color_memory.row_cycle_ns", "49"},
                          {"color_memory.modify_cycle_ns", "49"},
                          {"shared_memory.refresh_interval_us", "0.05"},
                          {"depth_cache.size_bytes", "128"}};
    for (const auto& setting : bad) {
        try {
            memories({setting}).check();
            ADD_FAILURE() << setting.first << " was accepted";
        } catch (const input_error& error) {
            EXPECT_EQ(std::string(error.what()).find(setting.first), 0U) << error.what();
        }
    }
}

TEST(storage, padded_writes_change_only_their_own_bits) {
    std::mt19937 random(3);
    const auto noise = [&](std::size_t size) {
        std::vector<byte> result(size);
        for (byte& value : result) value = static_cast<byte>(random());
        return result;
    };
    storage cells(256);
    std::vector<byte> expected(cells.size());
    for (int trial = 0; trial < 2000; ++trial) {
        const bool masked = trial % 2 == 0;
        const word bytes = 1 + random() % (masked ? 100 : storage::block_bytes);
        const std::uint64_t address = random() % (cells.size() - bytes + 1);
        const std::vector<byte> data = noise(bytes + storage::block_bytes);
        const std::vector<byte> kept = masked ? noise(data.size()) : std::vector<byte>(data.size());
        masked ? cells.write_blocks(address, data.data(), bytes, kept.data())
               : cells.write_block(address, data.data(), bytes);
        for (word i = 0; i < bytes; ++i)
            expected[address + i] = (expected[address + i] & kept[i]) | (data[i] & ~kept[i]);
        ASSERT_EQ(std::vector<byte>(cells.data(), cells.data() + cells.size()), expected) << trial;
    }
}

TEST(divider, is_exact_for_every_address_and_page_size) {
    std::mt19937_64 random(2);
    for (int trial = 0; trial < 20000; ++trial) {
        const std::uint64_t divisor = 1 + (random() >> (37 + trial % 27));
        const std::uint64_t value = (random() >> 28) / divisor * divisor + (trial % 2) * (divisor - 1);
        ASSERT_EQ(divider(divisor).quotient(value), value / divisor);
    }
}

}  // namespace
}  // namespace rastersim::memory_bench
