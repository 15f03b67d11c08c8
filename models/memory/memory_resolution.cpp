// Resolves a memory's parameters to the values that its scheduler uses.
#include <cmath>

#include "models/memory/memory_config.h"

namespace rastersim {

jedec_timing memory_config::get_jedec_timing(const memory_device& device) const {
    const ps clock = device.page_cycle;
    // Data sheets round the clock period, so a time may exceed whole clocks by a little.
    const auto round_up = [clock](double nanoseconds) {
        constexpr double guard_band = 0.025;
        return static_cast<ps>(std::ceil(nanoseconds * ps_per_ns / static_cast<double>(clock) - guard_band)) *
               clock;
    };
    const bool has_groups = device.group_count > 1;
    jedec_timing timing;
    timing.clock = clock;
    timing.burst = device.burst_words / device.words_per_cycle * clock;
    timing.turnaround = device.turnaround;
    timing.cl = cl_clocks * clock;
    timing.cwl = cwl_clocks * clock;
    timing.trp =
        row_cycle_ns > 0 ? (device.row_cycle - std::min(clock, device.row_cycle)) / 2 : round_up(trp_ns);
    timing.trcd = row_cycle_ns > 0 ? timing.trp : round_up(trcd_ns);
    timing.tras = round_up(tras_ns);
    timing.trtp = round_up(trtp_ns);
    timing.twr = round_up(twr_ns);
    timing.tccd = std::max(timing.burst, tccd_clocks * clock);
    timing.tccd_l = std::max(timing.tccd, has_groups ? tccd_l_clocks * clock : 0);
    timing.twtr = round_up(twtr_ns);
    timing.twtr_l = std::max(timing.twtr, has_groups ? round_up(twtr_l_ns) : 0);
    timing.trrd = std::max(clock, round_up(trrd_ns));
    timing.trrd_l = std::max(timing.trrd, has_groups ? round_up(trrd_l_ns) : 0);
    timing.tfaw = round_up(tfaw_ns);
    return timing;
}

memory_device memory_config::get_device() const {
    const auto get_count = [this](const parameter<int>& setting) {
        return std::max(static_cast<word>(get_or_inherit(setting)), 1U);
    };
    memory_device device;
    device.has_pages = kind != memory_kind::sram;
    device.is_video = kind == memory_kind::vram;
    device.is_synchronous = is_synchronous(kind);

    device.has_split_datapath = split_datapath && is_shared() && !device.is_synchronous;

    const word half_count = device.has_split_datapath ? 2 : 1;
    device.word_bytes = divide_up<word>(width_bits / 8, half_count);
    device.lane_count = lanes * half_count;
    device.page_words = page_words;
    device.bank_count = get_count(open_pages);
    device.group_count = device.is_synchronous ? bank_groups : 1;
    device.rows_per_bank = rows;
    device.mapping = mapping;
    device.pages_in_sequence = mapping == address_mapping::row_bank_column   ? pages_in_sequence
                               : mapping == address_mapping::bank_row_column ? rows
                                                                             : 1;

    const bool is_double_rate =
        (device.is_synchronous && kind != memory_kind::sdram) || kind == memory_kind::rdram;
    device.words_per_cycle = is_double_rate ? 2 : 1;
    device.burst_words = divide_up(get_count(burst_words), device.words_per_cycle) * device.words_per_cycle;
    if (max_burst_bytes > 0)
        device.max_burst_bytes =
            std::max(max_burst_bytes / device.get_burst_bytes(), 1U) * device.get_burst_bytes();
    device.block_columns = get_count(block_columns);

    // If only the page cycle is set, the other cycles stay longer by the part's amounts.
    const double page_ns = get_or_inherit(page_cycle_ns);
    const double page_change_ns = page_ns - get_part().get_number("page_cycle_ns");
    const auto get_cycle = [&](const parameter<double>& setting, int page_cycle_count) {
        const double nanoseconds = get_or_inherit(setting);
        return from_ns(nanoseconds +
                       (setting == 0 && nanoseconds > 0 ? page_cycle_count * page_change_ns : 0));
    };
    device.page_cycle = std::max<ps>(from_ns(page_ns), 1);
    device.row_cycle = device.has_pages ? get_cycle(row_cycle_ns, 1) : device.page_cycle;
    device.modify_cycle = get_cycle(modify_cycle_ns, 2);
    device.turnaround = from_ns(turnaround_ns);
    // EDO's data is valid in the cycle after its column address.
    device.extra_latency = from_ns(extra_latency_ns) + (kind == memory_kind::edo ? device.page_cycle : 0);
    device.burst_overhead = from_ns(burst_overhead_ns);
    if (device.is_synchronous) {
        device.jedec = get_jedec_timing(device);
        if (row_cycle_ns == 0) device.row_cycle = device.page_cycle + device.jedec.trp + device.jedec.trcd;
        device.scheduler = scheduler;
        device.lookahead_bursts = lookahead_bursts;
        device.queue_bursts = queue_bursts;
        device.bank_queue_bursts = bank_queue_bursts;
    } else {
        device.dirty_miss = from_ns(dirty_miss_ns);
        device.latency = {from_ns(read_latency_ns), from_ns(write_latency_ns)};
        device.gap = {from_ns(read_gap_ns), from_ns(write_gap_ns)};
        device.refresh_closes_pages = refresh_closes_pages;
    }
    device.refresh_interval = device.has_pages ? from_ns(refresh_interval_us * 1000) : 0;
    const double refresh_ns = get_or_inherit(refresh_cycle_ns);
    device.refresh_cycle = refresh_ns > 0 ? from_ns(refresh_ns) : device.row_cycle;
    return device;
}

std::vector<std::pair<const parameter_base*, double>> memory_config::get_times() const {
    const memory_device device = get_device();
    const auto to_ns = [](ps time) { return static_cast<double>(time) / ps_per_ns; };
    std::vector<std::pair<const parameter_base*, double>> times{
        {&page_cycle_ns, to_ns(device.page_cycle)},
        {&row_cycle_ns, device.is_synchronous ? row_cycle_ns.get() : to_ns(device.row_cycle)},
        {&modify_cycle_ns, to_ns(device.modify_cycle)},
        {&refresh_cycle_ns, to_ns(device.refresh_cycle)}};
    for (const parameter<double>* time :
         {&turnaround_ns, &extra_latency_ns, &burst_overhead_ns, &dirty_miss_ns, &read_latency_ns,
          &write_latency_ns, &read_gap_ns, &write_gap_ns, &trcd_ns, &trp_ns, &tras_ns, &trtp_ns, &twr_ns,
          &twtr_ns, &twtr_l_ns, &trrd_ns, &trrd_l_ns, &tfaw_ns})
        times.emplace_back(time, time->get());
    std::erase_if(times, [](const auto& time) { return time.second == 0; });
    return times;
}

}  // namespace rastersim
