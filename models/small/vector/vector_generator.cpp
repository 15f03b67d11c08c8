#include "models/small/vector/vector_generator.h"

#include <spdlog/spdlog.h>

#include <cmath>
#include <format>

namespace rastersim {

vector_generator::vector_generator(const sc_core::sc_module_name& name, const vector_config& config)
    : clocked_block(name, config.kind(), config.clock_mhz, frame_cut::by_stream),
      set_(config.instructions),
      refresh_ticks_(std::llround(1 / (config.refresh_hz * to_seconds(tick_time())))) {
    add_load("display", halted_time_);
    add_load("vector_memory.stall", memory.get_stall_time());
}

void vector_generator::run() {
    do {
        accept_go();
        try {
            run_pass();
        } catch (const pass_cut&) {
            clear_registers();
            flow_.stack_pointer = 0;
            stack_pointer_.set(now(), 0);
        }
        end_stroke();
        halted_ = true;
        halted_signal_.set(now(), 1);
        longest_pass_ = std::max(longest_pass_, tick_ - pass_start_);
        if (on_halt) on_halt();
        while (!go_ && tick_ != next_refresh_) run_ticks(next_refresh_ - tick_);
    } while (!on_frame || on_frame());
    // The outputs settle just after the halt, which can be the last tick of the frame.
    for (int settling = 0; settling < 2; ++settling, ++tick_) advance(1);
}

void vector_generator::accept_go() {
    if (tick_ == next_refresh_) next_refresh_ += refresh_ticks_;
    hold_halted();
    go_ = reset_ = halted_ = awaits_memory_ = false;
    go_signal_.set(now(), 1);
    go_signal_.set(now() + tick_time(), 0);
    halted_signal_.set(now(), 0);
}

void vector_generator::run_pass() {
    pass_start_ = tick_;
    flow_.pc = nesting_ = 0;
    flow_before_ = flow_;
    pc_.set(now(), 0);
    row_ = {};
    start_pass();
    sample(row_);
    do {
        const std::uint64_t start = tick_;
        flow_before_ = flow_;
        row_.pc = flow_.pc;
        row_.from = row_.to;
        const word first_word = fetch_word();
        instruction_.set(now(), first_word);
        op_.set(now(), static_cast<int>(set_.get_format(first_word).op));
        execute(first_word);
        ++instructions_;
        row_.ticks = tick_ - start;
        row_.end_tick = tick_ - pass_start_;
        sample(row_);
        if (on_instruction) on_instruction(row_);
        ++row_.step;
    } while (row_.instruction.op() != vector_op::halt);
}

/// Runs on to the next tick at which the CPU could act, or for `maximum` ticks.
void vector_generator::run_ticks(std::uint64_t maximum) {
    const ps start = tick_ * tick_time();
    const ps quiet = cpu.quiet_until() > start ? divide_up(cpu.quiet_until() - start, tick_time()) : 1;
    const std::uint64_t ticks = std::min({maximum, quiet, std::uint64_t{1024}});
    const ps end = start + ticks * tick_time();
    show_clock_until(end + tick_time());  // a memory access can take the kernel past `end`
    advance(ticks);
    tick_ += ticks;
    if (halted_) {
        halted_time_ += stall_until(end, stage_state::starved);
    } else if (awaits_memory_) {
        memory.stall_until(end);
    } else {
        work(end - std::min(end, now()));
    }
    synchronize_if_due();
    serve_cpu();
}

void vector_generator::spend_ticks(std::uint64_t ticks, counter& purpose) {
    for (const std::uint64_t end = tick_ + ticks; tick_ < end;) {
        const std::uint64_t start = tick_;
        run_ticks(std::min(end, next_refresh_) - tick_);
        purpose += (tick_ - start) * tick_time();
        if (reset_) throw pass_cut();
        if (tick_ == next_refresh_) check_refresh();
    }
}

void vector_generator::check_refresh() {
    constexpr std::size_t max_instructions = 65536;
    std::vector<byte> words(std::size_t{2} * set_.memory_words);
    peek(memory.socket, 0, words.data(), static_cast<word>(words.size()));
    if (!reaches_halt(set_, words, flow_before_, max_instructions)) {
        hit_quirk(endless_passes_, "endless_list");
        throw pass_cut();
    }
    ++missed_refreshes_;
    next_refresh_ += refresh_ticks_;
}

void vector_generator::serve_cpu() {
    if (tlm::tlm_generic_payload* access = cpu.poll()) cpu.complete(execute_command(*access));
}

tlm::tlm_response_status vector_generator::execute_command(tlm::tlm_generic_payload& access) {
    if (access.get_data_length() != 1) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (access.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    const auto pulse = [&](signal& pin) {
        pin.set(now(), 1);
        pin.set(now() + tick_time(), 0);
    };
    const std::uint64_t offset = access.get_address() - set_.memory_address;
    if (access.is_read() && access.get_address() == set_.status_address) {
        *access.get_data_ptr() = halted_ ? set_.status_when_halted : set_.status_when_running;
    } else if (access.is_write() && access.get_address() == set_.go_address) {
        go_ = halted_;
    } else if (access.is_write() && access.get_address() == set_.reset_address) {
        pulse(reset_signal_);
        reset_ = true;
        if (halted_) clear_registers();
        flow_.stack_pointer = 0;
    } else if (offset < 2ULL * set_.memory_words) {
        pulse(cpu_select_);
        ++cpu_accesses_;
        cpu_tick_ = tick_;
        // The access is over within the tick, unless the memory is slow.
        if (access.is_read()) memory.get_completion_time(memory.read(offset, access.get_data_ptr(), 1));
        if (access.is_write() && offset < 2ULL * set_.ram_words)
            memory.get_completion_time(memory.write(offset, access.get_data_ptr(), 1));
    } else {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    return tlm::TLM_OK_RESPONSE;
}

byte vector_generator::fetch_byte(word address) {
    for (;;) {
        byte value = 0;
        const ps ready = memory.get_completion_time(memory.read(address, &value, 1));
        spend_ticks(1, fetch_time);
        // A memory that cannot answer within the tick inserts whole ticks.
        if (ready > tick_ * tick_time()) {
            awaits_memory_ = true;
            spend_ticks(divide_up(ready, tick_time()) - tick_, fetch_time);
            awaits_memory_ = false;
        }
        if (cpu_tick_ != tick_) {
            pc_.set(now(), (address + 1) % (2 * set_.memory_words));
            return value;
        }
        // The CPU has the memory for this tick, and the address takes one more to come back.
        ++stalled_fetches_;
        while (cpu_tick_ == tick_) spend_ticks(1, fetch_time);
    }
}

word vector_generator::fetch_word() {
    const word low = fetch_byte(2 * flow_.pc);
    const word high = fetch_byte(2 * flow_.pc + 1);
    flow_.pc = (flow_.pc + 1) % set_.memory_words;
    return low | high << 8;
}

const vector_instruction& vector_generator::complete(word first_word) {
    const bool is_long = set_.get_format(first_word).words == 2;
    row_.instruction = set_.decode(first_word, is_long ? fetch_word() : 0);
    if (is_long) operand_.set(now(), row_.instruction.bits >> 16);
    return row_.instruction;
}

void vector_generator::follow(const vector_instruction& instruction) {
    if (instruction.op() == vector_op::jsrl) {
        if (++nesting_ > flow_.stack.size()) hit_quirk(stack_overflows_, "stack_overflow");
    } else if (instruction.op() == vector_op::rtsl) {
        if (nesting_ == 0 && stack_overflows_.value() == 0) hit_quirk(stack_underflows_, "stack_underflow");
        if (nesting_ > 0) --nesting_;
    }
    flow_.follow(instruction);
    pc_.set(now(), 2ULL * flow_.pc);
    stack_pointer_.set(now(), flow_.stack_pointer);
    for (std::size_t i = 0; i < stack_.size(); ++i) stack_[i].set(now(), flow_.stack[i]);
}

void vector_generator::hit_quirk(counter& quirk, const char* name) {
    ++quirk;
    if (quirk.value() > 1) return;
    const std::string message = std::format("first at word address 0x{:04X}; counter {}.{}: {}", row_.pc,
                                            key(), quirk.name(), quirk.help());
    spdlog::warn("{}: {}", name, message);
    // The hardware has the same quirks, so the times hold.
    diagnostics_.add({.code = name, .message = message, .invalidates = false});
}

void vector_generator::send(const beam_stroke& stroke) {
    if (stroke.brightness == 0 || stroke.rgb == 0) return;
    ++strokes_;
    beam.send(now(), 0, &stroke, sizeof stroke);
}

void vector_generator::report_pins(const beam_pins& pins) {
    if (on_pins && !on_pins(pins)) on_pins = nullptr;
}

void vector_generator::reset_statistics() {
    clocked_block::reset_statistics();
    longest_pass_ = 0;
}

void vector_generator::report(run_record& record) const {
    clocked_block::report(record);
    record.diagnostics.add(diagnostics_);
    // The bottleneck analysis and the reports know this counter by the pipeline's name for it.
    record.counters["display.missed_retraces"] = record.counters.at(key() + "." + missed_refreshes_.name());
    record.ratings["display.refresh_hz"] = 1 / to_seconds(refresh_ticks_ * tick_time());
    const bool halts = longest_pass_ > 0 && endless_passes_.series(record.frames.size()).total == 0;
    record.ratings[key() + ".most_refresh_hz"] =
        halts ? 1 / to_seconds((longest_pass_ + 1) * tick_time()) : 0;
}

}  // namespace rastersim
