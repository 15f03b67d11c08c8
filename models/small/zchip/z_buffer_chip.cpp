#include "models/small/zchip/z_buffer_chip.h"

#include <cstring>

namespace rastersim {

z_buffer_chip::z_buffer_chip(const sc_core::sc_module_name& name, const zchip_config& config)
    : clocked_block(name, "zchip", config.clock_mhz, frame_cut::by_time),
      evaluator_(config.operand_bits, config.plane_pixels),
      plane_(config.plane_pixels),
      clocks_per_pixel_(config.clocks_per_pixel),
      depths_(plane_),
      greys_(plane_),
      wins_(plane_),
      results_{signal(this, "edge_0", 2 * config.operand_bits),
               signal(this, "edge_1", 2 * config.operand_bits),
               signal(this, "edge_2", 2 * config.operand_bits), signal(this, "z", 2 * config.operand_bits)} {
    add_load("depth_memory.stall", depth.get_stall_time());
    add_load("color_memory.stall", grey.get_stall_time());
}

void z_buffer_chip::run() {
    for (;;) {
        const tlm::tlm_response_status status = execute_command(host.await());
        phase_.set(now(), static_cast<int>(phase::idle));
        host.complete(status);
    }
}

tlm::tlm_response_status z_buffer_chip::execute_command(const tlm::tlm_generic_payload& access) {
    triangle_constants triangle;
    const tlm::tlm_response_status status =
        host_port::check_write(access, triangle_address + sizeof triangle);
    if (status != tlm::TLM_OK_RESPONSE) return status;
    if (access.get_address() == reset_address) {
        reset_.set(now(), 1);
        done_.set(now(), 0);
        take_write(2);
        reset_.set(now(), 0);
        clear();
    } else if (access.get_address() == read_out_address) {
        take_write(2);
        read_out();
    } else if (access.get_address() == triangle_address && access.get_data_length() == sizeof triangle) {
        std::memcpy(&triangle, access.get_data_ptr(), sizeof triangle);
        take_write(sizeof triangle);
        ++triangles_;
        phase_.set(now(), static_cast<int>(phase::scan));
        grey_signal_.show(now(), triangle.grey);
        for (word y = 0; y < plane_; ++y) scan_row(triangle, y);
        inside_signal_.set(now(), 0);
    } else {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    return status;
}

void z_buffer_chip::take_write(word bytes) {
    phase_.set(now(), static_cast<int>(phase::load));
    stall_until(next_edge() + bytes / 2 * period(), stage_state::starved);
    show_clock_until(now());
}

void z_buffer_chip::start_row(word y, int clocks_per_pixel, counter& time) {
    const ps pixel_time = clocks_per_pixel * period();
    start_work(plane_ * pixel_time);
    time += plane_ * pixel_time;
    show_clock_until(work_end());
    y_.set(now(), y);
    for (word x = 0; x_.recording() && x < plane_; ++x) x_.set(now() + x * pixel_time, x);
}

/// A memory that cannot keep up inserts whole clocks.
void z_buffer_chip::end_row() {
    depth.finish_all();
    const ps after_depth = work_end();
    grey.finish_all();
    memory_port& slower = work_end() > after_depth ? grey : depth;
    work(0);
    slower.stall_until(next_edge());
}

void z_buffer_chip::clear() {
    phase_.set(now(), static_cast<int>(phase::clear));
    std::fill(depths_.begin(), depths_.end(), linear_evaluator::cleared_depth);
    std::fill(greys_.begin(), greys_.end(), 0);
    for (word y = 0; y < plane_; ++y) {
        start_row(y, 1, clear_time_);
        depth.write(2ULL * y * plane_, depth_bytes(0), 2 * plane_);
        grey.write(1ULL * y * plane_, greys_.data(), plane_);
        end_row();
    }
}

void z_buffer_chip::scan_row(const triangle_constants& triangle, word y) {
    start_row(y, clocks_per_pixel_, scan_time_);
    const ps start = now();
    const ps pixel_time = clocks_per_pixel_ * period();
    depth.finish(depth.read(2ULL * y * plane_, depth_bytes(0), 2 * plane_));
    const bool shown = watched();
    const int row = evaluator_.operand(static_cast<int>(y));
    for (word x = 0; x < plane_; ++x) {
        const int column = evaluator_.operand(static_cast<int>(x));
        std::array<std::int64_t, 4> results{};
        bool inside = true;
        for (std::size_t i = 0; i < results.size(); ++i) {
            const std::int64_t sum = evaluator_.sum(triangle.functions[i], column, row);
            results[i] = evaluator_.wrapped(sum);
            const bool is_edge = i < 3;
            if (results[i] != sum && (is_edge || inside)) ++overflows_;
            if (is_edge && results[i] < 0) inside = false;
        }
        const std::uint16_t stored = depths_[x];
        if (inside) {
            ++inside_;
            depths_[x] = std::min(stored, linear_evaluator::get_depth(results[3], triangle.depth_shift));
        }
        wins_[x] = depths_[x] != stored ? 1 : 0;
        if (!shown) continue;
        // Only a memory that answers late can have let the kernel pass this pixel's time.
        const ps time = std::max(start + x * pixel_time, kernel_time());
        for (std::size_t i = 0; i < results.size(); ++i) results_[i].show(time, results[i]);
        inside_signal_.set(time, inside ? 1 : 0);
        stored_depth_.set(time, stored);
        write_.set(std::max(time, start + x * pixel_time + pixel_time / 2), wins_[x]);
        write_.set(std::max(time, start + (x + 1) * pixel_time), 0);
    }
    scanned_ += plane_;
    std::fill(greys_.begin(), greys_.end(), static_cast<byte>(triangle.grey));
    write_winners(y);
    end_row();
}

void z_buffer_chip::write_winners(word y) {
    for (auto run = wins_.begin(); (run = std::find(run, wins_.end(), 1)) != wins_.end();) {
        const auto x = static_cast<word>(run - wins_.begin());
        const auto length = static_cast<word>(std::find(run, wins_.end(), 0) - run);
        depth.write(2ULL * (y * plane_ + x), depth_bytes(x), 2 * length);
        grey.write(1ULL * y * plane_ + x, greys_.data(), length);
        written_ += length;
        run += length;
    }
}

void z_buffer_chip::read_out() {
    phase_.set(now(), static_cast<int>(phase::read_out));
    for (word y = 0; y < plane_; ++y) {
        start_row(y, 2, read_out_time_);
        const ps start = now();
        grey.finish(grey.read(1ULL * y * plane_, greys_.data(), plane_));
        for (word x = 0; (test_out_.recording() || pace_.recording()) && x < plane_; ++x) {
            const auto at = [&](word clock) {
                return std::max(start + (2 * x + clock) * period(), kernel_time());
            };
            test_out_.set(at(0), greys_[x]);
            pace_.set(at(0), 0);
            pace_.set(at(1), 1);
        }
        end_row();
        pace_.set(now(), 0);
        pixels.send(now(), y, greys_.data(), plane_);
    }
    // A last clock, so that the waveform shows done.
    done_.set(now(), 1);
    read_out_time_ += period();
    work(period());
    show_clock_until(now());
}

void z_buffer_chip::report(run_record& record) const {
    clocked_block::report(record);
    record.ratings["zchip.area_clbs"] = 4 * evaluator_.clbs();
    record.ratings["zchip.area_xc4010s"] = 4 * evaluator_.clbs() / linear_evaluator::xc4010_clbs;
}

}  // namespace rastersim
