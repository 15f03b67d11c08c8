// Loading parts, and checking a memory's parameters. memory_resolution.cpp turns them into a device.
#include "models/memory/memory_config.h"

#include <format>
#include <ranges>

#include "models/core/text.h"

namespace rastersim {
namespace {

bool is_one_of(const parameter_base& setting, std::initializer_list<const parameter_base*> candidates) {
    return std::ranges::contains(candidates, &setting);
}

std::string get_part_choices() {
    return "none " + join(get_memory_parts() | std::views::transform(&memory_part::name), " ");
}

}  // namespace

memory_config::memory_config(const char* name, memory_kind default_kind, int default_width_bits,
                             int default_banks)
    : parameter_group(name),
      part(this, "part", 0, get_part_choices().c_str(),
           "A chip, which replaces the kind, geometry, timing and currents that a base gives"),
      kind(this, "kind", default_kind, "vram dram edo sdram ddr sram ddr2 ddr3 ddr4 rdram",
           "The type of chip, which supplies default timing; dram is page-mode DRAM"),
      width_bits(this, "width_bits", default_width_bits, between(8, 1024),
                 "A word of one bank, in whole bytes"),
      lanes(this, "banks", default_banks, between(1, 64),
            "Banks with their own data lines, which hold consecutive words in turn"),
      loaded_kind_(default_kind) {
    for (const parameter_base* setting : parameters()) declared_defaults_[setting] = setting->text();
    declared_defaults_[&lanes] = "1";
    load_part(false);
}

const memory_part& memory_config::get_part() const {
    return part > 0 ? get_memory_parts()[part - 1] : get_default_part(kind.text());
}

std::string memory_config::get_local_name(const parameter_base& setting) const {
    return setting.key().substr(name().size() + 1);
}

bool memory_config::inherits_at_zero(const parameter_base& setting) const {
    return is_one_of(setting, {&open_pages, &page_cycle_ns, &row_cycle_ns, &modify_cycle_ns, &burst_words,
                               &block_columns, &refresh_cycle_ns});
}

bool memory_config::is_kept_by_kind(const parameter_base& setting) const {
    return inherits_at_zero(setting) || is_one_of(setting, {&page_words, &rows, &pages_in_sequence, &mapping,
                                                            &turnaround_ns, &refresh_interval_us});
}

void memory_config::load_part(bool is_named) {
    std::map<std::string, std::string> values = get_part().settings;
    values["chip_width_bits"] = values.at("width_bits");
    if (!is_named) values.erase("rows");
    is_loading_ = true;
    if (is_named) set_parameters_.clear();
    for (parameter_base* setting : parameters()) {
        const bool describes_controller =
            is_one_of(*setting, {&extra_latency_ns, &split_datapath, &scheduler, &lookahead_bursts,
                                 &queue_bursts, &bank_queue_bursts});
        const bool is_kept = is_one_of(*setting, {&width_bits, &lanes}) ||
                             (is_kept_by_kind(*setting) && set_parameters_.contains(setting));
        if (setting == &part || describes_controller || (is_kept && !is_named)) continue;
        const auto found = values.find(get_local_name(*setting));
        setting->set(found == values.end() || inherits_at_zero(*setting) ? declared_defaults_.at(setting)
                                                                         : found->second);
    }
    loaded_kind_ = kind;
    is_loading_ = false;
}

void memory_config::on_set(const parameter_base& changed) {
    if (is_loading_) return;
    set_parameters_.insert(&changed);
    if (&changed == &part) {
        is_part_replaced_ = false;
        if (part > 0) load_part(true);
    } else if (&changed == &kind && kind != loaded_kind_) {
        const bool has_part = part > 0;
        part.set("none");
        is_part_replaced_ = has_part;
        load_part(false);
    } else if (&changed == &pages_in_sequence) {
        mapping.set("row_bank_column");
    }
}

int memory_config::get_precedence(const parameter_base& setting) const {
    return &setting == &part ? 3 : &setting == &kind ? 2 : &setting == &pages_in_sequence ? 1 : 0;
}

void memory_config::check() const {
    const memory_device device = get_device();
    const std::string one_cycle = std::format("at least the page cycle of {} ns", device.page_cycle / 1e3);
    width_bits.require(width_bits % 8 == 0, "a multiple of 8");
    split_datapath.require(
        !device.has_split_datapath || (width_bits % 16 == 0 && lanes <= 32),
        std::format("false unless {} is a multiple of 16 and {} at most 32", width_bits.key(), lanes.key()));
    row_cycle_ns.require(device.row_cycle >= device.page_cycle, one_cycle);
    modify_cycle_ns.require(device.modify_cycle == 0 || device.modify_cycle >= device.page_cycle, one_cycle);
    page_words.require(device.page_words % device.burst_words == 0,
                       std::format("a multiple of the burst of {} words", device.burst_words));
    refresh_interval_us.require(
        device.refresh_interval == 0 || device.refresh_interval >= 2 * device.refresh_cycle,
        std::format("0 or at least two refresh cycles of {} ns", device.refresh_cycle / 1e3));
    bank_groups.require(device.bank_count % device.group_count == 0,
                        std::format("a divisor of {} ({})", open_pages.key(), device.bank_count));
    mapping.require(mapping != address_mapping::row_bank_column_group || device.group_count > 1,
                    std::format("row_bank_column or bank_row_column with no {}", bank_groups.key()));
}

void memory_config::find_inactive(inactive_parameters& inactive) const {
    const memory_device device = get_device();
    const auto require = [&](bool is_met, const parameter_base& setting, const char* condition,
                             const std::vector<const parameter_base*>& dependents) {
        inactive.require(is_met, setting.key() + condition, dependents);
    };
    require(!is_part_replaced_, kind, " to be the part's", {&part});
    require(device.has_pages, kind, " other than sram",
            {&open_pages, &pages_in_sequence, &mapping, &row_cycle_ns, &refresh_interval_us,
             &refresh_cycle_ns, &refresh_closes_pages, &dirty_miss_ns, &idd0_ma, &idd5_ma});
    require(device.bank_count > 1, open_pages, " above 1", {&pages_in_sequence, &mapping});
    require(mapping == address_mapping::row_bank_column, mapping, "=row_bank_column", {&pages_in_sequence});
    require(refresh_interval_us > 0, refresh_interval_us, " above 0",
            {&refresh_cycle_ns, &refresh_closes_pages, &idd5_ma});

    constexpr const char* synchronous = "=sdram, ddr, ddr2, ddr3 or ddr4";
    require(device.is_synchronous, kind, synchronous,
            {&bank_groups, &lookahead_bursts, &queue_bursts, &bank_queue_bursts, &cl_clocks, &cwl_clocks,
             &tccd_clocks, &tccd_l_clocks, &trcd_ns, &trp_ns, &tras_ns, &trtp_ns, &twr_ns, &twtr_ns,
             &twtr_l_ns, &trrd_ns, &trrd_l_ns, &tfaw_ns, &idd3n_ma});
    require(device.is_synchronous || scheduler == scheduler_kind::in_order, kind, synchronous, {&scheduler});
    require(!device.is_synchronous, kind, "=vram, dram, edo, sram or rdram",
            {&split_datapath, &refresh_closes_pages, &dirty_miss_ns, &read_latency_ns, &write_latency_ns,
             &read_gap_ns, &write_gap_ns});
    inactive.require(is_shared(), "a memory that holds both colour and depth", {&split_datapath});
    require(bank_groups > 1, bank_groups, " above 1", {&tccd_l_clocks, &twtr_l_ns, &trrd_l_ns});
    require(row_cycle_ns == 0, row_cycle_ns, "=0", {&trcd_ns, &trp_ns});
    require(scheduler == scheduler_kind::in_order, scheduler, "=in_order", {&lookahead_bursts});
    require(scheduler == scheduler_kind::fr_fcfs, scheduler, "=fr_fcfs", {&queue_bursts, &bank_queue_bursts});
}

}  // namespace rastersim
