#pragma once

#include <algorithm>
#include <array>

#include "models/core/units.h"

namespace rastersim {

/// The fields of an address, most significant first.
enum class address_mapping { row_bank_column, bank_row_column, row_bank_column_group };

enum class scheduler_kind { in_order, fr_fcfs };

constexpr word max_bank_count = 64;
constexpr word max_lookahead_bursts = 64;

enum class memory_cycle {
    read,
    write,
    write_back,  ///< the second half of a read-modify-write cycle, whose read has opened the page
    block_write,
    transfer  ///< copies a page to a VRAM's serial register
};

constexpr bool is_write(memory_cycle cycle) {
    return cycle != memory_cycle::read && cycle != memory_cycle::transfer;
}

/// JEDEC timing parameters. The suffix `_l` marks those that apply within one bank group.
struct jedec_timing {
    ps clock = 0;
    ps burst = 0;       ///< the data of one column command
    ps turnaround = 0;  ///< the least idle time of the data bus at a change of direction
    ps cl = 0, cwl = 0;
    ps trcd = 0, trp = 0, tras = 0, trtp = 0, twr = 0;
    ps tccd = 0, tccd_l = 0;  ///< at least `burst`
    ps twtr = 0, twtr_l = 0;
    ps trrd = 0, trrd_l = 0, tfaw = 0;
};

/// A memory's geometry and timing, with every value resolved. Lanes have their own data lines and share a row
/// address; banks share the data lines and each keep a page open.
struct memory_device {
    word word_bytes = 1;
    word lane_count = 1;
    word page_words = 1;  ///< in one lane
    word bank_count = 1;
    word group_count = 1;
    word rows_per_bank = 0;  ///< 0 for an unlimited capacity
    address_mapping mapping = address_mapping::row_bank_column;
    /// Consecutive pages in one bank. 0 leaves it to the size of the contents.
    std::uint64_t pages_in_sequence = 1;

    word words_per_cycle = 1;  ///< of one lane
    word burst_words = 1;
    word max_burst_bytes = 0;  ///< 0 for no limit
    word block_columns = 1;

    ps page_cycle = 0;
    ps row_cycle = 0;
    ps modify_cycle = 0;  ///< 0 if the device has no read-modify-write cycle
    ps turnaround = 0;
    ps extra_latency = 0;
    ps burst_overhead = 0;
    ps dirty_miss = 0;
    std::array<ps, 2> latency{};  ///< of a read and of a write
    std::array<ps, 2> gap{};      ///< likewise
    ps refresh_interval = 0;      ///< 0 if the device needs no refresh
    ps refresh_cycle = 0;
    bool refresh_closes_pages = true;

    bool has_pages = true;
    bool has_split_datapath = false;  ///< colour and depth each use half of the lanes
    bool is_video = false;            ///< has a serial port and a write mask for each bit
    bool is_synchronous = false;      ///< `jedec` and the scheduler apply
    jedec_timing jedec{};
    scheduler_kind scheduler = scheduler_kind::in_order;
    word lookahead_bursts = 1;
    word queue_bursts = 1;
    word bank_queue_bursts = 1;

    word get_page_bytes() const { return word_bytes * lane_count * page_words; }
    /// Transfers are aligned multiples of this. A page-mode device selects each lane separately.
    word get_burst_bytes() const { return word_bytes * burst_words * (is_synchronous ? lane_count : 1); }
    /// The aligned burst that uses every lane.
    word get_full_burst_bytes() const { return word_bytes * burst_words * lane_count; }
    /// 0 if it is unlimited.
    std::uint64_t get_capacity() const {
        return std::uint64_t{rows_per_bank} * bank_count * get_page_bytes();
    }
    double get_peak_bytes_per_second() const {
        // A read-modify-write cycle moves two words, and may be shorter than two page cycles.
        const bool modifies = modify_cycle > 0 && !is_synchronous;
        const ps two_words = modifies ? std::min(modify_cycle, 2 * page_cycle) : 2 * page_cycle;
        return 2.0 * word_bytes * lane_count * words_per_cycle / to_seconds(two_words);
    }
};

}  // namespace rastersim
