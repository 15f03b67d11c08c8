#include "models/small/fillrect/fill_engine.h"

namespace rastersim {

fill_engine::fill_engine(const sc_core::sc_module_name& name, const fillrect_config& config)
    : clocked_block(name, "fillrect", config.clock_mhz, frame_cut::by_stream),
      circuit_(config.circuit),
      write_time_(config.write_clocks * period()) {
    add_load("color_memory.stall", memory.get_stall_time());
    const auto add = [&](const char* signal_name, int bits) {
        return &circuit_signals_.emplace_back(this, signal_name, bits);
    };
    const bool sized = circuit_ == fill_circuit::size;
    register_signals_[fill_register::left] = add("left", 8);
    register_signals_[fill_register::top] = sized ? &y_ : add("top", 8);
    register_signals_[fill_register::right] = add(sized ? "width" : "right", 8);
    register_signals_[fill_register::bottom] = add(sized ? "height_count" : "bottom", 8);
    register_signals_[fill_register::color] = add("color", 8);
    row_ends_ = add(sized ? "width_is_zero" : "x_equals_right", 1);
    last_row_ = add(sized ? "height_is_zero" : "y_equals_bottom", 1);
    if (sized) {
        columns_left_ = add("width_count", 8);
        rows_left_ = register_signals_[fill_register::bottom];
    }
    if (circuit_ != fill_circuit::triangle) return;
    // A slope shows once its high byte is written.
    register_signals_[fill_register::left_slope + 2] = add("left_slope", 24);
    register_signals_[fill_register::right_slope + 2] = add("right_slope", 24);
    register_signals_[fill_register::knee_slope + 2] = add("knee_slope", 24);
    register_signals_[fill_register::knee] = add("knee", 8);
    register_signals_[fill_register::knee_is_right] = add("knee_is_right", 1);
}

void fill_engine::run() {
    for (;;) {
        const tlm::tlm_generic_payload& access = host.await();
        stall_until(next_edge(), stage_state::starved);
        tlm::tlm_response_status status = host_port::check_write(access, fill_register::count);
        if (access.get_address() < first_register(circuit_)) status = tlm::TLM_ADDRESS_ERROR_RESPONSE;
        for (word i = 0; status == tlm::TLM_OK_RESPONSE && i < access.get_data_length(); ++i)
            write_register(static_cast<word>(access.get_address()) + i, access.get_data_ptr()[i]);
        host.complete(status);
    }
}

void fill_engine::write_register(word address, byte value) {
    const ps edge = now() + write_time_;
    show_clock_until(edge);
    stall_until(edge, stage_state::starved);
    ++register_writes_;
    registers_[address] = value;
    if (signal* shown = register_signals_[address]; shown != nullptr && watched())
        shown->show(edge, address < fill_register::knee ? slope(address - 2) : value);
    if (address != fill_register::start) return;
    start_.set(edge - period(), 1);
    start_.set(edge, 0);
    fill();
}

word fill_engine::slope(word address) const {
    return registers_[address] | registers_[address + 1] << 8 | registers_[address + 2] << 16;
}

void fill_engine::fill() {
    ++shapes_;
    colors_.fill(registers_[fill_register::color]);
    byte y = registers_[fill_register::top];
    const bool sized = circuit_ == fill_circuit::size;
    const byte last_row = registers_[fill_register::bottom] + (sized ? y : 0);
    const byte last_column = registers_[fill_register::right] + (sized ? registers_[fill_register::left] : 0);

    constexpr word half = 0x8000;
    std::array<word, 2> edges{registers_[fill_register::left] << 16 | half, last_column << 16 | half};
    std::array<word, 2> slopes{slope(fill_register::left_slope), slope(fill_register::right_slope)};
    run_.set(now(), 1);
    for (;; ++y) {
        const auto first = static_cast<byte>(edges[0] >> 16);
        const auto last = static_cast<byte>(edges[1] >> 16);
        if (circuit_ == fill_circuit::triangle) {
            register_signals_[fill_register::left]->set(now(), first);
            register_signals_[fill_register::right]->set(now(), last);
        }
        write_row(y, first, static_cast<byte>(last - first) + 1U, static_cast<byte>(last_row - y));
        if (y == last_row) break;
        if (y == registers_[fill_register::knee])
            slopes[registers_[fill_register::knee_is_right] & 1] = slope(fill_register::knee_slope);
        for (int side : {0, 1}) edges[side] += slopes[side];
    }
    // The last edge ends a row like any other.
    run_.set(now(), 0);
    x_.show(now(), edges[0] >> 16);
    y_.show(now(), y + 1);
    address_.show(now(), (y + 1) << 8 | static_cast<byte>(edges[0] >> 16));
    row_ends_->set(now(), (edges[0] ^ edges[1]) >> 16 == 0 ? 1 : 0);
    last_row_->set(now(), 0);
}

void fill_engine::write_row(byte y, byte first, word pixels, word rows_below) {
    ++rows_;
    writes_ += pixels;
    if (watched()) show_row(y, first, pixels, rows_below);
    start_work(pixels * period());
    const ps planned_end = work_end();
    const word row = y * screen_pixels;
    const word before_wrap = std::min<word>(pixels, screen_pixels - first);
    memory.write(row + first, colors_.data(), before_wrap);
    if (before_wrap < pixels) memory.write(row, colors_.data(), pixels - before_wrap);
    memory.finish_all();
    work(0);
    // A memory that cannot keep up inserts whole clocks.
    if (now() != planned_end) memory.stall_until(next_edge());
}

void fill_engine::show_row(byte y, byte first, word pixels, word rows_below) {
    show_clock_until(now() + pixels * period());
    y_.set(now(), y);
    last_row_->set(now(), rows_below == 0 ? 1 : 0);
    if (rows_left_ != nullptr) rows_left_->set(now(), rows_below);
    for (word i = 0; i < pixels; ++i) {
        const ps edge = now() + i * period();
        x_.show(edge, first + i);
        address_.set(edge, y * screen_pixels + static_cast<byte>(first + i));
        row_ends_->set(edge, i + 1 == pixels ? 1 : 0);
        if (columns_left_ != nullptr) columns_left_->set(edge, pixels - 1 - i);
        write_.set(edge + period() / 2, 1);
        write_.set(edge + period(), 0);
    }
}

}  // namespace rastersim
