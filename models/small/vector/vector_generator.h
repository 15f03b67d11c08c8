#pragma once

#include <functional>

#include "models/core/memory_port.h"
#include "models/small/clocked/clocked_block.h"
#include "models/small/clocked/host_port.h"
#include "models/small/clocked/output_port.h"
#include "models/small/vector/beam.h"
#include "models/small/vector/vector_config.h"

namespace rastersim {

/// What Atari's two generators share: the program counter and stack, the fetch from vector memory, the CPU's
/// way into that memory, and go, reset and halt. A timer gives go at each refresh.
class vector_generator : public clocked_block {
public:
    static constexpr std::uint64_t clocks_per_tick = 8;

    vector_generator(const sc_core::sc_module_name& name, const vector_config& config);

    /// Takes one byte a tick, at the addresses in `instruction_set`.
    host_port cpu{this, "cpu"};
    memory_port memory{this, "memory", 1};
    /// A `beam_stroke` for each lit move.
    output_port beam{"beam"};

    std::function<void(const executed_instruction&)> on_instruction;
    /// Called as each pass over the list ends.
    std::function<void()> on_halt;
    /// Called at the go that follows a pass, where its frame ends. The generator stops if it returns false.
    std::function<bool()> on_frame;
    /// Called after each edge until it returns false.
    std::function<bool(const beam_pins&)> on_pins;

    ps tick_time() const { return clocks_per_tick * period(); }
    /// When the latest pass saw go.
    ps pass_start() const { return pass_start_ * tick_time(); }
    void report(run_record& record) const override;

protected:
    /// Runs the datapath through `ticks` edges after `tick()`.
    virtual void advance(std::uint64_t ticks) = 0;
    /// Does what is left once the first word is in. It calls `complete` for the instruction.
    virtual void execute(word first_word) = 0;
    /// What the halted state does to the registers. It also applies at the tick that sees go.
    virtual void hold_halted() = 0;
    virtual void clear_registers() = 0;
    /// Sends the stroke in progress, if any.
    virtual void end_stroke() = 0;
    /// Fills in `to` and the registers.
    virtual void sample(executed_instruction& row) const = 0;
    virtual void start_pass() {}

    /// Lets ticks pass, serving the CPU. A reset or the end of the frame's time leaves by an exception.
    void spend_ticks(std::uint64_t ticks, counter& purpose);
    /// Fetches the second word, if there is one.
    const vector_instruction& complete(word first_word);
    /// Applies a jump, call or return.
    void follow(const vector_instruction& instruction);
    /// Counts a quirk, and warns the first time.
    void hit_quirk(counter& quirk, const char* name);
    void send(const beam_stroke& stroke);
    void report_pins(const beam_pins& pins);
    std::uint64_t tick() const { return tick_; }
    bool halted() const { return halted_; }

    counter fetch_time{this, "fetch_ps", "Time to fetch and decode, with the CPU's interruptions"};
    counter beam_on_time{this, "beam_on_ps", "Time to draw lit vectors"};
    counter blank_time{this, "blank_ps", "Time to move or centre the blanked beam"};
    counter vectors{this, "vectors", "VCTR and SVEC instructions"};

private:
    struct pass_cut {};

    void run() override;
    void reset_statistics() override;
    void run_pass();
    void accept_go();
    void run_ticks(std::uint64_t maximum);
    void serve_cpu();
    tlm::tlm_response_status execute_command(tlm::tlm_generic_payload& access);
    void check_refresh();
    byte fetch_byte(word address);
    word fetch_word();

    const instruction_set& set_;
    const std::uint64_t refresh_ticks_;
    std::uint64_t tick_ = 0;
    std::uint64_t next_refresh_ = 0;
    std::uint64_t cpu_tick_ = never;  ///< when the CPU last took the memory
    bool halted_ = true;
    bool go_ = false;
    bool reset_ = false;
    bool awaits_memory_ = false;
    control_flow flow_;
    control_flow flow_before_;  ///< as the current instruction began
    word nesting_ = 0;
    executed_instruction row_;
    std::uint64_t longest_pass_ = 0;
    std::uint64_t pass_start_ = 0;
    diagnostic_list diagnostics_;

    counter instructions_{this, "instructions", "Instructions completed"};
    counter strokes_{this, "strokes", "Lit lines and dots that the monitor received"};
    counter halted_time_{this, "halted_ps", "Time spent waiting for go"};
    counter cpu_accesses_{this, "cpu_accesses", "Bytes of vector memory that the CPU read or wrote"};
    counter stalled_fetches_{this, "stalled_fetches", "Fetches that the CPU held up"};
    counter missed_refreshes_{this, "missed_refreshes", "Refreshes that found a long list still running"};
    counter endless_passes_{this, "endless_passes",
                            "Passes cut at the refresh, because the list never halts"};
    counter stack_overflows_{this, "stack_overflows",
                             "Fifth nested calls, which overwrite the oldest return address"};
    counter stack_underflows_{this, "stack_underflows", "Returns with no call, which take a stale address"};

    signal halted_signal_{this, "halted", 1};
    signal go_signal_{this, "go", 1};
    signal reset_signal_{this, "reset", 1};
    signal cpu_select_{this, "cpu_select", 1};
    signal pc_{this, "pc", 14};
    signal instruction_{this, "instruction", 16};
    signal operand_{this, "operand", 16};
    signal op_{this, "op", 4, "vctr svec stat scal cntr labs jsrl rtsl jmpl halt"};
    signal stack_pointer_{this, "sp", 2};
    std::array<signal, 4> stack_{signal(this, "stack_0", 13), signal(this, "stack_1", 13),
                                 signal(this, "stack_2", 13), signal(this, "stack_3", 13)};
};

}  // namespace rastersim
