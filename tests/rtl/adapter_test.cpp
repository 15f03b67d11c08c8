// The valid/ready adapters, with cycle-accurate models in C++.
#include <gmock/gmock.h>

#include <deque>

#include "models/geometry/geometry_engine.h"
#include "models/memory/banked_memory.h"
#include "models/rtl/rtl_memory_port.h"
#include "models/rtl/rtl_streams.h"
#include "tests/pipeline/random_design.h"
#include "tests/platform/scripted_initiator.h"
#include "tests/rtl/scene_runner.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using namespace testing_support;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Calls `update` at each rising edge.
class clocked_model : public rtl_module {
public:
    explicit clocked_model(const sc_core::sc_module_name& name) : rtl_module(name, 100) {
        bind_control(clock_, reset_, busy);
    }

    bool busy = false;

private:
    virtual void update() = 0;
    void evaluate() final {
        if (!std::exchange(was_high_, clock_) && clock_ && !reset_) update();
    }

    bool clock_ = false;
    bool was_high_ = false;
    bool reset_ = false;
};

/// A FIFO of two beats of three words.
class beat_fifo : public clocked_model {
    struct beat {
        std::array<word, 3> data;
        word tag;
        byte word_count;
        bool last;
    };
    beat in_{};
    beat out_{};
    bool in_valid_ = false;
    bool in_ready_ = true;
    bool out_valid_ = false;
    bool out_ready_ = false;
    std::deque<beat> beats_;

    void update() override {
        if (out_valid_ && out_ready_) beats_.pop_front();
        if (in_valid_ && in_ready_) beats_.push_back(in_);
        in_ready_ = beats_.size() < 2;
        out_valid_ = !beats_.empty();
        if (out_valid_) out_ = beats_.front();
    }

public:
    using clocked_model::clocked_model;

    stream_input input{this, "input", {in_valid_, in_ready_, in_.data, in_.tag, in_.word_count, in_.last}};
    stream_output output{
        this, "output", {out_valid_, out_ready_, out_.data, out_.tag, out_.word_count, out_.last}};
};

struct message_log : sc_core::sc_module {
    explicit message_log(const sc_core::sc_module_name& name) : sc_module(name) {
        socket.register_b_transport(this, &message_log::accept);
    }
    void accept(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
        const std::span words(reinterpret_cast<const word*>(payload.get_data_ptr()),
                              payload.get_data_length() / 4);
        text += std::format("{} {} at {} ns\n", payload.get_address(), words, kernel_time() / ps_per_ns);
        delay += to_sc_time(payload.get_address() == tag_of(op::finish) ? 95 * ps_per_ns : 0);
        payload.set_response_status(payload.get_address() == 0 ? tlm::TLM_ADDRESS_ERROR_RESPONSE
                                                               : tlm::TLM_OK_RESPONSE);
    }

    tlm_utils::simple_target_socket<message_log> socket{"socket"};
    std::string text;
};

struct fifo_harness {
    explicit fifo_harness(scripted_initiator::script steps) : source("source", std::move(steps)) {
        source.socket.bind(fifo.input.socket);
        fifo.output.socket.bind(log.socket);
    }

    scripted_initiator source;
    beat_fifo fifo{"fifo"};
    message_log log{"log"};
};

