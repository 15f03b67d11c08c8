#include "models/memory/memory_parts.h"

#include <algorithm>
#include <vector>

#include "models/core/parse_number.h"
#include "models/core/text.h"

namespace rastersim {

memory_part::memory_part(std::string part_name, const std::string& text) : name(std::move(part_name)) {
    for (const std::string& setting : split(text, ' ')) {
        const std::vector<std::string> sides = split(setting, '=');
        settings[sides.at(0)] = sides.at(1);
    }
}

double memory_part::get_number(const std::string& key) const {
    const auto found = settings.find(key);
    return found == settings.end() ? 0 : try_parse<double>(found->second).value();
}

// docs/memory-parts.md gives each part's sources, and says which values are assumed.
std::span<const memory_part> get_memory_parts() {
    static const std::vector<memory_part> parts = [] {
        const std::string page_mode_80 =
            "page_cycle_ns=50 row_cycle_ns=150 modify_cycle_ns=115 rows=512 "
            "vdd_volts=5 idd0_ma=100 idd2n_ma=2 idd4r_ma=80 idd4w_ma=80 idd5_ma=100 ";
        const std::string sdr =
            "kind=sdram width_bits=16 open_pages=4 rows=8192 refresh_interval_us=7.8125 refresh_cycle_ns=66 "
            "trcd_ns=20 trp_ns=20 tras_ns=44 twr_ns=15 trrd_ns=15 "
            "vdd_volts=3.3 idd0_ma=110 idd2n_ma=30 idd3n_ma=40 idd4r_ma=135 idd4w_ma=135 idd5_ma=270 ";
        const std::string ddr =
            "kind=ddr width_bits=16 open_pages=4 rows=8192 burst_words=4 refresh_interval_us=7.8125 "
            "cwl_clocks=1 tras_ns=40 twr_ns=15 "
            "vdd_volts=2.5 idd0_ma=120 idd2n_ma=45 idd3n_ma=50 idd4r_ma=160 idd4w_ma=160 idd5_ma=245 ";
        return std::vector<memory_part>{
            {"vram_80_x8", page_mode_80 + "kind=vram width_bits=8 block_write_columns=4"},
            {"dram_80_x16", page_mode_80 + "kind=dram width_bits=16"},
            {"edo_50_x16",
             "kind=edo width_bits=16 page_cycle_ns=20 row_cycle_ns=84 rows=512 "
             "vdd_volts=5 idd0_ma=150 idd2n_ma=2 idd4r_ma=130 idd4w_ma=130 idd5_ma=150"},
            {"sram_10_x16",
             "kind=sram width_bits=16 page_cycle_ns=10 row_cycle_ns=10 rows=1024 "
             "vdd_volts=3.3 idd2n_ma=20 idd4r_ma=100 idd4w_ma=100"},
            {"sdr_100_x16", sdr + "page_cycle_ns=10 cl_clocks=2"},
            {"sdr_133_x16", sdr + "page_cycle_ns=7.5 cl_clocks=3"},
            {"ddr_266_x16", ddr + "page_cycle_ns=7.5 cl_clocks=2 trcd_ns=20 trp_ns=20 twtr_ns=7.5 trrd_ns=15 "
                                  "refresh_cycle_ns=75"},
            {"ddr_400_x16", ddr + "page_cycle_ns=5 cl_clocks=3 trcd_ns=15 trp_ns=15 twtr_ns=10 trrd_ns=10 "
                                  "refresh_cycle_ns=70"},
            {"ddr2_800_x16",
             "kind=ddr2 width_bits=16 open_pages=8 rows=8192 page_words=1024 burst_words=4 page_cycle_ns=2.5 "
             "cl_clocks=5 cwl_clocks=4 tccd_clocks=2 trcd_ns=12.5 trp_ns=12.5 tras_ns=40 trtp_ns=7.5 "
             "twr_ns=15 twtr_ns=7.5 trrd_ns=10 tfaw_ns=45 refresh_cycle_ns=127.5 refresh_interval_us=7.8 "
             "vdd_volts=1.8 idd0_ma=80 idd2n_ma=30 idd3n_ma=35 idd4r_ma=150 idd4w_ma=160 idd5_ma=150"},
            {"ddr3_1600_x16",
             "kind=ddr3 width_bits=16 open_pages=8 rows=32768 page_words=1024 burst_words=8 "
             "page_cycle_ns=1.25 cl_clocks=11 cwl_clocks=8 tccd_clocks=4 trcd_ns=13.75 trp_ns=13.75 "
             "tras_ns=35 trtp_ns=7.5 twr_ns=15 twtr_ns=7.5 trrd_ns=6.25 tfaw_ns=40 refresh_cycle_ns=260 "
             "refresh_interval_us=7.8 "
             "vdd_volts=1.35 idd0_ma=66 idd2n_ma=32 idd3n_ma=47 idd4r_ma=235 idd4w_ma=171 idd5_ma=235"},
            {"ddr4_2400_x16",
             "kind=ddr4 width_bits=16 open_pages=8 bank_groups=2 rows=32768 page_words=1024 burst_words=8 "
             "page_cycle_ns=0.83 cl_clocks=17 cwl_clocks=12 tccd_clocks=4 tccd_l_clocks=6 trcd_ns=14.11 "
             "trp_ns=14.11 tras_ns=32.37 trtp_ns=7.47 twr_ns=14.94 twtr_ns=2.49 twtr_l_ns=7.47 trrd_ns=5.81 "
             "trrd_l_ns=6.64 tfaw_ns=29.88 refresh_cycle_ns=258.96 refresh_interval_us=7.7688 "
             "vdd_volts=1.2 idd0_ma=65 idd2n_ma=45 idd3n_ma=60 idd4r_ma=205 idd4w_ma=285 idd5_ma=175"},
            {"rdram_500_x9",
             "kind=rdram width_bits=8 open_pages=8 rows=512 page_words=2048 address_mapping=bank_row_column "
             "burst_words=8 max_burst_bytes=128 page_cycle_ns=4 row_cycle_ns=92 dirty_miss_ns=32 "
             "read_latency_ns=40 write_latency_ns=16 read_gap_ns=8 write_gap_ns=16 "
             "refresh_interval_us=63.56 refresh_cycle_ns=848 refresh_closes_pages=false "
             "vdd_volts=3.3 idd0_ma=350 idd2n_ma=100 idd4r_ma=450 idd4w_ma=450 idd5_ma=350"}};
    }();
    return parts;
}

const memory_part& get_default_part(const std::string& kind_name) {
    return *std::ranges::find(get_memory_parts(), kind_name,
                              [](const memory_part& part) { return part.settings.at("kind"); });
}

}  // namespace rastersim
