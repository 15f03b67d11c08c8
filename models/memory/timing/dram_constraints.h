#pragma once

#include "models/memory/timing/memory_device.h"

namespace rastersim {

enum class dram_command { read, write, activate, precharge };

/// The banks that a constraint applies to, relative to the bank of the previous command.
enum class dram_scope { bank, group, channel };

/// The least time from one command to another.
struct dram_constraint {
    dram_command previous;
    dram_command next;
    dram_scope scope;
    ps (*get_delay)(const jedec_timing&);
};

/// `a - b`, or 0 if that is negative.
constexpr ps subtract_or_zero(ps a, ps b) {
    return a - std::min(a, b);
}

constexpr ps get_read_to_write(const jedec_timing& t) {
    return std::max(t.tccd_l, subtract_or_zero(t.cl + t.burst + std::max(t.clock, t.turnaround), t.cwl));
}

constexpr ps get_write_to_read(const jedec_timing& t, ps twtr) {
    return std::max(t.tccd_l, t.cwl + t.burst + std::max(twtr, subtract_or_zero(t.turnaround, t.cl)));
}

/// tRC is tRAS + tRP. tRRD and tFAW are in `activate_window`, and tRFC in `dram_scheduler`.
inline constexpr auto dram_constraints = [] {
    using enum dram_command;
    using enum dram_scope;
    using timing = const jedec_timing&;
    // clang-format off
    return std::to_array<dram_constraint>({
        {activate,  read,      bank,    [](timing t) { return t.trcd; }},
        {activate,  write,     bank,    [](timing t) { return t.trcd; }},
        {activate,  precharge, bank,    [](timing t) { return t.tras; }},
        {precharge, activate,  bank,    [](timing t) { return t.trp; }},
        {read,      read,      channel, [](timing t) { return t.tccd; }},
        {read,      read,      group,   [](timing t) { return t.tccd_l; }},
        {read,      write,     channel, [](timing t) { return get_read_to_write(t); }},
        {read,      precharge, bank,    [](timing t) { return std::max(t.trtp, t.burst); }},
        {write,     write,     channel, [](timing t) { return t.tccd; }},
        {write,     write,     group,   [](timing t) { return t.tccd_l; }},
        {write,     read,      channel, [](timing t) { return get_write_to_read(t, t.twtr); }},
        {write,     read,      group,   [](timing t) { return get_write_to_read(t, t.twtr_l); }},
        {write,     precharge, bank,    [](timing t) { return t.cwl + t.burst + t.twr; }}});
    // clang-format on
}();

}  // namespace rastersim
