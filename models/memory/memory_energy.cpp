#include "models/memory/memory_energy.h"

namespace rastersim {

memory_energy_rates::memory_energy_rates(const memory_config& config) {
    const memory_device device = config.get_device();
    const double chip_count = static_cast<double>(config.width_bits * config.lanes) / config.chip_width_bits;
    const auto get_watts = [&](double milliamperes, double baseline) {
        return std::max(milliamperes - baseline, 0.0) / 1000 * config.vdd_volts * chip_count;
    };
    // A watt is a picojoule in a picosecond.
    const auto get_picojoules = [&](double milliamperes, double baseline, ps time) {
        return get_watts(milliamperes, baseline) * static_cast<double>(time);
    };
    const double closed_ma = config.idd2n_ma;
    const double open_ma = device.is_synchronous ? config.idd3n_ma.get() : closed_ma;
    const double cycle_bytes = device.word_bytes * device.lane_count * device.words_per_cycle;

    activate_pj = device.is_synchronous
                      ? get_picojoules(config.idd0_ma, open_ma, device.jedec.tras) +
                            get_picojoules(config.idd0_ma, closed_ma, device.jedec.trp)
                      : get_picojoules(config.idd0_ma, closed_ma, device.row_cycle - device.page_cycle);
    read_pj_per_byte = get_picojoules(config.idd4r_ma, open_ma, device.page_cycle) / cycle_bytes;
    write_pj_per_byte = get_picojoules(config.idd4w_ma, open_ma, device.page_cycle) / cycle_bytes;
    refresh_pj = get_picojoules(config.idd5_ma, closed_ma, device.refresh_cycle);
    standby_watts = get_watts(closed_ma, 0);
    open_page_watts = get_watts(open_ma, closed_ma);
}

}  // namespace rastersim