TEST(rtl_adapter, moves_a_beat_each_clock_and_gives_the_times_of_a_clock_that_never_stops) {
    const auto run = [](bool is_always_busy) {
        fifo_harness harness([](scripted_initiator& self) {
            self.put(op::begin, 1, 2, 3, 4, 5, 6, 7);
            self.put(op::end);
            self.put(op::finish, 8);
            self.put(op::end, 9);
            sc_core::wait(100'003, sc_core::SC_NS);
            self.put(op::end, 10, 11, 12);
        });
        harness.fifo.busy = is_always_busy;
        sc_core::sc_start(200, sc_core::SC_US);
        return harness.log.text + std::to_string(harness.fifo.get_clock_count());
    };
    const std::string messages =
        "1 [1, 2, 3, 4, 5, 6, 7] at 40 ns\n2 [] at 50 ns\n90 [8] at 60 ns\n2 [9] at 170 ns\n2 [10, 11, 12] "
        "at 100090 ns\n";
    EXPECT_EQ(forked([&] { return run(false); }), messages + "19");
    EXPECT_EQ(forked([&] { return run(true); }), messages + "19999");
}

TEST(rtl_adapter, an_error_response_ends_the_run_and_names_the_channel) {
    const fifo_harness harness([](scripted_initiator& self) { self.put(op{}, 1); });
    EXPECT_THAT([] { simulation::current().run(); },
                ThrowsMessage<std::runtime_error>(HasSubstr("fifo.output: TLM_ADDRESS_ERROR_RESPONSE")));
}

TEST(rtl_adapter, a_model_that_stays_busy_with_no_transfer_times_out) {
    fifo_harness harness([](auto&) {});
    harness.fifo.busy = true;
    harness.fifo.timeout_clocks = 1000;
    EXPECT_THAT([] { simulation::current().run(); },
                ThrowsMessage<deadlock>(HasSubstr("fifo has made no transfer")));
    EXPECT_EQ(harness.fifo.get_clock_count(), 1000U);
}

TEST(rtl_adapter, carries_every_message_of_the_geometry_stage) {
    struct geometry_behind_fifo : sc_core::sc_module {
        geometry_behind_fifo(const sc_core::sc_module_name& name, const geometry_ports& ports)
            : sc_module(name), engine("engine", ports.config.geometry, ports.config.planes, 1) {
            ports.input.bind(fifo.input.socket);
            fifo.output.socket.bind(engine.batches.socket);
            engine.outputs.get_sockets()[0]->bind(*ports.raster[0]);
            engine.replies.socket.bind(ports.replies);
        }
        beat_fifo fifo{"fifo"};
        geometry_engine engine;
    };
    stage_factories stages;
    stages.geometry = [](const geometry_ports& ports) {
        return std::make_unique<geometry_behind_fifo>("own", ports);
    };
    const std::string expected = forked([] { return describe_checksums(run_scene(random_scene(1), {})); });
    const run_record record = run_scene(random_scene(1), stages);
    EXPECT_EQ(describe_checksums(record), expected);
    EXPECT_GT(record.counters.at("fifo.clocks").total, 500U);
}

/// Copies 8 bytes from address 0 to address 101, 4 at a time, but writes only 3 of the last.
class copy_engine : public clocked_model {
    bool request_valid_ = true;
    bool request_ready_ = false;
    bool response_valid_ = false;
    bool is_write_ = false;
    word address_ = 0;
    byte byte_count_ = 4;
    word write_data_ = 0;
    word read_data_ = 0;
    int step_ = 0;

    void update() override {
        if (request_ready_) request_valid_ = false;
        if (!response_valid_ || ++step_ == 4) return;
        request_valid_ = true;
        is_write_ = step_ % 2 == 1;
        address_ = step_ / 2 * 4 + (is_write_ ? 101 : 0);
        byte_count_ = step_ == 3 ? 3 : 4;
        write_data_ = read_data_;
    }

public:
    using clocked_model::clocked_model;

    rtl_memory_port port{this,
                         "memory",
                         {request_valid_,
                          request_ready_,
                          address_,
                          response_valid_,
                          {},
                          is_write_,
                          byte_count_,
                          write_data_,
                          read_data_}};
};

TEST(rtl_adapter, reads_and_writes_a_memory_with_the_clock_stopped_while_it_waits) {
    memory_config config{"memory", memory_kind::sdram, 32, 1};
    banked_memory memory("memory", config, 4096);
    std::ranges::copy(std::string_view("abcdefgh"), memory.contents().data());
    copy_engine engine("engine");
    engine.port.socket.bind(memory.add_client("engine"));
    sc_core::sc_start(1, sc_core::SC_MS);
    EXPECT_STREQ(reinterpret_cast<const char*>(memory.contents().data()) + 101, "abcdefg");
    EXPECT_EQ(engine.get_clock_count(), 8U);
}

}  // namespace
}  // namespace rastersim
