#pragma once

#include <set>

#include "models/core/parameter.h"
#include "models/memory/memory_parts.h"
#include "models/memory/timing/memory_device.h"

namespace rastersim {

/// One memory. Setting `part` loads every parameter of the chip. Changing `kind` loads those of its default
/// part, but keeps the width and any of `is_kept_by_kind` that has been set.
struct memory_config : parameter_group {
    memory_config(const char* name, memory_kind default_kind, int default_width_bits, int default_banks);

    // clang-format off
    choice<int> part;  ///< 0 for none, or 1 + an index into get_memory_parts()
    choice<memory_kind> kind;
    parameter<int> width_bits;
    parameter<int> lanes;
    parameter<int> page_words{this, "page_words", 512, between(8, 16384), "Words in a page of one bank"};
    parameter<int> open_pages{this, "open_pages", 0, between(0, max_bank_count),
        "Internal banks, each with its own open page; 0 takes the part's"};
    parameter<int> bank_groups{this, "bank_groups", 1, between(1, 16),
        "Groups of internal banks; a bank's low bits are its group"};
    parameter<int> rows{this, "rows", 0, between(0, 1 << 20),
        "Pages in each internal bank, which give the capacity; 0 for no limit"};
    parameter<int> pages_in_sequence{this, "pages_in_sequence", 1, between(1, 65536),
        "Consecutive pages in one internal bank. Setting it selects row_bank_column"};
    choice<address_mapping> mapping{this, "address_mapping", address_mapping::row_bank_column,
        "row_bank_column bank_row_column row_bank_column_group",
        "The fields of an address, most significant first"};

    parameter<double> page_cycle_ns{this, "page_cycle_ns", 0, between(0, 10000),
        "A cycle in an open page, or the clock period; 0 takes the part's"};
    parameter<double> row_cycle_ns{this, "row_cycle_ns", 0, between(0, 10000),
        "A cycle that closes one page and opens another; 0 takes the part's"};
    parameter<double> modify_cycle_ns{this, "modify_cycle_ns", 0, between(0, 20000),
        "A read-modify-write cycle in an open page; 0 takes the part's"};
    parameter<int> burst_words{this, "burst_words", 0, between(0, 64),
        "Transfers are whole aligned bursts of this length; 0 takes the part's"};
    parameter<int> max_burst_bytes{this, "max_burst_bytes", 0, between(0, 1 << 20),
        "Longer accesses are split, and each piece pays the overheads; 0 for no limit"};
    parameter<double> burst_overhead_ns{this, "burst_overhead_ns", 0, between(0, 10000),
        "Occupies the memory for each access, or each piece of one"};
    parameter<int> block_columns{this, "block_write_columns", 0, between(0, 64),
        "Columns that one cycle fills with one value; 0 takes the part's"};
    parameter<double> turnaround_ns{this, "turnaround_ns", 0, between(0, 10000),
        "Minimum idle time of the data lines between a read and a write, either way"};
    parameter<double> extra_latency_ns{this, "extra_latency_ns", 0, between(0, 100000),
        "Controller and wire delay, which delays each response but not the next access"};
    parameter<double> refresh_interval_us{this, "refresh_interval_us", 15.625, between(0, 100000),
        "tREFI, from one refresh to the next; 0 for no refresh"};
    parameter<double> refresh_cycle_ns{this, "refresh_cycle_ns", 0, between(0, 10000),
        "tRFC, the length of a refresh; 0 takes the part's, or else one row cycle"};

    parameter<bool> split_datapath{this, "split_datapath", false,
        "In a shared memory, colour and depth each use half of the data lines, at the same time"};
    parameter<bool> refresh_closes_pages{this, "refresh_closes_pages", true,
        "Whether a refresh closes the open pages"};
    parameter<double> dirty_miss_ns{this, "dirty_miss_ns", 0, between(0, 10000),
        "Added to a page miss that closes a written page"};
    parameter<double> read_latency_ns{this, "read_latency_ns", 0, between(0, 10000),
        "From a read request to its data in an open page; it occupies the memory"};
    parameter<double> write_latency_ns{this, "write_latency_ns", 0, between(0, 10000),
        "From a write request to its data in an open page; it occupies the memory"};
    parameter<double> read_gap_ns{this, "read_gap_ns", 0, between(0, 10000), "Idle time after a read's data"};
    parameter<double> write_gap_ns{this, "write_gap_ns", 0, between(0, 10000),
        "Idle time after a write's data"};

    choice<scheduler_kind> scheduler{this, "scheduler", scheduler_kind::in_order, "in_order fr_fcfs",
        "Whether reads and writes issue in order, or ready ones pass those that wait"};
    parameter<int> lookahead_bursts{this, "lookahead_bursts", 8, between(1, max_lookahead_bursts),
        "in_order: the queued bursts, which may precharge and activate early"};
    parameter<int> queue_bursts{this, "queue_bursts", 32, between(1, 1024),
        "fr_fcfs: the queue that all banks share"};
    parameter<int> bank_queue_bursts{this, "bank_queue_bursts", 8, between(1, 64),
        "fr_fcfs: the command slots of each bank"};

    parameter<int> cl_clocks{this, "cl_clocks", 0, between(0, 1000), "CL, from a read command to its data"};
    parameter<int> cwl_clocks{this, "cwl_clocks", 0, between(0, 1000),
        "CWL, from a write command to its data"};
    parameter<int> tccd_clocks{this, "tccd_clocks", 0, between(0, 1000),
        "tCCD, between column commands; at least one burst is used"};
    parameter<int> tccd_l_clocks{this, "tccd_l_clocks", 0, between(0, 1000), "tCCD within one bank group"};
    parameter<double> trcd_ns{this, "trcd_ns", 0, between(0, 10000), "tRCD, from activate to read or write"};
    parameter<double> trp_ns{this, "trp_ns", 0, between(0, 10000), "tRP, from precharge to activate"};
    parameter<double> tras_ns{this, "tras_ns", 0, between(0, 10000), "tRAS, from activate to precharge"};
    parameter<double> trtp_ns{this, "trtp_ns", 0, between(0, 10000),
        "tRTP, from read to precharge; at least one burst is used"};
    parameter<double> twr_ns{this, "twr_ns", 0, between(0, 10000), "tWR, from written data to precharge"};
    parameter<double> twtr_ns{this, "twtr_ns", 0, between(0, 10000), "tWTR, from written data to read"};
    parameter<double> twtr_l_ns{this, "twtr_l_ns", 0, between(0, 10000), "tWTR within one bank group"};
    parameter<double> trrd_ns{this, "trrd_ns", 0, between(0, 10000), "tRRD, between activates"};
    parameter<double> trrd_l_ns{this, "trrd_l_ns", 0, between(0, 10000), "tRRD within one bank group"};
    parameter<double> tfaw_ns{this, "tfaw_ns", 0, between(0, 10000),
        "tFAW, in which at most four activates issue"};

    parameter<int> chip_width_bits{this, "chip_width_bits", 16, between(1, 1024),
        "Width of the chip that the currents describe"};
    parameter<double> vdd_volts{this, "vdd_volts", 0, between(0, 20), "Supply voltage"};
    parameter<double> idd0_ma{this, "idd0_ma", 0, between(0, 10000),
        "IDD0: one bank activates and precharges without pause"};
    parameter<double> idd2n_ma{this, "idd2n_ma", 0, between(0, 10000), "IDD2N: standby, every page closed"};
    parameter<double> idd3n_ma{this, "idd3n_ma", 0, between(0, 10000), "IDD3N: standby, a page open"};
    parameter<double> idd4r_ma{this, "idd4r_ma", 0, between(0, 10000), "IDD4R: reading without pause"};
    parameter<double> idd4w_ma{this, "idd4w_ma", 0, between(0, 10000), "IDD4W: writing without pause"};
    parameter<double> idd5_ma{this, "idd5_ma", 0, between(0, 10000), "IDD5: refreshing without pause"};
    // clang-format on

    memory_device get_device() const;
    /// The parameters that hold a time, each with its resolved value in ns. Scaling all scales the speed.
    std::vector<std::pair<const parameter_base*, double>> get_times() const;
    /// Throws input_error if the values contradict each other.
    void check() const;

    void find_inactive(inactive_parameters& inactive) const override;
    void on_set(const parameter_base& changed) override;
    int get_precedence(const parameter_base& setting) const override;

private:
    /// The named part, or else the kind's default one.
    const memory_part& get_part() const;
    bool is_shared() const { return name() == "shared_memory"; }
    std::string get_local_name(const parameter_base& setting) const;
    /// The parameter's value, or the part's if that is 0.
    double get_or_inherit(const auto& setting) const {
        return setting > 0 ? setting.get() : get_part().get_number(get_local_name(setting));
    }
    bool inherits_at_zero(const parameter_base& setting) const;
    bool is_kept_by_kind(const parameter_base& setting) const;
    void load_part(bool is_named);
    jedec_timing get_jedec_timing(const memory_device& device) const;

    std::map<const parameter_base*, std::string> declared_defaults_;
    std::set<const parameter_base*> set_parameters_;
    memory_kind loaded_kind_;
    bool is_loading_ = false;
    bool is_part_replaced_ = false;
};

}  // namespace rastersim
